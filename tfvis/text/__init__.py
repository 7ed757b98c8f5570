"""Tokens, vocabularies and word vectors."""

from tfvis.text.markdown import literal
from tfvis.text.tokens import MAX_CHARACTERS, MAX_TOKENS

__all__ = ["MAX_CHARACTERS", "MAX_TOKENS", "literal"]
