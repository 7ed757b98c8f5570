"""Times two things in turn, so that a change in the machine's load touches both alike."""

import random
import re
import time
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

Work = Callable[[], object]
Seconds = tuple[Sequence[float], Sequence[float]]

HEADER = "| Work | Beside | Time (ms) | Ratio | Target | Peak (MB) |\n|---|---|---|---|---|---|"
_WORDS = """the film is not very good but its cast was never dull and a story so warm could hardly
fail to please even if some of these jokes are too old for anyone who saw it twice""".split()


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))


def row(
    work: str,
    beside: str,
    seconds: Seconds,
    peak_bytes: int | None = None,
    *,
    at_most: float | None = None,
    faster_by: float | None = None,
    percentile: int = 50,
) -> str:
    """Ours is to take `at_most` times as long as the other, or to be `faster_by` that factor."""
    ours, theirs = (np.percentile(times, percentile) for times in seconds)
    if faster_by:
        ratio, target, met = (
            f"{theirs / ours:.1f}× faster",
            f"≥ {faster_by}×",
            theirs / ours >= faster_by,
        )
    else:
        assert at_most
        ratio, target, met = f"{ours / theirs:.2f}×", f"≤ {at_most}×", ours / theirs <= at_most
    cells = [
        work,
        beside,
        f"{1000 * ours:,.0f} / {1000 * theirs:,.0f}",
        ratio,
        target if met else f"{target}, **missed**",
        "" if peak_bytes is None else f"{peak_bytes / 1e6:,.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def timed(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Seconds:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def measure(ours: Work, theirs: Work, rounds: int) -> tuple[Seconds, int]:
    """Times, and the most bytes that ours held in new tensors."""
    ours(), theirs()  # a first call may load numba, which is no part of the work
    return in_turn(lambda: timed(ours), lambda: timed(theirs), rounds), tensor_peak(ours)


def tensor_peak(work: Work) -> int:
    with torch.autograd.profiler.profile(profile_memory=True, use_kineto=True) as profile:
        work()
    assert profile is not None and profile.kineto_results is not None
    events = sorted(profile.kineto_results.events(), key=lambda event: event.start_ns())
    return max(accumulate(event.nbytes() for event in events if event.name() == "[memory]"))


def resident_peak(process: int) -> int:
    (kibibytes,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    return 1024 * int(kibibytes)
