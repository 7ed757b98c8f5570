"""Records one text's pass through anyone's network."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional
from torch.utils._pytree import tree_map_only

from tfvis.errors import TfvisError
from tfvis.networks.foreign.alignment import Alignment, Landmark, align, feeders, word_alignment
from tfvis.networks.foreign.calls import SteppingIn, as_filters, find_text, look_up, undisturbed
from tfvis.networks.foreign.linearity import CUT_OFF, FILTERED, UNFILTERED, Audit
from tfvis.networks.layer import BankPass
from tfvis.networks.record import WORDS, ConvRecord, token_spans
from tfvis.networks.recording import conv_record
from tfvis.nn.convolution import ConvTrace, TransformableConv1d, TransformableConv2d
from tfvis.nn.pooling import TransformableMaxPool1d

_OURS = TransformableConv1d, TransformableMaxPool1d


@dataclass(frozen=True)
class Norm:
    """A batch norm that reads a layer's output directly. It counts as part of the filters."""

    scale: Tensor  # (filters,)
    shift: Tensor
    output: Tensor
    probe: Tensor  # zeros that were added to the output, to take its gradient


@dataclass
class Cut:
    """A layer's output, where the graph ends at `before` and starts again from `leaf`."""

    before: Tensor
    leaf: Tensor
    passed_on: Tensor  # the copy of the leaf that the network went on with
    filters: str | None = None  # the layer's name, if effects are counted here
    norm: Norm | None = None


@dataclass(frozen=True)
class WordVectors:
    leaf: Tensor
    axes: list[int]  # the first counts the positions
    start: int  # the first token's position


