"""Checks on what a program passes to a model or a trace. Each failure is a `TfvisError`."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.networks.architectures import Network
from tfvis.text.tokens import MAX_CHARACTERS, MAX_TOKENS, Tokenizer

_SURELY_WITHIN_LIMITS = min(MAX_CHARACTERS, MAX_TOKENS) // 20  # one character can unfold into 18


def checked_text(text: object, name: str = "The text") -> str:
    if not isinstance(text, str):
        advice = ' Fill missing values with "".' if text is None or isinstance(text, float) else ""
        raise TfvisError(f"{name} is {type(text).__name__}, not a string.{advice}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise TfvisError(f"{name} has a broken character at place {error.start}.") from None
    return text


def checked_texts(tokenizer: Tokenizer, texts: object) -> tuple[list[str], pd.Index]:
    """The texts, and the index for a table of results: a Series keeps its own."""
    if isinstance(texts, pd.DataFrame):
        if len(texts.columns) != 1:
            raise TfvisError("Pass one column of the table, such as table['text'].")
        texts = texts.iloc[:, 0]
    if isinstance(texts, str):
        texts = [texts]
    if not isinstance(texts, Iterable):
        raise TfvisError(f"texts must be a string or a list of them, not {type(texts).__name__}.")
    listed = [checked_text(text, f"Text {number}") for number, text in enumerate(texts)]
    for number, text in enumerate(listed):
        if len(text) > _SURELY_WITHIN_LIMITS:
            try:
                tokenizer.split(text)
            except TfvisError as error:
                raise TfvisError(f"Text {number}: {error}") from None
    return listed, texts.index if isinstance(texts, pd.Series) else pd.RangeIndex(len(listed))


def checked_layer(network: Network, layer: object) -> str:
    layers = network.convs
    if not isinstance(layer, str) or layer not in layers:
        raise TfvisError(f"The model has no layer {layer}, only {', '.join(layers)}.")
    return layer


def checked_filters(network: Network, filters: object) -> frozenset[tuple[str, int]]:
    shape = "mute must be a list of (layer, filter) pairs, such as [('conv1', 3)]."
    if not isinstance(filters, Iterable):
        raise TfvisError(shape)
    checked = set()
    for pair in filters:
        if isinstance(pair, str) or not isinstance(pair, Sequence) or len(pair) != 2:
            raise TfvisError(shape)
        layer, index = checked_layer(network, pair[0]), pair[1]
        count = network.convs[layer].filters
        if not isinstance(index, Integral) or int(index) not in range(count):
            raise TfvisError(f"{layer} has filters 0 to {count - 1}, not {index}.")
        checked.add((layer, int(index)))
    return frozenset(checked)
