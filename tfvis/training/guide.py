"""A loss that teaches a few conv1 filters to reach across the gap in generated negations.

Guided filters take four roles in turn. Each holds a static tap on one word of the pair and
sends the dynamic tap beside it to the other word:

    0, 1   hold the negator, reach right to the adjective
    2, 3   hold the adjective, reach left to the negator

Even roles should fire when the sentence is negative, odd ones when it is positive, and none on
a control.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss, softplus

from tfvis.models.layer import BankPass
from tfvis.training.corpus import Example

_MARGIN = 1.0
_SHARPNESS = 2.0


def guide_loss(banks: Sequence[BankPass], batch: Sequence[Example], filters: int) -> Tensor:
    """Summed over the batch; the mean over the guided filters."""
    device = banks[0].activation.device
    rows = [i for i, example in enumerate(batch) if example.pair or example.control]
    if not rows:
        return torch.zeros((), device=device)
    pairs = torch.tensor([batch[row].pair or (0, 0) for row in rows], device=device)
    negator, adjective = pairs[:, :1], pairs[:, 1:]
    labels = torch.tensor([[batch[row].target[1]] for row in rows], device=device)
    role = torch.arange(filters, device=device) % 4
    rightwards = role < 2
    fires = (adjective > negator) & (labels == role % 2)  # (rows, filters)
    wanted_offset = (adjective - negator - 1) * torch.where(rightwards, 1.0, -1.0)

    losses = []
    for bank in banks:
        layout, trace = bank.conv.layout, bank.trace
        held = torch.where(rightwards, layout.static[-1], layout.static[0])
        reaching = held + torch.where(rightwards, 1, -1)
        position = torch.where(rightwards, negator, adjective) + layout.padding - held
        row, guided = torch.tensor(rows, device=device)[:, None], torch.arange(filters).to(device)
        pull = smooth_l1_loss(
            trace.offsets[row, guided, reaching, position], wanted_offset, reduction="none"
        )
        output = trace.output[..., :filters, :][..., rows, :, :]
        assert trace.lengths is not None
        outside = torch.arange(output.shape[-1], device=device) >= trace.lengths[row][..., None]
        strongest = output.masked_fill(outside, -torch.inf).max(-1).values
        at_pair = output.gather(-1, position[..., None].expand(*output.shape[:-1], 1)).squeeze(-1)
        shortfall = softplus(_MARGIN + torch.where(fires, -at_pair, strongest), _SHARPNESS)
        # The mean over any word tables: each has its own ReLU, so each must learn the role.
        losses.append(shortfall.reshape(-1, *fires.shape).mean(0) + pull * fires)
    return torch.stack(losses).mean((0, 2)).sum()
