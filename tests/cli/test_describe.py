"""tfvis inspect and tfvis figures"""

import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tfvis import TfvisError
from tfvis.cli.figures import figures
from tfvis.explain import printout
from tfvis.text.tokens import Token


def printed(trace):
    return printout(trace, trace.view())


def test_inspect_lists_a_true_capture_with_its_test(known_model):
    text = printed(known_model.trace("it is not so good"))
    assert "Skip captures: not … good" in text
    assert "act together, by 5.0 towards negative" in text
    assert "Skip captures: none" in printed(known_model.trace("it is not so good", "none"))


def test_inspect_shows_the_band_and_figures_that_add_up(random_model, texts):
    model = random_model("mccnn", labels=("negative", "neutral", "positive"), band=1.5)
    for text in map(printed, map(model.trace, texts)):
        *parts, total = map(float, re.findall(r"^ +([+-]\d+\.\d\d)  ", text, re.MULTILINE))
        assert sum(parts) == pytest.approx(total, abs=1e-9)
        assert "neutral band runs from -1.50 to +1.50" in text


def test_inspect_says_what_it_corrected_and_what_it_does_not_know(known_model):
    trace = known_model.trace("goood zzz qqq")
    first, *others = trace.typed.located
    typed = replace(trace.typed, located=[Token(*first[:3], "good"), *others])
    text = printed(replace(trace, typed=typed))
    assert "goood read as good" in text
    assert "does not know most of these words" in text


def test_figures_refuses_an_existing_file_before_it_writes_any(tmp_path):
    arguments = ["sst2-tf-mccnn", "--out", str(tmp_path), "--format", "svg", "--text", "Good"]
    (tmp_path / "figure6.svg").write_text("mine")
    assert isinstance(CliRunner().invoke(figures, arguments).exception, TfvisError)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert CliRunner().invoke(figures, [*arguments, "--overwrite"]).exit_code == 0
    assert [path.read_text()[:4] for path in tmp_path.iterdir()] == ["<svg"] * 2
