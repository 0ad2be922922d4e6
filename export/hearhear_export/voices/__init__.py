"""Gives transcripts synthetic voices, for corpora that have no audio."""
