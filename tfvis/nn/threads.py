"""Runs a compiled loop on torch's own threads.

numba's threads would bring a second OpenMP runtime, which can crash beside torch's and kills a
forked child. Any other pool has to compete with torch's threads, which spin between operations.
"""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from torch import Tensor

_Task = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def run_loop(loop: Callable[..., None], setting: object, *tensors: Tensor) -> None:
    """Calls `loop((number, parts), setting, *arrays)` for each part, with a part a thread."""
    arrays, parts = [tensor.detach().numpy() for tensor in tensors], torch.get_num_threads()
    if parts == 1:
        return loop((0, 1), setting, *arrays)
    waiting, errors = iter(range(parts)), []

    def work(_: object) -> None:
        try:
            for number in waiting:
                loop((number, parts), setting, *arrays)
        except BaseException as error:  # even Ctrl-C, which could not pass through OpenMP
            errors.append(error)

    if on_each_thread := _torchs_openmp():
        on_each_thread(_Task(work), None, parts, 0)
    else:
        with ThreadPoolExecutor(parts) as pool:
            pool.map(work, range(parts))
    if errors:
        raise errors[0]


@cache
def _torchs_openmp() -> Callable[..., object] | None:
    """What `#pragma omp parallel` calls, in the runtime that torch links to. Windows has none."""
    start = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
    if start is not None and hasattr(os, "register_at_fork"):
        # A child has none of these threads, and torch would wait for them for ever.
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
    return start
