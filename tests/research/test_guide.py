"""The guiding losses, on passes made by hand."""

import math

import pytest
import torch

from tfvis.networks.layer import BankPass
from tfvis.nn.convolution import ConvTrace, TransformableConv1d
from tfvis.research.training.corpus import GuidedExample as Example
from tfvis.research.training.guide import cue_loss, guide_loss

TOKENS = "it is not at all good".split()
NOT, GOOD = 2, 5
DENIED = Example(TOKENS, (1.0, 0.0), pair=(NOT, GOOD))
CONTROL = Example(TOKENS, (0.0, 1.0), control=True)
POSITIONS = len(TOKENS) + 4


def silent_bank():
    """Four filters of width 5. Tap k at position p stands on token p + k - 4."""
    conv = TransformableConv1d(1, 4, 5, padding=4)
    output, offsets = torch.full((1, 4, POSITIONS), -50.0), torch.zeros(1, 4, 5, POSITIONS)
    trace = ConvTrace(
        torch.zeros(1, 1, len(TOKENS)), offsets, output, torch.tensor([POSITIONS]), None
    )
    return BankPass(conv, 0, trace, output.relu())


def reach(bank, filter, held_tap, held_token, moving_tap, other_token):
    position = held_token - held_tap + 4
    bank.trace.output[0, filter, position] = 50
    bank.trace.offsets[0, filter, moving_tap, position] = other_token - (position + moving_tap - 4)


def obedient_bank():
    bank = silent_bank()
    reach(bank, 0, held_tap=3, held_token=NOT, moving_tap=4, other_token=GOOD)
    reach(bank, 2, held_tap=1, held_token=GOOD, moving_tap=0, other_token=NOT)
    return bank


def test_filters_that_do_as_they_are_taught_cost_nothing():
    assert guide_loss([obedient_bank()], [DENIED], filters=4) == pytest.approx(0, abs=1e-6)
    assert guide_loss([silent_bank()], [CONTROL], filters=4) == pytest.approx(0, abs=1e-6)


def test_a_tap_that_stays_home_pays_for_the_gap():
    bank = obedient_bank()
    bank.trace.offsets.zero_()
    # Two of the four filters are 2 short, and smooth L1 of 2 is 1.5.
    assert guide_loss([bank], [DENIED], filters=4) == pytest.approx(2 * 1.5 / 4)


def test_firing_at_the_wrong_time_and_not_firing_both_cost():
    missed_by_51_in_two_filters = 2 * 51 / 4
    assert guide_loss([obedient_bank()], [CONTROL], 4) == pytest.approx(missed_by_51_in_two_filters)
    bank = obedient_bank()
    bank.trace.output.fill_(-50)
    assert guide_loss([bank], [DENIED], 4) == pytest.approx(missed_by_51_in_two_filters)


def test_the_margin():
    bank = silent_bank()
    bank.trace.output.fill_(-1)
    assert guide_loss([bank], [CONTROL], filters=4) == pytest.approx(math.log(2) / 2)


def test_ordinary_text_and_padding_are_not_guided():
    assert guide_loss([obedient_bank()], [Example(TOKENS, (0.0, 1.0))], filters=4) == 0
    bank = silent_bank()
    bank.trace.output[..., -1] = 50
    bank.trace.lengths.sub_(1)
    assert guide_loss([bank], [CONTROL], filters=4) == pytest.approx(0, abs=1e-6)


def test_each_width_learns_only_its_own_cue():
    conceded = Example("it is good at times but".split(), (1.0, 0.0), pair=(2, 5), cue="but")
    leftwards = silent_bank()
    reach(leftwards, 0, held_tap=1, held_token=5, moving_tap=0, other_token=2)
    cues = ["negator", "but"]
    assert cue_loss([silent_bank(), leftwards], [conceded], cues) == pytest.approx(0, abs=1e-6)
    assert cue_loss([obedient_bank(), silent_bank()], [DENIED], cues) == pytest.approx(0, abs=1e-6)
    assert cue_loss([leftwards, silent_bank()], [conceded], cues) > 10
