"""The two recipes that learn importance without the words."""
