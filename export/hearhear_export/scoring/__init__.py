"""Measures a bundle against a corpus, and chooses its thresholds."""
