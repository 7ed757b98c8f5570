"""Records a pass through anyone's network that has transformable layers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn

from tfvis.errors import TfvisError
from tfvis.networks.foreign.alignment import Alignment, Landmark, align, feeders, word_alignment
from tfvis.networks.layer import BankPass
from tfvis.networks.record import WORDS, ConvRecord, Record, token_spans
from tfvis.networks.recording import conv_record
from tfvis.nn.conversion import plain_convolutions
from tfvis.nn.convolution import TransformableConv1d, TransformableConv2d, layout_of
from tfvis.nn.pooling import TransformableMaxPool1d


def transformable_layers(module: nn.Module) -> dict[str, TransformableConv1d]:
    """By their names in the module. A module that is itself such a layer is "conv"."""
    if not isinstance(module, nn.Module):
        raise TfvisError(f"Give a torch.nn.Module, not a {type(module).__name__}.")
    layers = {
        name or "conv": layer
        for name, layer in module.named_modules()
        if isinstance(layer, TransformableConv1d)
    }
    if not layers:
        raise TfvisError(
            f"This {type(module).__name__} has no transformable convolution. "
            "tfvis.nn.transform(module) gives a copy that has."
        )
    return layers


def record_module(module: nn.Module, inputs: Sequence[Any], tokens: int) -> Record:
    """One text's pass, in eval mode."""
    recorder = _Recorder(tokens)
    watched: dict[nn.Module, str] = {
        layer: name for name, layer in transformable_layers(module).items()
    }
    plain = {layer for _, layer in plain_convolutions(module) if type(layer) is nn.Conv1d}
    with (
        _in_eval_mode(module),
        torch.inference_mode(False),
        torch.enable_grad(),
        ExitStack() as hooks,
    ):
        for layer in module.modules():
            if isinstance(layer, nn.Embedding):
                hooks.enter_context(layer.register_forward_hook(recorder.after_embedding))
            elif layer in watched or layer in plain or isinstance(layer, TransformableMaxPool1d):
                hook = partial(recorder.after_layer, watched.get(layer))
                hooks.enter_context(
                    layer.register_forward_hook(hook, prepend=True, with_kwargs=True)
                )
        module(*map(recorder.as_input, inputs))
    if not recorder.convs:
        raise TfvisError("None of the module's transformable convolutions ran on this input.")
    return Record(np.array([tokens]), np.empty((1, 0)), recorder.convs)


@contextmanager
def _in_eval_mode(module: nn.Module) -> Iterator[None]:
    training = {layer: layer.training for layer in module.modules()}
    try:
        for layer in training:
            layer.training = False
        yield
    finally:
        for layer, was in training.items():
            layer.training = was


class _Recorder:
    """Cuts the graph after each layer, so that a layer's input shows what feeds it directly."""

    def __init__(self, tokens: int) -> None:
        self.tokens = tokens
        self.convs: dict[str, ConvRecord] = {}
        self.landmarks: list[Landmark] = []
        self.first_input: Tensor | None = None

    def as_input(self, value: Any) -> Any:
        if not isinstance(value, Tensor):
            return value
        return self._as_words(value) if value.is_floating_point() else value.clone()

    def after_embedding(self, layer: nn.Module, args: Any, output: Tensor) -> Tensor:
        return self._as_words(output) if output.shape[:-1].numel() == self.tokens else output

    def after_layer(
        self, name: str | None, layer: nn.Module, args: Any, kwargs: dict[str, Any], output: Tensor
    ) -> Tensor:
        given = dict(zip(("x", "lengths"), args, strict=False)) | kwargs
        x, lengths = given["x"] if "x" in given else given["input"], given.get("lengths")
        axis = -1
        if isinstance(layer, TransformableConv2d):
            x, axis = layer.as_sequences(x), -2
        with torch.enable_grad():
            alignment = self._alignment_of(x)
        if name is not None:
            assert isinstance(layer, TransformableConv1d)
            self._record(name, layer, x, lengths, alignment)
        if alignment is not None:
            alignment = alignment.resampled(*_first_and_step(layer), output.shape[axis])
        return self._cut(output, [axis], alignment)

    def _as_words(self, vectors: Tensor) -> Tensor:
        axes = [axis for axis, size in enumerate(vectors.shape) if size == self.tokens]
        return self._cut(vectors, axes, word_alignment(self.tokens))

    def _cut(self, tensor: Tensor, axes: list[int], alignment: Alignment | None) -> Tensor:
        leaf = tensor.detach().clone().requires_grad_()
        self.landmarks.append(Landmark(leaf, axes, alignment))
        return leaf.clone()  # which an in-place ReLU may change

    def _alignment_of(self, x: Tensor) -> Alignment | None:
        if self.first_input is None:
            self.first_input = x
        if sources := feeders(x, self.landmarks):
            return align(x, sources)
        # No gradient reaches the words, as behind `one_hot` or `no_grad`: only the length tells.
        if x.shape[-1] == self.tokens and torch.equal(x, self.first_input):
            return word_alignment(self.tokens)
        return None

    def _record(
        self,
        name: str,
        layer: TransformableConv1d,
        x: Tensor,
        lengths: Tensor | None,
        alignment: Alignment | None,
    ) -> None:
        if x.dim() > 2 and x.shape[-3] != 1:
            raise TfvisError(f"Trace one text at a time: {name} got a batch of {x.shape[-3]}.")
        call, unique = 1, name
        while unique in self.convs:
            call += 1
            unique = f"{name} (call {call})"
        self.convs[unique] = _layer_record(layer, x, lengths, alignment)


def _first_and_step(layer: nn.Module) -> tuple[int, int]:
    """Where a layer's first output stands on its input, and how far apart its outputs are."""
    if isinstance(layer, TransformableMaxPool1d):
        return 0, layer.kernel_size
    assert isinstance(layer, nn.Conv1d)
    layout = layout_of(layer)
    return layout.first_position, layout.stride


@torch.no_grad()
def _layer_record(
    conv: TransformableConv1d, x: Tensor, lengths: Tensor | None, alignment: Alignment | None
) -> ConvRecord:
    trace = conv.trace(x, lengths)
    activation = trace.output.relu().reshape(-1, *trace.output.shape[-3:]).sum(0)
    record = conv_record([BankPass(conv, 0, trace, activation)], source=None, spans=None)
    if alignment is None:
        return record
    # Padding other than zeros is among the record's inputs, since it scores.
    added = conv.layout.padding - conv.read_layout.padding
    alignment = alignment.shifted(added, record.scores.shape[2])
    words = alignment.words
    if words is None or not _holds_only(record.scores, words):
        return replace(record, spans=sliding_window_view(alignment.edges, 2))
    return replace(
        record,
        source=WORDS,
        spans=token_spans(len(words)),
        positions=record.positions - words.start,
        scores=record.scores[:, :, words.start : words.stop],
    )


def _holds_only(scores: np.ndarray, words: range) -> bool:
    """Whether a layer's input is the whole text, with nothing but zeros around it."""
    is_whole = words.start >= 0 and words.stop <= scores.shape[2]
    return is_whole and not np.delete(scores, words, 2).any()
