"""Shares one process among a class."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import torch

from tfvis.serving import Serving

_TURN = Lock()
_PATIENCE = 2.0  # seconds, so that one slow page cannot hold up the room

# Each run is a new thread, which would start a pool of its own for a sentence's small tensors.
torch.set_num_threads(1)


@contextmanager
def turn() -> Iterator[None]:
    """One page at a time: side by side, each torch call would wait to get Python's lock back."""
    held = Serving.from_environment().classroom and _TURN.acquire(timeout=_PATIENCE)
    try:
        yield
    finally:
        if held:
            _TURN.release()
