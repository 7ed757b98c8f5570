"""Public datasets, generated text and users' tables."""
