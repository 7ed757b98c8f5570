"""Tokens, vocabularies and word vectors."""

from tfvis.text.labelled import THREE_WAY_SENTIMENT as THREE_WAY_SENTIMENT
from tfvis.text.markdown import literal as literal
from tfvis.text.typed import TypedText as TypedText
from tfvis.text.typed import is_nameable as is_nameable
