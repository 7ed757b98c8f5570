"""Filters as they are shown: Figure 5, its line, and the tables around it."""
