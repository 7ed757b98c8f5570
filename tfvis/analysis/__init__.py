"""A model or a reading in, pandas tables out."""
