"""Watches every operation of a pass, to tell whether reasons would be exact.

They are exact if the words reach the logits only through filters, and only by operations that are
piecewise linear. So each tensor's memory carries *marks* that say how it depends on the words. A
mark that is not one of the four below is a *fault*: the reason to refuse, if it reaches the logits.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

FILTERED = "a filter's output"
UNFILTERED = (
    "the words reach the logits by a path with no filter on it. A filter is a Conv1d, or a Conv2d "
    "that slides along the text only, outside TorchScript"
)
CUT_OFF = (
    "part of the way from the words to the logits has no gradient to follow, as behind detach, "
    "no_grad or a custom autograd function, or where forward cuts the ids short"
)
STEP = "a comparison, a count or a position is added to the values, and no filter accounts for it"

# By the names of torch's inner operations. Views need no entry, since they share their memory.
_LINEAR = """add sub rsub neg sum mean cumsum cat stack clone copy to_copy unsafe_view unsafe_split
    flip roll repeat gather index index_select index_put scatter where masked_fill fill zero
    constant_pad_nd reflection_pad1d reflection_pad2d replication_pad1d replication_pad2d im2col
    squeeze unsqueeze transpose avg_pool2d adaptive_avg_pool2d upsample_nearest1d""".split()
_PIECEWISE = """relu leaky_relu prelu_kernel abs max min amax amin maximum minimum topk sort
    max_pool2d_with_indices adaptive_max_pool2d""".split()
_PRODUCTS = "mul div mm bmm mv dot addmm addmv baddbmm convolution".split()
_LIMITS = "clamp clamp_min clamp_max hardtanh threshold".split()
_MASKING = 100  # added to a value, so much only keeps it from being the maximum


class Audit(TorchDispatchMode):
    def __init__(self, place: Callable[[], str]) -> None:
        """`place` names the part of the network that is running."""
        super().__init__()
        self.place, self.paused = place, False
        # The tensor is kept, so that no other is given its memory.
        self._marks: dict[int, tuple[Tensor, list[str]]] = {}

    def mark(self, tensor: Tensor, marks: Iterable[str]) -> None:
        self._marks[_memory(tensor)] = tensor, list(dict.fromkeys(marks))

    def marks_of(self, tensor: Tensor) -> list[str]:
        _, marks = self._marks.get(_memory(tensor), (None, []))
        has_gradient = tensor.requires_grad and torch.is_grad_enabled()
        return [*marks, CUT_OFF] if _holds_words(marks) and not has_gradient else marks

    def objection(self, logits: Tensor) -> str | None:
        marks = self.marks_of(logits)
        faults = [mark for mark in marks if mark not in (FILTERED, UNFILTERED, CUT_OFF, STEP)]
        faults += [mark for mark in (UNFILTERED, CUT_OFF, STEP) if mark in marks]
        if FILTERED not in marks:
            faults.append("the logits do not come from its filters")
        return faults[0] if faults else None

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, op.overloadpacket.__name__.strip("_")
        if self.paused or op.is_view or name.startswith(("new_", "empty", "zeros", "ones", "full")):
            return op(*args, **kwargs)
        given = [(each, self.marks_of(each)) for each in _tensors((args, kwargs))]
        worded = [each for each, marks in given if _holds_words(marks)]
        marks = [
            mark
            for each, own in given
            for mark in own
            if not (worded and own == [STEP] and _only_masks(name, each))
        ]
        if any(each.is_floating_point() for each in worded):
            if fault := _fault(name, op, args, kwargs, worded):
                marks.append(f"{name.removeprefix('native_')}, in {self.place()}, {fault}")
        elif not worded and torch.Tag.nondeterministic_seeded in op.tags:
            marks.append(f"{self.place()} draws random numbers, as dropout does with training=True")
        result = op(*args, **kwargs)
        from_ids = bool(worded) and not any(each.is_floating_point() for each in worded)
        for each in _tensors(result) if marks else ():
            holds_ids = from_ids and each.dtype != torch.bool and name != "count_nonzero"
            self.mark(each, marks if each.is_floating_point() or holds_ids else [STEP])
        return result


def _fault(name: str, op: Any, args: Any, kwargs: Any, worded: list[Tensor]) -> str | None:
    if name in _PRODUCTS:
        factors = args[1:3] if "add" in name else args[:2]
        first, second = (any(factor is each for each in worded) for factor in factors)
        if name == "div" and (second or kwargs.get("rounding_mode")):
            return "rounds, or divides by a value that depends on the words"
        if first and second:
            return "multiplies two values that depend on the words, as attention and gates do"
        return None
    if name in _LIMITS:
        limited = op(args[0].clone(), *args[1:], **kwargs)
        is_like_relu = ((limited == args[0]) | (limited == 0)).all()
        return None if is_like_relu else "holds a value at a limit, which no filter accounts for"
    if name.endswith("batch_norm"):
        return "normalises by this text's own statistics" if args[5] else None
    if name in _LINEAR or name in _PIECEWISE:
        return None
    if name.endswith(("softmax", "sigmoid")):
        return "is not piecewise linear. If it is the last step, return the logits without it"
    return "is not among the piecewise linear operations that tfvis knows"


def _only_masks(name: str, step: Tensor) -> bool:
    """Whether an operation uses this tensor only to choose among other values, or to scale them."""
    if name in ("add", "sub"):
        return bool(((step == 0) | (step.double().abs() >= _MASKING)).all())
    return name not in ("cat", "stack", "copy", "addmm", "addmv", "baddbmm")


def _holds_words(marks: list[str]) -> bool:
    return FILTERED in marks or UNFILTERED in marks


def _tensors(values: Any) -> list[Tensor]:
    return [each for each in tree_leaves(values) if isinstance(each, Tensor)]


def _memory(tensor: Tensor) -> int:
    return tensor.untyped_storage()._cdata if tensor.layout == torch.strided else id(tensor)
