"""Records one text's pass through anyone's network, and leaves the network as it was."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

from tfvis.errors import TfvisError
from tfvis.networks.foreign.graph import Alignment, Graph, Node, Norm, find_given
from tfvis.networks.foreign.linearity import CUT_OFF, FILTERED, MOVED, UNFILTERED, Audit, Mark
from tfvis.networks.layer import BankPass
from tfvis.networks.record import WORDS, ConvRecord, token_spans
from tfvis.networks.recording import conv_record
from tfvis.nn.convolution import ConvTrace, TransformableConv1d, TransformableConv2d
from tfvis.nn.pooling import TransformableMaxPool1d

_OURS = TransformableConv1d, TransformableMaxPool1d


class Recorder(TorchFunctionMode):
    """Runs the module in eval mode, and intercepts its layers and its calls of torch's functions.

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
        super().__init__()
        self.tokens, self.graph, self.audit = tokens, Graph(), Audit(self._place)
        self.convs: dict[str, tuple[ConvRecord, Node]] = {}
        self.words: list[tuple[Node, int]] = []  # word vectors, and the first token's position
        self._hidden, self._text_axes = torch.tensor(hidden, dtype=torch.long), text_axes
        self._names = {layer: name for name, layer in module.named_modules()}
        self._running, self._given_ids, self._inputs = [module], list[Tensor](), inputs
        with ExitStack() as undo, torch.inference_mode(False), torch.random.fork_rng(devices=[]):
            for layer in module.modules():
                self._watch(layer, undo)
            with self._aside():
                inputs = tree_map_only(Tensor, self._as_input, inputs)
            with torch.enable_grad(), self, self.audit:
                self.output = module(*inputs)

    def _watch(self, layer: nn.Module, undo: ExitStack) -> None:
        undo.callback(setattr, layer, "training", layer.training)
        layer.training = False
        if not isinstance(layer, torch.jit.ScriptModule):  # it takes no hooks
            undo.push(layer.register_forward_pre_hook(self._enter))
            undo.push(layer.register_forward_hook(self._leave, prepend=True, with_kwargs=True))
        if isinstance(layer, _OURS) and layer.predictor is not None:
            undo.push(layer.predictor.register_forward_hook(_held_still))

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, is_detach = kwargs or {}, func in (torch.detach, Tensor.detach)
        if self.audit.paused:
            return func(*args, **kwargs)
        # Frozen word vectors need a gradient too: it is how their positions are followed.
        if (is_detach or not torch.is_grad_enabled()) and self.audit.are_only_words(args):
            with torch.enable_grad():
                return args[0] if is_detach else self.__torch_function__(func, types, args, kwargs)
        if func is functional.embedding and kwargs.get("max_norm"):
            args = args[0], args[1].clone()  # torch would rewrite the table's rows
        output = func(*args, **kwargs)
        with self._aside():
            if func in (functional.embedding, functional.one_hot) and args:
                return self._looked_up(output, args[0])
            if func is Tensor.__getitem__ and self._is_a_look_up(*args):
                return self._looked_up(output, args[1])
            if func in (functional.conv1d, functional.conv2d):
                found = _as_filters(output, *args, **kwargs)
                return (
                    self._filters(output, self.audit.marks_of(output), *found) if found else output
                )
            if func is functional.batch_norm and not kwargs.get("training"):
                return self._batch_norm(output, *args, **kwargs)
        return output

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """For work that is ours, and not the network's."""
        self.audit.paused = True
        with torch.enable_grad():
            yield
        self.audit.paused = False

    def _place(self) -> str:
        layer = self._running[-1]
        kind, name = type(layer).__name__, self._names[layer]
        return f"{name} ({kind})" if name else f"{kind}.forward"

    def _pass_on(self, node: Node, marks: Sequence[Mark]) -> Tensor:
        self.audit.mark(node.passed_on, [node, *(mark for mark in marks if isinstance(mark, str))])
        return node.passed_on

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

    def _is_a_look_up(self, table: Tensor, index: Any) -> bool:
        are_ids = isinstance(index, Tensor) and index.dtype in (torch.int32, torch.int64)
        return are_ids and table.is_floating_point() and not self.audit.marks_of(table)

    def _looked_up(self, vectors: Tensor, ids: Tensor) -> Tensor:
        """They are word vectors only if each of the ids is known to stand in its token's place."""
        found, marks = find_given(ids, self._given_ids), self.audit.marks_of(ids)
        # Ids that were changed one by one, or that forward made from its strings.
        in_order = MOVED not in marks and (UNFILTERED in marks or not self._given_ids)
        if found is None and in_order and self.tokens in ids.shape:
            found = ids.shape.index(self.tokens), 0
        # Times 1.0, since `one_hot` gives integers.
        return vectors if found is None else self._as_words(vectors * 1.0, [found[0]], found[1])

    def _as_words(self, vectors: Tensor, axes: list[int], start: int = 0) -> Tensor:
        if len(axes) > 1 and self._text_axes:
            axes = [self._text_axes[len(self.words)]]
        vectors = vectors.detach().index_fill(axes[0], start + self._hidden.to(vectors.device), 0)
        alignment = Alignment(np.arange(self.tokens + 1), range(self.tokens))
        node = self.graph.add(vectors, axes, alignment.shifted(start, vectors.shape[axes[0]]))
        self.words.append((node, start))
        return self._pass_on(node, [UNFILTERED])

    # The layers

    def _enter(self, layer: nn.Module, args: Any) -> None:
        self._running.append(layer)
        self.audit.paused |= isinstance(layer, _OURS)

    def _leave(self, layer: nn.Module, args: Any, kwargs: dict[str, Any], output: Any) -> Any:
        if isinstance(layer, _OURS):
            with self._aside():
                given = dict(zip(("x", "lengths"), args, strict=False)) | kwargs
                output = self._our_layer(layer, output, given["x"], given.get("lengths"))
        self._running.pop()
        return output

    def _our_layer(self, layer: nn.Module, output: Tensor, x: Tensor, lengths: Any) -> Tensor:
        marks = self.audit.marks_of(x)
        if not layer.forward.__module__.startswith("tfvis.nn"):
            marks = [*marks, f"{self._place()} has a forward method of its own"]
        if isinstance(layer, TransformableConv2d):
            return self._filters(output, marks, layer, layer.as_sequences(x), -2, lengths)
        if isinstance(layer, TransformableConv1d):
            return self._filters(output, marks, layer, x, -1, lengths)
        assert isinstance(layer, TransformableMaxPool1d)
        alignment = self._alignment_of(x, marks)
        alignment = alignment and alignment.resampled(0, layer.kernel_size, output.shape[-1])
        return self._pass_on(self.graph.add(output, [-1], alignment), marks)

    def _filters(
        self,
        output: Tensor,
        marks: list[Mark],
        conv: TransformableConv1d,
        x: Tensor,
        axis: int,
        lengths: Tensor | None = None,
    ) -> Tensor:
        if x.dim() > 2 and (texts := x.shape[-3]) != 1:
            raise TfvisError(f"Trace one text at a time: {self._place()} got {texts} at once.")
        name = first = self._names[self._running[-1]] or "conv"
        call = 1
        while name in self.convs:
            call += 1
            name = f"{first} (call {call})"
        read, layout = self._alignment_of(x, marks), conv.layout
        written = read and read.resampled(layout.first_position, layout.stride, output.shape[axis])
        node = self.graph.add(output, [axis], written)
        self.convs[name] = _layer_record(conv, conv.trace(x.detach(), lengths), read), node
        # One that stands in for a Linear has no firings of its own.
        node.is_filters = not (FILTERED in marks and x.shape[-1] == layout.width == 1)
        return self._pass_on(node, [FILTERED, *(mark for mark in marks if mark != UNFILTERED)])

    def _batch_norm(self, output: Tensor, x: Tensor, /, *args: Any, **kwargs: Any) -> Tensor:
        """One that reads a layer's output directly counts as part of the filters."""
        for conv, node in self.convs.values():
            own = node.passed_on
            is_whole = (x.data_ptr(), x.numel()) == (own.data_ptr(), own.numel())
            is_direct = is_whole and x.is_contiguous() and own._version == 0
            if is_direct and not node.norm and x.shape[1] == conv.filters:
                ends = torch.stack([x.new_zeros(conv.filters), x.new_ones(conv.filters)])
                shift, at_one = functional.batch_norm(ends, *args, **kwargs).detach()
                node.norm, passed_on = Norm(at_one - shift, shift, output), output.clone()
                self.audit.mark(passed_on, self.audit.marks_of(output))
                return passed_on
        return output

    def _alignment_of(self, x: Tensor, marks: list[Mark]) -> Alignment | None:
        sources = [node for node in self.graph.nodes if node in marks]
        return self.graph.align(x, sources) if sources and CUT_OFF not in marks else None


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
    words, inputs = alignment.words, record.scores.shape[2]
    is_whole = words and words.start >= 0 and words.stop <= inputs
    # It reads the words only if it has the whole text, with nothing but zeros around it.
    if not (words and is_whole) or np.delete(record.scores, words, 2).any():
        return replace(record, spans=sliding_window_view(alignment.edges, 2))
    return replace(
        record,
        source=WORDS,
        spans=token_spans(len(words)),
        positions=record.positions - words.start,
        scores=record.scores[:, :, words.start : words.stop],
    )


