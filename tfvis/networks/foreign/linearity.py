"""Watches every operation of a pass, to tell whether reasons would be exact.

They are exact if the words reach the logits only through filters, and only by operations that are
piecewise linear. So each tensor's memory carries *marks* that say how it depends on the words.
Any phrase but `FILTERED` is a reason to refuse, if it reaches the logits.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from tfvis.networks.foreign.graph import Node

FILTERED = "a filter's output"
UNFILTERED = (
    "the words reach the logits by a path with no filter on it. A filter is a Conv1d, or a Conv2d "
    "that slides along the text only, outside TorchScript"
)
MOVED = "forward reorders, shifts or replaces the ids before it looks them up. Do that beforehand"
CUT_OFF = (
    "part of the way from the words to the logits has no gradient to follow, as behind detach, "
    "no_grad or a custom autograd function, or where forward cuts the ids short"
)
STEP = "a comparison, a count or a position is added to the values, and no filter accounts for it"
_GENERAL = UNFILTERED, MOVED, CUT_OFF, STEP  # a mark that names an operation says more

# By the names of torch's inner operations. Views need no entry, since they share their memory.
_LINEAR = """add sub rsub neg sum mean cumsum cat stack clone copy to_copy unsafe_view unsafe_split
    flip roll repeat gather index index_select fill zero
    constant_pad_nd reflection_pad1d reflection_pad2d replication_pad1d replication_pad2d im2col
    squeeze unsqueeze transpose avg_pool2d adaptive_avg_pool2d upsample_nearest1d""".split()
_PIECEWISE = "relu leaky_relu prelu_kernel abs".split()
_PICKS = "max min amax amin topk sort max_pool2d_with_indices adaptive_max_pool2d".split()
_PRODUCTS = "mul div mm bmm mv dot addmm addmv baddbmm convolution".split()
# These may put a constant in the place of a value.
_CHOICES = """clamp clamp_min clamp_max hardtanh threshold maximum minimum where masked_fill
    index_put scatter""".split()
_KEEP_PLACES = "to_copy unsafe_view where masked_fill index_put".split()  # as pointwise ones do
_NUDGE = 2**-6  # which even bfloat16 can tell

Mark = str | Node  # a node that it was computed from, with no other in between


class Constants(NamedTuple):
    """Entries of a tensor that the words set to a constant. They must not reach the logits."""

    tensor: Tensor
    where: Tensor
    objection: str


class Audit(TorchDispatchMode):
    def __init__(self, place: Callable[[], str]) -> None:
        """`place` names the part of the network that is running."""
        super().__init__()
        self.place, self.paused, self.constants = place, False, list[Constants]()
        self._joined = [torch.empty(0)]  # constants that stand among the values, to be picked
        # The tensor is kept, so that no other is given its memory.
        self._marks: dict[int, tuple[Tensor, list[Mark]]] = {}

    def mark(self, tensor: Tensor, marks: Iterable[Mark]) -> None:
        self._marks[_memory(tensor)] = tensor, list(dict.fromkeys(marks))

    def marks_of(self, tensor: Tensor) -> list[Mark]:
        _, marks = self._marks.get(_memory(tensor), (None, []))
        has_gradient = tensor.requires_grad and torch.is_grad_enabled()
        return [*marks, CUT_OFF] if _holds_words(marks) and not has_gradient else marks

    def are_only_words(self, values: Any) -> bool:
        """Whether these hold words that have passed no filter yet, and nothing that has."""
        marks = {mark for each in _tensors(values) for mark in self.marks_of(each)}
        return UNFILTERED in marks and FILTERED not in marks

    def objection(self, logits: Tensor) -> str | None:
        marks = [mark for mark in self.marks_of(logits) if isinstance(mark, str)]
        faults = [mark for mark in marks if mark not in (FILTERED, *_GENERAL)]
        faults += [mark for mark in _GENERAL if mark in marks]
        if FILTERED not in marks:
            faults.append("the logits do not come from its filters")
        return faults[0] if faults else None

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, op.overloadpacket.__name__.strip("_")
        if self.paused or op.is_view or name.startswith(("new_", "empty", "zeros", "ones", "full")):
            return op(*args, **kwargs)
        given = [(each, self.marks_of(each)) for each in _tensors((args, kwargs))]
        worded = [each for each, marks in given if _holds_words(marks)]
        values = [each for each in worded if each.is_floating_point()]
        # A mask may choose among values, scale them, or be added where that changes no logit.
        counts = not worded or name in ("cat", "stack", "copy", "addmm", "addmv", "baddbmm")
        marks = [mark for _, own in given for mark in own if counts or own != [STEP]]
        steps = [each != 0 for each, own in given if own == [STEP]]
        operation, constants = f"{name.removeprefix('native_')}, in {self.place()}", []
        at_a_limit = f"{operation}, holds a value at a limit, which no filter accounts for"
        if values and (fault := _fault(name, args, kwargs, values)):
            marks.append(f"{operation}, {fault}")
        elif values and name in _CHOICES:
            constants = [(_held_at_a_limit(op, args, kwargs, values), at_a_limit)]
        elif values and name in ("cat", "stack"):
            self._joined += [each.flatten().cpu() for each, own in given if not own]
        elif values and name == "constant_pad_nd":
            self._joined.append(torch.tensor(args[2:]))
        elif values and name in ("add", "sub", "rsub"):
            constants = [(step, STEP) for step in steps]
        elif not worded and torch.Tag.nondeterministic_seeded in op.tags:
            marks.append(f"{self.place()} draws random numbers, as dropout does with training=True")
        result = op(*args, **kwargs)
        if values and name in _PICKS:
            picked = _tensors(result)[0]
            is_joined = torch.isin(picked, torch.cat(self._joined).to(picked)) & (picked != 0)
            constants = [(is_joined, at_a_limit)]
        self.constants += [Constants(_tensors(result)[0], *c) for c in constants if c[0].any()]
        looks_up = name == "index" and not _holds_words(given[0][1])
        stays = torch.Tag.pointwise in op.tags or name in _KEEP_PLACES or looks_up
        for each in _tensors(result) if marks else ():
            if each.is_floating_point():
                self.mark(each, marks)
            elif worded and not values and each.dtype != torch.bool and name != "count_nonzero":
                self.mark(each, marks if stays else [*marks, MOVED])  # ids
            else:
                self.mark(each, [STEP])
        return result


def _fault(name: str, args: Any, kwargs: Any, values: list[Tensor]) -> str | None:
    if name in _PRODUCTS:
        factors = args[1:3] if "add" in name else args[:2]
        first, second = (any(factor is each for each in values) for factor in factors)
        if name == "div" and (second or kwargs.get("rounding_mode")):
            return "rounds, or divides by a value that depends on the words"
        if first and second:
            return "multiplies two values that depend on the words, as attention and gates do"
        return None
    if name.endswith("batch_norm"):
        return "normalises by this text's own statistics" if args[5] else None
    if name in _LINEAR + _PIECEWISE + _PICKS + _CHOICES:
        return None
    if name.endswith(("softmax", "sigmoid")):
        return "is not piecewise linear. If it is the last step, return the logits without it"
    return "is not among the piecewise linear operations that tfvis knows"


def _held_at_a_limit(op: Any, args: Any, kwargs: Any, values: list[Tensor]) -> Tensor:
    """Where the result is not zero, and yet does not follow the values both up and down."""

    def result(scale: float) -> Tensor:
        def scaled(each: Any) -> Any:
            if any(each is value for value in values):
                return each * scale
            return each.clone() if isinstance(each, Tensor) else each  # the op may be in place

        return op(*tree_map(scaled, args), **tree_map(scaled, kwargs))

    down, same, up = result(1 - _NUDGE), result(1), result(1 + _NUDGE)
    return (same != 0) & ((down == same) | (up == same))


def _holds_words(marks: list[Mark]) -> bool:
    return FILTERED in marks or UNFILTERED in marks


def _tensors(values: Any) -> list[Tensor]:
    return [each for each in tree_leaves(values) if isinstance(each, Tensor)]


def _memory(tensor: Tensor) -> int:
    return tensor.untyped_storage()._cdata if tensor.layout == torch.strided else id(tensor)
