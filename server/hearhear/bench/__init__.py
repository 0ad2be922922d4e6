"""Measures a real server on this machine."""
