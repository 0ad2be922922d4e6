"""Gives transcripts synthetic voices, for corpora whose audio is not at hand."""