def _as_filters(
    output: Tensor,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> tuple[TransformableConv1d, Tensor, int] | None:
    """A call of `conv1d` or `conv2d` as a layer of ours, its input, and the output's text axis.

    It is None for a kernel that slides in two directions.
    """
    x, axis = input, -1
    if weight.dim() == 4:
        # One axis must be spanned whole. A kernel of (1, width) may span both.
        for axis, across in ((-1, -2), (-2, -1)) if x.shape[-2] == 1 else ((-2, -1), (-1, -2)):
            is_unpadded = isinstance(padding, str) or _along(padding, across) == 0
            spans = output.shape[across] == 1 and x.shape[across] == weight.shape[across]
            if is_unpadded and spans:
                x, weight = (each.movedim(axis, -1).flatten(-3, -2) for each in (x, weight))
                break
        else:
            return None
    stride, padding, dilation = (_along(each, axis) for each in (stride, padding, dilation))
    whole_strides = weight.shape[-1] % stride == x.shape[-1] % stride == 0
    if x.shape[-2] == 1 and whole_strides and (padding, dilation) == (0, 1):
        # Word vectors that are laid end to end, and read at a stride of one vector.
        x, weight = (each[..., 0, :].unflatten(-1, (-1, stride)).mT for each in (x, weight))
        stride = 1
    sizes = x.shape[-2], len(weight), weight.shape[-1], stride, padding, dilation, groups
    conv = TransformableConv1d(*sizes, device="meta", transformable=0)
    conv.weight = nn.Parameter(weight.detach())
    conv.bias = None if bias is None else nn.Parameter(bias.detach())
    return conv, x, axis


def _along(setting: Any, axis: int) -> Any:
    return setting if isinstance(setting, int | str) else setting[max(axis, -len(setting))]
