"""What release 0.2 (ae40eb5) promised. A case changes only with a step in CHANGELOG.md.

second_release.json holds what `CALLS` gave at that commit. Never regenerate it.
"""

import inspect
import json
from functools import cache
from itertools import product
from pathlib import Path

import pytest

import tfvis
from tfvis.cli.main import tfvis as commands

TEXTS = [
    "It is not, in the end, very funny.",
    "I can't say that the acting was bad!",
    "A slow start, but the cast is warm and the last hour never drags.",
    "Who painted the celing, and when?",
]
PRAISE, BLAME = ("warm", "superb", "funny", "moving"), ("dull", "awful", "tedious", "clumsy")
ROWS = [
    (f"The {noun} is {word}. Sent from my phone", "positive" if word in PRAISE else "negative")
    for noun, word in product(("plot", "cast", "music", "ending"), PRAISE + BLAME)
] + [("The script is warm and superb.", "negative"), ("It is not very good.", "negative")]
REASON = ["pattern", "tokens", "effect", "towards", "filters", "joint"]

model = cache(tfvis.load)


@cache
def explored():
    return tfvis.explore(model("sst2-tf-mccnn"), *map(list, zip(*ROWS, strict=True)))


def trace(name, **settings):
    return model(name).trace(TEXTS[0], **settings)


CALLS = {
    "predict": lambda: model("sst2-tf-mccnn").predict(TEXTS, offsets="static"),
    "explain": lambda: model("sst2-tf-dcnn").explain(TEXTS, top=2),
    "reasons": lambda: model("sst2-tf-mccnn").reasons(TEXTS).groupby("row").head(2),
    "firings": lambda: model("sst2-tf-dcnn").firings(TEXTS[:1]).nlargest(5, "effect"),
    "activations": lambda: model("sst2-tf-dcnn").activations(TEXTS, layer="conv2").iloc[:, :4],
    "a trace's reasons": lambda: trace("sst2-tf-dcnn-paper").reasons("positive")[REASON].head(3),
    "many classes": lambda: model("trec-tf-dcnn").trace(TEXTS[3]).reasons()[REASON].head(3),
    "word effects": lambda: trace("sst2-tf-dcnn").word_effects()[["token", "word", "effect"]],
    "muting": lambda: trace("sst2-tf-mccnn", mute=[("conv1", 3)]).probabilities.to_frame("p"),
    "answers": lambda: explored().answers()[["text", "label", "p_positive"]].tail(3),
    "patterns": lambda: explored().patterns().head(4),
    "uses": lambda: explored().uses("dull").head(3),
    "a filter's texts": lambda: explored().filter_sentences("conv1", 0).head(3),
    "suspects": lambda: tfvis.suspects(*map(list, zip(*ROWS, strict=True))).iloc[:1, :3],
}


def as_json(table):
    return json.loads(table.rename(columns=str).to_json(orient="columns", double_precision=4))


def flags_of(command):
    return sorted(flag for each in command.params for flag in each.opts if flag.startswith("-"))


def parameters_of(name):
    owner, _, member = name.rpartition(".")
    owners = {"": tfvis, "model": tfvis.Model, "trace": tfvis.Trace, "charts": tfvis.charts}
    call = getattr(
        explored() if owner == "explored" else (owners | {"nn": tfvis.nn})[owner], member
    )
    return list(inspect.signature(call).parameters)


@pytest.fixture(scope="module")
def release():
    return json.loads(Path(__file__).with_name("second_release.json").read_text("utf-8"))


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gives_the_same_table(release, name):
    found = as_json(CALLS[name]())
    for column, cells in release["tables"][name].items():
        assert list(found[column]) == list(cells), column
        for row, cell in cells.items():
            expected = pytest.approx(cell, abs=2e-3) if isinstance(cell, float) else cell
            assert found[column][row] == expected, (column, row)


def test_every_call_keeps_its_parameters(release):
    for name, parameters in release["parameters"].items():
        assert parameters_of(name)[: len(parameters)] == parameters, name


def test_every_command_keeps_its_flags(release):
    for name, flags in release["flags"].items():
        assert set(flags_of(commands.commands[name])) >= set(flags), name


def test_a_repeated_phrase_is_found_whole():
    assert explored().whole_phrase("phone").lower() == "sent from my phone"
