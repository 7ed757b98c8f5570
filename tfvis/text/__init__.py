"""Tokens, vocabularies and word vectors."""

from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT
from tfvis.text.markdown import literal
from tfvis.text.negators import NEGATORS
from tfvis.text.tokens import (
    LATEST_TOKENIZER,
    MAX_CHARACTERS,
    MAX_TOKENS,
    TOKENIZERS,
    Tokenizer,
    is_word,
)
from tfvis.text.typed import TypedText, is_nameable
from tfvis.text.vocabulary import Vocabulary

__all__ = [
    "LATEST_TOKENIZER",
    "MAX_CHARACTERS",
    "MAX_TOKENS",
    "NEGATORS",
    "SENTIMENT",
    "THREE_WAY_SENTIMENT",
    "TOKENIZERS",
    "Tokenizer",
    "TypedText",
    "Vocabulary",
    "is_nameable",
    "is_word",
    "literal",
]
