"""Losses that teach a few conv1 filters to reach across the gap in generated text.

A guided filter holds a static tap on one word of a pair, and sends the dynamic tap beside it to
the other word. Even filters should fire when the sentence is negative, odd ones when it is
positive, and none on a control.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import smooth_l1_loss, softplus

from tfvis.networks.layer import BankPass
from tfvis.research.added_text.writer import Cue
from tfvis.research.training.corpus import GuidedExample

_MARGIN = 1.0
_SHARPNESS = 2.0
_SAY = 3.0  # in log-odds for each unit of activation


def guide_loss(banks: Sequence[BankPass], batch: Sequence[GuidedExample], filters: int) -> Tensor:
    """Every width learns negators: two filters reach right from one, the next two left to one.

    Summed over the batch; the mean over the guided filters.
    """
    rightwards = [number % 4 < 2 for number in range(filters)]
    return torch.stack([_bank_loss(bank, batch, "negator", rightwards) for bank in banks]).mean()


def cue_loss(
    banks: Sequence[BankPass], batch: Sequence[GuidedExample], cues: Sequence[Cue]
) -> Tensor:
    """Each width learns a cue of its own in two filters, so that no two filters share a job.

    They hold the cue and reach for the adjective, which stands before "but" and after the others.
    """
    losses = [
        _bank_loss(bank, batch, cue, rightwards=[cue != "but"] * 2)
        for bank, cue in zip(banks, cues, strict=False)
    ]
    return torch.stack(losses).mean()


def say_loss(banks: Sequence[BankPass], output: nn.Linear) -> Tensor:
    """Keeps each bank's two guided filters in the answer, where the tail term would mute them."""
    log_odds = output.weight[1] - output.weight[0]
    says = torch.stack([log_odds[bank.first_filter :][:2] for bank in banks])
    return (says - says.new_tensor([-_SAY, _SAY])).square().mean()


def _bank_loss(
    bank: BankPass, batch: Sequence[GuidedExample], cue: Cue, rightwards: Sequence[bool]
) -> Tensor:
    """For the bank's first filters, each of which reaches in its own direction."""
    layout, trace, device = bank.conv.layout, bank.trace, bank.activation.device
    rows = [i for i, e in enumerate(batch) if e.control or (e.pair and e.cue == cue)]
    if not rows:
        return torch.zeros((), device=device)
    pairs = torch.tensor([batch[row].pair or (0, 0) for row in rows], device=device)
    labels = torch.tensor([[batch[row].target[-1]] for row in rows], device=device)
    first, second = pairs[:, :1], pairs[:, 1:]
    row, guided = torch.tensor(rows).to(device)[:, None], torch.arange(len(rightwards)).to(device)
    fires = (second > first) & (labels == guided % 2)  # (rows, filters)

    right = torch.tensor(rightwards, device=device)
    direction = torch.where(right, 1, -1)
    held = torch.where(right, layout.static[-1], layout.static[0])
    position = torch.where(right, first, second) + layout.padding - held
    offset = trace.offsets[row, guided, held + direction, position]
    pull = smooth_l1_loss(offset, (second - first - 1.0) * direction, reduction="none")

    output = trace.output[..., : len(guided), :][..., rows, :, :]
    assert trace.lengths is not None
    outside = torch.arange(output.shape[-1], device=device) >= trace.lengths[row][..., None]
    strongest = output.masked_fill(outside, -torch.inf).max(-1).values
    at_pair = output.gather(-1, position[..., None].expand(*output.shape[:-1], 1)).squeeze(-1)
    shortfall = softplus(_MARGIN + torch.where(fires, -at_pair, strongest), _SHARPNESS)
    # The mean over any word tables: each has its own ReLU, so each must learn the role.
    shortfall = shortfall.reshape(-1, *fires.shape).mean(0)
    return (shortfall + pull.where(fires, 0)).mean(1).sum()
