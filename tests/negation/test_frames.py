"""Frames, on a model with set weights whose answers are known."""

import pytest

from tfvis import TfvisError
from tfvis.negation.frames import compare_curves, fill, find_carrier, gap_curves
from tfvis.negation.twin import twin_verdict


def carrier_of(model, frame, fillers):
    filled = fill(frame, fillers.split("|"), model.tokenizer)
    return find_carrier([model.trace(sentence.text) for sentence in filled], filled)


@pytest.mark.parametrize(
    ("frame", "fillers", "line"),
    [
        ("it is not ___ good", "so very|so", "from “not” to “good” across 2 of the 2"),
        ("not ___ good", "so|so so so so so|so so so so so so", "across 1 of the 3"),
        # The words need not be the blank's neighbours.
        ("it is not ___ the good film", "so|very", "Filter 0 reaches from “not” to “good”"),
        ("it is not so ___ good", "so|very", "Filter 0 reaches from “not” to “good”"),
        ("it is not ___ bad", "so", "No filter reaches across"),
        ("not so good ___ film", "so", "No filter reaches across"),
        ("it is not ___ good", "", "Add a filler"),
    ],
)
def test_the_carrier_is_measured(known_model, frame, fillers, line):
    assert line in carrier_of(known_model, frame, fillers).line


def test_the_control_leaves_out_the_word_that_is_carried(known_model):
    assert carrier_of(known_model, "it is not so ___ good", "so").first == 2


def test_a_frame_needs_one_blank(known_model):
    with pytest.raises(TfvisError, match="one blank"):
        fill("it is not good", [], known_model.tokenizer)


def test_the_curves_of_a_frame(known_model):
    filled = fill("not ___ good", ["so", "so very"], known_model.tokenizer)
    label, curves = gap_curves(known_model, known_model, filled, left_out=0)
    kept = curves.groupby("series")["kept"].sum().to_dict()
    assert kept == {"model": 3, "dynamic offsets off": 1, "plain twin": 3, "control": 0}
    assert compare_curves(label, curves) == (
        "The model says negative for 3 of 3; with dynamic offsets off, for 1. "
        "Its plain twin does as well: 3."
    )


@pytest.mark.parametrize(
    ("twin", "verdict"), [(0.88, "worse"), (0.89, "as well"), (0.91, "as well"), (0.92, "better")]
)
def test_the_twins_verdict(twin, verdict):
    assert twin_verdict(0.9, twin) == f"Its plain twin does {verdict}"
