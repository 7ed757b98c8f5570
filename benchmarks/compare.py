"""Times two things in turn, so that a change in the machine's load touches both alike."""

import multiprocessing
import re
import time
import tracemalloc
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

Work = Callable[[], object]
Seconds = tuple[Sequence[float], Sequence[float]]
_RESAMPLES = 2_000


@dataclass(frozen=True)
class Figure:
    work: str
    beside: str
    seconds: Seconds
    peak_bytes: tuple[int, int]
    at_most: float | None = None  # times as long
    faster_by: float | None = None
    percentile: int = 50

    def row(self) -> str:
        """The spread is a 90% bootstrap interval over the timings."""
        ours, theirs = (np.percentile(times, self.percentile) for times in self.seconds)
        chance = np.random.default_rng(0)
        resampled = [
            np.percentile(chance.choice(times, (_RESAMPLES, len(times))), self.percentile, 1)
            for times in self.seconds
        ]
        ratios = np.array([ours / theirs, *np.percentile(resampled[0] / resampled[1], [5, 95])])
        if self.faster_by:
            ratios, suffix = 1 / ratios[[0, 2, 1]], " faster"
            target, met = f"≥ {self.faster_by:g}×", ratios[0] >= self.faster_by
        else:
            assert self.at_most
            suffix, target, met = "", f"≤ {self.at_most:g}×", ratios[0] <= self.at_most
        cells = [
            self.work,
            self.beside,
            f"{1000 * ours:,.0f} / {1000 * theirs:,.0f}",
            f"{ratios[0]:.2f}×{suffix} ({ratios[1]:.2f}–{ratios[2]:.2f})",
            target if met else f"{target}, **missed**",
            " / ".join(f"{size / 1e6:,.0f}" for size in self.peak_bytes),
        ]
        return f"| {' | '.join(cells)} |"


def timed(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Seconds:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def measure(ours: Work, theirs: Work, rounds: int) -> tuple[Seconds, tuple[int, int]]:
    """Times, and the most bytes held in new tensors."""
    ours()  # the first call may load numba, which is no part of the work
    peaks = tensor_peak(ours), tensor_peak(theirs)
    return in_turn(lambda: timed(ours), lambda: timed(theirs), rounds), peaks


def process_peak(work: Callable[[bytes], object], content: bytes) -> int:
    """The peak resident bytes of a new process that does the work."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(work, content).result()
        return pool.submit(resident_peak, "self").result()


def resident_peak(process: int | str) -> int:
    (kibibytes,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    return 1024 * int(kibibytes)


def tensor_peak(work: Work) -> int:
    """torch's peak, plus that of NumPy and Python, which its profiler cannot see."""
    with torch.autograd.profiler.profile(profile_memory=True, use_kineto=True) as profile:
        tracemalloc.start()
        work()
        _, outside_torch = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert profile is not None and profile.kineto_results is not None
    events = sorted(profile.kineto_results.events(), key=lambda event: event.start_ns())
    in_torch = accumulate(event.nbytes() for event in events if event.name() == "[memory]")
    return max(in_torch) + outside_torch
