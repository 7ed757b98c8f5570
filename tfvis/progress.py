"""Long work in chunks, so that memory grows only by the result and progress can be shown."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CHUNK = 4_096  # texts

Progress = Callable[[float], object]  # is told the share of the work that is done


def in_chunks(count: int, progress: Progress | None = None) -> Iterator[slice]:
    """One or more slices that cover `count` rows. Progress is reported after each."""
    count = max(1, count)
    for start in range(0, count, CHUNK):
        yield slice(start, start + CHUNK)
        if progress:
            progress(min(1.0, (start + CHUNK) / count))


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many small objects and no cycles.

    They would set off full collections, and each of those walks through all of torch's objects.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
