"""The convolution on a GPU, beside `conv1d`, dc1d and, if it is installed, torchvision."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

import click
import torch

from benchmarks.compare import Work, timed
from benchmarks.kernels import passes

_SIZES = (50, 20, 200), (512, 280, 15)  # texts, their length, and rounds


def rows() -> Iterator[str]:
    if not torch.cuda.is_available():
        raise click.ClickException("torch finds no CUDA device.")
    cells = defaultdict(list)
    for batch, length, rounds in _SIZES:
        for name, set_up in passes(batch, length, "cuda").items():
            cells[name].append(_measured(set_up(), rounds))
    yield f"{torch.cuda.get_device_name()}, torch {torch.__version__}\n"
    yield "| | 50 texts of 20 (ms) | 512 texts of 280 (ms) | Peak at 280 (MB) |\n|---|---|---|---|"
    for name, ((short, _), (long, peak)) in cells.items():
        yield f"| {name} | {1000 * short:.2f} | {1000 * long:.1f} | {peak / 1e6:,.0f} |"


def _measured(work: Work, rounds: int) -> tuple[float, int]:
    """The median seconds, and the most bytes held, with the inputs."""

    def finished() -> None:
        work()
        torch.cuda.synchronize()

    for _ in range(3):
        finished()
    torch.cuda.reset_peak_memory_stats()
    return median(timed(finished) for _ in range(rounds)), torch.cuda.max_memory_allocated()
