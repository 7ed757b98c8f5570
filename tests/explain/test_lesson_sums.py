"""The tour's numbers add up."""

import re

import pytest

from tfvis.explain.views import lesson
from tfvis.explain.views.filter_view import filter_view


def test_scores_and_bias_make_the_sum_that_is_spelled(any_model, texts):
    trace = lesson.dragged(any_model.trace(texts[4]), 0, tap=1, shift=0.7)
    for position in lesson.window_positions(trace, 0, wide=True):
        view = filter_view(trace, index=0, position=position)
        *terms, total = map(float, re.findall(r"[-+]?\d+\.\d\d", lesson.spell_sum(view)))
        assert sum(terms) == pytest.approx(total, abs=0.04)
        assert max(total, 0) == pytest.approx(view.activation, abs=0.006)


def test_the_last_step_is_the_networks_own_sum(known_model):
    known_model.network.output.bias[0] = 0.25
    table = lesson.firing_table(known_model.trace("it is not so good"))
    assert table["words"].tolist() == ["not … good", "good", ""]
    assert table["weight"][:2].tolist() == pytest.approx([5, -2])
    assert table["effect"].tolist() == pytest.approx([5, -2, 0.25], abs=0.01)
