"""Passes through networks that we did not write."""
