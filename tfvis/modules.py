"""Reasons, and Figures 5 and 6, for a network of your own."""

from collections.abc import Iterable, Mapping, Set

import numpy as np
import pandas as pd
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from tfvis.arguments import checked_text
from tfvis.errors import TfvisError
from tfvis.explain.trace import Trace
from tfvis.networks.foreign.effects import Classifier
from tfvis.networks.foreign.recorder import Recorder
from tfvis.networks.layer import bank_shapes
from tfvis.networks.record import Intervention, Record
from tfvis.nn.conversion import copy_of
from tfvis.nn.convolution import TransformableConv1d
from tfvis.text.typed import TypedText

_KNOWN_DEVICES = "cpu", "cuda"


def trace(
    module: nn.Module, *inputs: object, tokens: Iterable[str], labels: Iterable[str] | None = None
) -> Trace:
    """What `module(*inputs)` does with one text, in eval mode. The module is left as it was.

    `tokens` has a string for each position of the input. `labels` names the logits, and the trace
    then has reasons. Without them, it only tells where the transformable layers' taps read.
    """
    words, name = _checked_tokens(tokens, inputs), type(module).__name__
    # Other devices, such as MPS, have operations of their own, so a copy runs on the CPU.
    if any(each.device.type not in _KNOWN_DEVICES for each in _checked_module(module).parameters()):
        module, inputs = copy_of(module).cpu(), tree_map_only(Tensor, Tensor.cpu, inputs)
    typed, known = TypedText.of_words(words), [True] * len(words)
    if labels is None:
        record = _record_of_taps(module, inputs, len(words))
        return Trace(name, (), typed, known, lambda _: [record], Intervention())
    names = _checked_labels(labels)
    classifier = Classifier(module, inputs, len(words), len(names))
    traced = Trace(name, names, typed, known, classifier.rerun, Intervention(ledger=True))
    _ = traced.ledger  # finding reasons runs the module again, so do it before that can change
    return traced


def shapes(module: nn.Module) -> pd.DataFrame:
    """A row a static tap, as `Model.shapes` gives. Layers go by their names in the module."""
    return bank_shapes((name, 0, conv) for name, conv in _transformable_layers(module).items())


def _record_of_taps(module: nn.Module, inputs: tuple[object, ...], tokens: int) -> Record:
    _transformable_layers(module, " For a plain network's reasons, pass labels=[...].")
    ran = Recorder(module, inputs, tokens).convs
    convs = {name: conv for name, (conv, _) in ran.items() if (conv.kind != "fixed").any()}
    if not convs:
        raise TfvisError("None of the module's transformable convolutions ran on this input.")
    return Record(np.array([tokens]), np.empty((1, 0)), convs)


def _transformable_layers(module: nn.Module, hint: str = "") -> dict[str, TransformableConv1d]:
    """By their names in the module. A module that is itself such a layer is "conv"."""
    layers = {
        name or "conv": layer
        for name, layer in _checked_module(module).named_modules()
        if isinstance(layer, TransformableConv1d)
    }
    if not layers:
        raise TfvisError(
            f"This {type(module).__name__} has no transformable convolution. "
            f"tfvis.nn.transform(module) gives a copy that has.{hint}"
        )
    return layers


def _checked_module(module: object) -> nn.Module:
    if not isinstance(module, nn.Module):
        raise TfvisError(f"Give a torch.nn.Module, not a {type(module).__name__}.")
    return module


def _checked_labels(labels: object) -> list[str]:
    if isinstance(labels, str | Set | Mapping) or not isinstance(labels, Iterable):
        raise TfvisError("labels must be a list of strings, in the order of the logits.")
    names = [checked_text(label, f"Label {number}") for number, label in enumerate(labels)]
    if len(names) < 2 or len(set(names)) < len(names):
        raise TfvisError(
            "Give two labels or more, all different. With a single logit, give the label for "
            "low values and then the one for high values."
        )
    return names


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