class Recorder:
    """Cuts the graph after each layer, so that a layer's input shows what feeds it directly."""

    def __init__(self, module: nn.Module, inputs: Sequence[Any], tokens: int) -> None:
        self.tokens, self._inputs = tokens, inputs
        self.convs: dict[str, ConvRecord] = {}
        self.plain: set[str] = set()  # those of them that are not transformable layers
        self.cuts: list[Cut] = []
        self.words: list[WordVectors] = []
        self.input_axes: list[list[int]] = []  # of each input tensor, if it holds word vectors
        self.largest_batch = 1
        self.audit = Audit(self._place)
        self._names = {layer: name for name, layer in module.named_modules()}
        self._running, self._landmarks = [module], list[Landmark]()
        handlers: dict[Any, Callable[..., Tensor]] = {
            functional.embedding: self._embedding,
            functional.conv1d: self._plain_convolution,
            functional.conv2d: self._plain_convolution,
            functional.batch_norm: self._batch_norm,
        }
        with undisturbed(module), torch.enable_grad(), self._hooks(module):
            inputs = tree_map_only(Tensor, self._as_input, inputs)
            with SteppingIn(handlers), self.audit:
                self.output = module(*inputs)

    @contextmanager
    def _hooks(self, module: nn.Module) -> Iterator[None]:
        with ExitStack() as hooks:
            for layer in module.modules():
                if isinstance(layer, torch.jit.ScriptModule):  # it takes no hooks
                    continue
                hooks.enter_context(layer.register_forward_pre_hook(self._enter))
                hooks.enter_context(
                    layer.register_forward_hook(self._leave, prepend=True, with_kwargs=True)
                )
                if isinstance(layer, _OURS) and layer.predictor is not None:
                    hooks.enter_context(layer.predictor.register_forward_hook(_held_still))
            yield

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """For work that is ours, and not the network's."""
        was, self.audit.paused = self.audit.paused, True
        with torch.enable_grad():
            yield
        self.audit.paused = was

    def _place(self) -> str:
        layer = self._running[-1]
        kind, name = type(layer).__name__, self._names[layer]
        return f"{name} ({kind})" if name else f"{kind}.forward"

    # Where the words come in

    def _as_input(self, value: Tensor) -> Tensor:
        axes = [axis for axis, size in enumerate(value.shape) if size == self.tokens]
        is_mask = value.numel() == self.tokens and len(self._inputs) > 1
        are_vectors = bool(axes) and value.is_floating_point() and not is_mask
        self.input_axes.append(axes if are_vectors else [])
        if are_vectors:
            return self._as_words(value, axes)
        value = value.detach().clone()
        if axes and not value.is_floating_point() and (value > 1).any():  # ids, and not a mask
            self.audit.mark(value, [UNFILTERED, CUT_OFF])
        return value

    def _embedding(self, embedding: Any, ids: Tensor, table: Tensor, **settings: Any) -> Tensor:
        vectors = look_up(embedding, ids, table, **settings)
        with self._aside():
            if (found := find_text(ids, self._inputs, self.tokens)) is None:
                return vectors
            axis, start = found
            return self._as_words(vectors, [axis], start)

    def _as_words(self, vectors: Tensor, axes: list[int], start: int = 0) -> Tensor:
        leaf = vectors.detach().clone().requires_grad_()
        alignment = word_alignment(self.tokens).shifted(start, leaf.shape[axes[0]])
        self._landmarks.append(Landmark(leaf, axes, alignment))
        self.words.append(WordVectors(leaf, axes, start))
        passed_on = leaf.clone()  # which an in-place operation may change
        self.audit.mark(passed_on, [UNFILTERED])
        return passed_on

    # The layers

    def _enter(self, layer: nn.Module, args: Any) -> None:
        self._running.append(layer)
        if isinstance(layer, _OURS):
            self.audit.paused = True

    def _leave(self, layer: nn.Module, args: Any, kwargs: dict[str, Any], output: Any) -> Any:
        if isinstance(layer, _OURS):
            given = dict(zip(("x", "lengths"), args, strict=False)) | kwargs
            marks = self.audit.marks_of(given["x"])
            if not layer.forward.__module__.startswith("tfvis.nn"):
                marks = [*marks, f"{self._place()} has a forward method of its own"]
            with self._aside():
                output = self._our_layer(layer, given["x"], given.get("lengths"), output, marks)
            self.audit.paused = False
        self._running.pop()
        return output

    def _our_layer(
        self, layer: nn.Module, x: Tensor, lengths: Tensor | None, output: Tensor, marks: list[str]
    ) -> Tensor:
        if isinstance(layer, TransformableMaxPool1d):
            alignment = self._alignment_of(x, marks)
            alignment = alignment and alignment.resampled(0, layer.kernel_size, output.shape[-1])
            return self._cut(output, output, -1, alignment, marks).passed_on
        assert isinstance(layer, TransformableConv1d)
        axis = -1
        if isinstance(layer, TransformableConv2d):
            x, axis = layer.as_sequences(x), -2
        if x.dim() > 2 and x.shape[-3] != 1:
            raise TfvisError(
                f"Trace one text at a time: {self._place()} got {x.shape[-3]} at once."
            )
        return self._filters(layer, x, lengths, output, axis, marks)

    def _plain_convolution(self, convolve: Any, *args: Any, **kwargs: Any) -> Tensor:
        output: Tensor = convolve(*args, **kwargs)
        if self.audit.paused:
            return output
        marks = self.audit.marks_of(output)
        with self._aside():
            if (found := as_filters(output, *args, **kwargs)) is None:
                return output
            conv, x, axis = found
            if x.dim() > 2 and len(x) != 1:  # too many texts, or perhaps each word's characters
                self.largest_batch = len(x)
                return output
            output = self._filters(conv, x, None, output, axis, marks)
            self.plain.add(next(reversed(self.convs)))
            return output

    def _filters(
        self,
        conv: TransformableConv1d,
        x: Tensor,
        lengths: Tensor | None,
        output: Tensor,
        axis: int,
        marks: list[str],
    ) -> Tensor:
        name = first = self._names[self._running[-1]] or "conv"
        call = 1
        while name in self.convs:
            call += 1
            name = f"{first} (call {call})"
        alignment = self._alignment_of(x, marks)
        trace = conv.trace(x.clone(), lengths)
        self.convs[name] = _layer_record(conv, trace, alignment)
        if alignment and (words := alignment.words) and _is_whole(words, x.shape[-1]):
            # The words are found again here, so no gradient is needed from them to this layer.
            leaf = x.detach().clone().requires_grad_()
            self.words.append(WordVectors(leaf, [-1], words.start))
            trace, marks = conv.trace(leaf, lengths), [mark for mark in marks if mark != CUT_OFF]
        layout = conv.layout
        if alignment is not None:
            alignment = alignment.resampled(
                layout.first_position, layout.stride, output.shape[axis]
            )
        if FILTERED in marks and x.shape[-1] == layout.width == 1:  # in place of a Linear
            return self._cut(trace.output, output, axis, alignment, marks).passed_on
        marks = [FILTERED, *(mark for mark in marks if mark != UNFILTERED)]
        cut = self._cut(trace.output, output, axis, alignment, marks)
        cut.filters = name
        return cut.passed_on

    def _batch_norm(self, normalise: Any, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        output: Tensor = normalise(x, *args, **kwargs)
        for cut in self.cuts:
            own = cut.passed_on
            is_whole = (x.data_ptr(), x.numel()) == (own.data_ptr(), own.numel())
            if not (is_whole and x.is_contiguous() and own._version == 0) or kwargs.get("training"):
                continue
            if cut.filters and not cut.norm and x.shape[1] == self.convs[cut.filters].filters:
                with self._aside():
                    ends = torch.stack([x.new_zeros(x.shape[1]), x.new_ones(x.shape[1])])
                    shift, at_one = normalise(ends, *args, **kwargs).detach()
                    probe = torch.zeros_like(output, requires_grad=True)
                    cut.norm = Norm(at_one - shift, shift, output.detach(), probe)
                return output + probe
        return output

    def _cut(
        self,
        before: Tensor,
        output: Tensor,
        axis: int,
        alignment: Alignment | None,
        marks: list[str],
    ) -> Cut:
        leaf = output.detach().contiguous().clone().requires_grad_()
        self._landmarks.append(Landmark(leaf, [axis], alignment))
        self.cuts.append(cut := Cut(before, leaf, leaf.clone()))
        self.audit.mark(cut.passed_on, marks)
        return cut

    def _alignment_of(self, x: Tensor, marks: list[str]) -> Alignment | None:
        sources = feeders(x, self._landmarks)
        for source in sources:
            if len(source.axes) > 1:  # the text is as long as a word vector
                fits = {axis: align(x, [replace(source, axes=[axis])]) for axis in source.axes}
                source.axes[:] = [axis for axis in fits if fits[axis]] or source.axes
        if sources:
            return align(x, sources)
        # No gradient reaches the words, as behind `one_hot` or `no_grad`: only the length tells.
        is_text = x.shape[-1] == self.tokens and FILTERED not in marks
        return word_alignment(self.tokens) if is_text else None


def _held_still(predictor: nn.Module, args: Any, offsets: Any) -> Any:
    return tree_map_only(Tensor, Tensor.detach, offsets)


@torch.no_grad()
def _layer_record(
    conv: TransformableConv1d, trace: ConvTrace, alignment: Alignment | None
) -> ConvRecord:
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
    return _is_whole(words, scores.shape[2]) and not np.delete(scores, words, 2).any()


def _is_whole(words: range, length: int) -> bool:
    return words.start >= 0 and words.stop <= length
