"""Long work in chunks, so that memory grows only by the result and progress can be shown."""

from collections.abc import Callable, Iterator

CHUNK = 4_096  # texts

Progress = Callable[[float], object]  # is told the share of the work that is done


def in_chunks(count: int, progress: Progress | None = None) -> Iterator[slice]:
    """Slices that cover `count` rows. Progress is reported as each one is finished with."""
    for start in range(0, count, CHUNK):
        yield slice(start, start + CHUNK)
        if progress:
            progress(min(1.0, (start + CHUNK) / count))
