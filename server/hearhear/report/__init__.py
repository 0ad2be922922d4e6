"""Views of a finished meeting's events: minutes, exports and highlights."""
