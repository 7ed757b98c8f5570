"""Figures 5 and 6 for a network of your own."""

from collections.abc import Iterable

import pandas as pd
from torch import Tensor, nn

from tfvis.arguments import checked_text
from tfvis.errors import TfvisError
from tfvis.explain.trace import Trace
from tfvis.networks.foreign.recorder import record_module, transformable_layers
from tfvis.networks.record import Intervention
from tfvis.networks.shapes import bank_shapes
from tfvis.text.typed import TypedText


def trace(module: nn.Module, *inputs: object, tokens: Iterable[str]) -> Trace:
    """Where the taps read when `module(*inputs)` runs on one text, in eval mode.

    `tokens` has a string for each position of the input. The module is left as it was.
    """
    words = _checked_tokens(tokens, inputs)
    record = record_module(module, inputs, len(words))
    typed, known = TypedText.of_words(words), [True] * len(words)
    return Trace(type(module).__name__, (), typed, known, lambda _: record, Intervention())


def shapes(module: nn.Module) -> pd.DataFrame:
    """A row a static tap, as `Model.shapes` gives. Layers go by their names in the module."""
    return bank_shapes((name, 0, conv) for name, conv in transformable_layers(module).items())


def _checked_tokens(tokens: object, inputs: Iterable[object]) -> list[str]:
    if isinstance(tokens, str) or not isinstance(tokens, Iterable):
        raise TfvisError("tokens must be a list of strings, one for each position of the input.")
    words = [checked_text(token, f"Token {number}") for number, token in enumerate(tokens)]
    if not words:
        raise TfvisError("There are no tokens to trace.")
    sizes = [tuple(each.shape) for each in inputs if isinstance(each, Tensor)]
    if sizes and not any(len(words) in size for size in sizes):
        raise TfvisError(
            f"There are {len(words)} tokens, but the input's shape is {sizes[0]}. "
            "Give one for each position, padding included."
        )
    return words
