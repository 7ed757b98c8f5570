"""Records one text's pass through anyone's network."""

from collections.abc import Iterator, Sequence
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
from tfvis.networks.foreign.alignment import Alignment, Landmark, align, feeders
from tfvis.networks.foreign.calls import Intercepting, as_filters, find_given, undisturbed
from tfvis.networks.foreign.linearity import CUT_OFF, FILTERED, MOVED, UNFILTERED, Audit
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


class Recorder:
    """Cuts the graph after each layer, so that a layer's input shows what feeds it directly.

    The `hidden` tokens get zeros for their word vectors. Where those are as long as the text, an
    earlier pass's `text_axes` tell which axis is which.
    """

    def __init__(
        self,
        module: nn.Module,
        inputs: Sequence[Any],
        tokens: int,
        hidden: Sequence[int] = (),
        text_axes: Sequence[int] = (),
    ) -> None:
        self.tokens, self._inputs = tokens, inputs
        self._hidden, self._text_axes = torch.tensor(hidden, dtype=torch.long), text_axes
        self.convs: dict[str, ConvRecord] = {}
        self.plain: set[str] = set()  # those of them that are not transformable layers
        self.cuts: list[Cut] = []
        self.words: list[tuple[Landmark, int]] = []  # word vectors, and the first token's position
        self.largest_batch = 1
        self.audit = Audit(self._place)
        self._names = {layer: name for name, layer in module.named_modules()}
        self._running, self._landmarks, self._given_ids = [module], list[Landmark](), list[Tensor]()
        with undisturbed(module), torch.enable_grad(), self._hooks(module):
            inputs = tree_map_only(Tensor, self._as_input, inputs)
            with Intercepting(self._call), self.audit:
                self.output = module(*inputs)

    def _call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if self.audit.paused:
            return function(*args, **kwargs)
        # Frozen word vectors need a gradient too: it is how their positions are followed.
        is_detach = function in (torch.detach, Tensor.detach)
        if (is_detach or not torch.is_grad_enabled()) and self.audit.are_only_words(args):
            with torch.enable_grad():
                return args[0] if is_detach else self._call(function, *args, **kwargs)
        if function is functional.embedding:
            ids, table = args  # With `max_norm`, torch would rewrite the table's rows.
            table = table.clone() if kwargs.get("max_norm") else table
            return self._looked_up(function(ids, table, **kwargs), ids)
        output = function(*args, **kwargs)
        if function is functional.one_hot and args:
            return self._looked_up(output, args[0])
        if function is Tensor.__getitem__ and self._is_table(*args):
            return self._looked_up(output, args[1])
        if function in (functional.conv1d, functional.conv2d):
            return self._plain_convolution(output, *args, **kwargs)
        if function is functional.batch_norm and not kwargs.get("training"):
            return self._batch_norm(output, *args, **kwargs)
        return output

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
        if axes and value.is_floating_point() and not is_mask:
            return self._as_words(value, axes)
        value = value.detach().clone()
        if axes and not value.is_floating_point():
            self._given_ids += [value.clone()] if value.numel() == self.tokens else []
            if (value > 1).any():  # and not a mask
                self.audit.mark(value, [UNFILTERED, CUT_OFF])
        return value

    def _is_table(self, table: Tensor, index: Any) -> bool:
        are_ids = isinstance(index, Tensor) and index.dtype in (torch.int32, torch.int64)
        return are_ids and table.is_floating_point() and not self.audit.marks_of(table)

    def _looked_up(self, vectors: Tensor, ids: Tensor) -> Tensor:
        """They are word vectors only if each of the ids is known to stand in its token's place."""
        with self._aside():
            found, marks = find_given(ids, self._given_ids), self.audit.marks_of(ids)
            # Ids that were changed one by one, or that forward made from its strings.
            in_order = MOVED not in marks and (UNFILTERED in marks or not self._given_ids)
            if found is None and in_order and self.tokens in ids.shape:
                found = ids.shape.index(self.tokens), 0
            if found is None:
                return vectors
            vectors = vectors if vectors.is_floating_point() else vectors.float()
            return self._as_words(vectors, [found[0]], found[1])

    def _as_words(self, vectors: Tensor, axes: list[int], start: int = 0) -> Tensor:
        if len(axes) > 1 and self._text_axes:
            axes = [self._text_axes[len(self.words)]]
        hidden = start + self._hidden.to(vectors.device)
        leaf = vectors.detach().index_fill(axes[0], hidden, 0).requires_grad_()
        alignment = Alignment(np.arange(self.tokens + 1), range(self.tokens))
        self._landmarks.append(Landmark(leaf, axes, alignment.shifted(start, leaf.shape[axes[0]])))
        self.words.append((self._landmarks[-1], start))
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
            with self._aside():
                marks = self.audit.marks_of(given["x"])
                if not layer.forward.__module__.startswith("tfvis.nn"):
                    marks = [*marks, f"{self._place()} has a forward method of its own"]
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

    def _plain_convolution(self, output: Tensor, /, *args: Any, **kwargs: Any) -> Tensor:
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

    def _batch_norm(self, output: Tensor, x: Tensor, /, *args: Any, **kwargs: Any) -> Tensor:
        for cut in self.cuts:
            own = cut.passed_on
            is_whole = (x.data_ptr(), x.numel()) == (own.data_ptr(), own.numel())
            if not (is_whole and x.is_contiguous() and own._version == 0):
                continue
            if cut.filters and not cut.norm and x.shape[1] == self.convs[cut.filters].filters:
                with self._aside():
                    ends = torch.stack([x.new_zeros(x.shape[1]), x.new_ones(x.shape[1])])
                    shift, at_one = functional.batch_norm(ends, *args, **kwargs).detach()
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
        return align(x, sources) if sources and MOVED not in marks else None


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
    is_whole = words.start >= 0 and words.stop <= scores.shape[2]
    return is_whole and not np.delete(scores, words, 2).any()
