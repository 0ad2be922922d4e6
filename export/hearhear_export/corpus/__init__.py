"""The one layout that training and evaluation read, and the converters that fill it."""
