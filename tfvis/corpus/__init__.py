"""A model on many texts: predictions, accuracy and patterns."""
