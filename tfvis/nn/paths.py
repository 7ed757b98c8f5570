"""Which of the ways to compute a sum applies. They all give the same result."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils._python_dispatch import is_in_torch_dispatch_mode

# Values at a time. A CPU wants them in its cache, and a GPU wants few operations.
_AT_ONCE_ON_A_CPU, _AT_ONCE_ELSEWHERE = 2**19, 2**22


def runs_eagerly() -> bool:
    """False under torch's compilers and transforms, which do best with its own operations."""
    return not (
        torch.compiler.is_compiling()
        or torch.jit.is_tracing()  # type: ignore[attr-defined]
        or torch._C._are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    )


def is_plain_cpu(tensor: Tensor) -> bool:
    """Whether a CPU's short cuts apply. A tool that follows torch's operations would miss them."""
    return (
        runs_eagerly()
        and tensor.is_cpu
        and tensor.dtype in (torch.float32, torch.float64)
        and not is_in_torch_dispatch_mode()  # make_fx, FakeTensorMode, FlopCounterMode
        # torch's own test, before it takes a short cut: fake, batched, functional and so on.
        and not torch._C._dispatch_isTensorSubclassLike(tensor)
    )


def loops_for(first: Tensor, second: Tensor) -> ModuleType | None:
    """The compiled loops, if they can take these and numba is installed."""
    return _loops() if is_plain_cpu(first) and first.dtype == second.dtype else None


@cache
def _loops() -> ModuleType | None:
    try:
        return import_module("tfvis.nn.loops")
    except ImportError:
        return None


def texts_at_once(by_text: Tensor) -> int:
    """How many texts of a large batch to work on at a time."""
    at_once = _AT_ONCE_ON_A_CPU if by_text.is_cpu else _AT_ONCE_ELSEWHERE
    return max(1, at_once // max(1, by_text.shape[1:].numel()))


def without_autocast(x: Tensor) -> AbstractContextManager[Any]:
    is_on = not x.is_meta and torch.is_autocast_enabled(x.device.type)
    return torch.autocast(x.device.type, enabled=False) if is_on else nullcontext()
