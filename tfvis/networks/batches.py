"""Groups texts of like length, so that a long one never pads a batch of short ones."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from tfvis.networks.architectures import UNCHANGED, Network
from tfvis.networks.record import Intervention
from tfvis.text.vocabulary import PADDING

_INFERENCE_POSITIONS = 3_072  # small enough for a layer's tensors to stay in the cache
_WIDE_PADDING = 6


def by_length(lengths: Sequence[int], max_positions: int, max_rows: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        positions = (len(batch) + 1) * (lengths[index] + _WIDE_PADDING)
        if batch and (len(batch) == max_rows or positions > max_positions):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def inference_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    return by_length(lengths, _INFERENCE_POSITIONS, len(lengths))


def pad_rows(texts: Sequence[list[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    lengths = [len(rows) for rows in texts]
    longest = max(1, *lengths)
    padded = [rows + [PADDING] * (longest - len(rows)) for rows in texts]
    return torch.tensor(padded, device=device), torch.tensor(lengths, device=device)


@torch.no_grad()
def all_logits(
    network: Network, texts: Sequence[list[int]], change: Intervention = UNCHANGED
) -> Tensor:
    device = network.words.weight.device
    logits = torch.empty(len(texts), network.classes)
    for batch in inference_batches([len(rows) for rows in texts]):
        rows, lengths = pad_rows([texts[index] for index in batch], device)
        logits[batch] = network(rows, lengths, change).logits.cpu()
    return logits
