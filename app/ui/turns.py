"""Shares one process among a class."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, local

import torch

from tfvis.serving import Serving

_TURN, _THIS_RUN = Lock(), local()
_PATIENCE = 2.0  # seconds, so that one slow page cannot hold up the room

# Each run is a new thread, which would start a pool of its own for a sentence's small tensors.
torch.set_num_threads(1)


@contextmanager
def turn() -> Iterator[None]:
    """One page at a time: side by side, each torch call would wait to get Python's lock back."""
    _take()
    try:
        yield
    finally:
        _leave()


def wait(seconds: float) -> None:
    """Within a turn. Others have theirs meanwhile."""
    _leave()
    time.sleep(seconds)
    _take()


def _take() -> None:
    _THIS_RUN.holds = Serving.from_environment().classroom and _TURN.acquire(timeout=_PATIENCE)


def _leave() -> None:
    if _THIS_RUN.holds:
        _TURN.release()
