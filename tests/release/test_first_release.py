"""What the first release promised. A case changes only with a step in CHANGELOG.md."""

import inspect
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner

import tfvis
from tfvis.charts import sampling_chart, save, shapes_chart
from tfvis.cli.main import tfvis as commands
from tfvis.nn import TransformableConv1d, TransformableMaxPool1d, transformable_conv1d
from tfvis.text.tokens import TOKENIZERS

RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_text("utf-8"))
TEXTS, MODELS = RELEASE["texts"], RELEASE["models"]
EVERY_RECIPE_KEY = """
description = "Every key."
[data]
dataset = "file"
[vectors]
source = "file"
file = "vectors.txt"
words = 10
width = 3
min_count = 1
second_table = "random"
[network]
architecture = "dcnn"
filters = [4, 4]
transformable = [2, 2]
reach = [2, 1]
predictor = "conv"
transformable_pooling = true
word_dropout = 0.1
dropout = 0.1
[training]
seed = 1
epochs = 1
batch_size = 50
optimizer = "adagrad"
learning_rate = 0.01
word_learning_rate = 0.01
schedule = "paper"
static_step = 0.01
pooling_static_step = 0.001
static_limit = 0.4
balance_classes = true
patience = 2
"""


def run(*arguments):
    result = CliRunner().invoke(commands, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("name", MODELS)
def test_the_six_models_give_the_same_answers(name):
    """They now read with the newest tokenizer, which changes only the text that holds HTML."""
    newest, released = tfvis.load(name), MODELS[name]
    model = replace(newest, tokenizer=TOKENIZERS[1])
    changed = [text for text in TEXTS if newest.trace(text).read_as != model.trace(text).read_as]
    assert changed == [text for text in TEXTS if "<br />" in text]
    assert list(model.labels) == released["labels"]
    columns = [f"p_{label}" for label in model.labels]
    for offsets, expected in released["probabilities"].items():
        table = model.predict(TEXTS, offsets=offsets)
        assert table["text"].tolist() == TEXTS
        assert table["label"].tolist() == [model.labels[i] for i in np.argmax(expected, 1)]
        np.testing.assert_allclose(table[columns], expected, atol=1e-4)
    assert [model.trace(text, offsets="all").tokens for text in TEXTS] == RELEASE["tokens"]


@pytest.mark.parametrize("name", MODELS)
def test_the_six_models_give_the_same_tables(name):
    model, released = tfvis.load(name), MODELS[name]
    trace = model.trace(TEXTS[0])
    taps, captures, shapes = trace.taps(), trace.captures(), model.shapes()
    assert len(taps) == released["taps"]
    assert {"layer", "filter", "tap", "kind"} <= set(taps)
    sums = {column: taps[column].abs().sum() for column in released["tap_sums"]}
    assert sums == pytest.approx(released["tap_sums"], rel=1e-3, abs=1e-3)
    found = captures[["filter", "first", "second", "pattern"]].to_numpy().tolist()
    assert sorted(found) == released["captures"]
    assert captures["activation"].is_monotonic_decreasing
    assert [trace.view().filter, trace.view().position] == released["view"]
    assert {"layer", "filter", "tap", "base", "initial", "offset", "location"} <= set(shapes)
    assert shapes["offset"].abs().sum() == pytest.approx(released["shape_sum"], abs=1e-3)


def test_the_charts(tmp_path):
    model = tfvis.load("sst2-tf-dcnn")
    trace = model.trace(TEXTS[0])
    views = trace.view(), trace.view(layer="conv2", filter=1, position=0)
    save(sampling_chart(*views), tmp_path / "five.pdf")
    save(chart=sampling_chart(views[0]), path=tmp_path / "five.png")
    save(
        shapes_chart(shapes=model.shapes().head(12), columns=2), tmp_path / "six.svg", caption="Hi"
    )
    assert (tmp_path / "five.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "five.png").read_bytes().startswith(b"\x89PNG")
    assert ">Hi<" in (tmp_path / "six.svg").read_text("utf-8")
    assert sampling_chart(views[0]).to_dict()["layer"]
    assert ">funny<" in trace._repr_svg_()


def test_bad_input_raises_our_error():
    with pytest.raises(tfvis.TfvisError):
        tfvis.load("no-such-model")
    with pytest.raises(tfvis.TfvisError):
        tfvis.load("sst2-dcnn").trace("")


@pytest.mark.parametrize("predictor", ["conv", "pointer"])
def test_the_convolution_layer(predictor):
    x, lengths = torch.randn(2, 3, 9), torch.tensor([9, 6])
    settings = {"padding": 4, "transformable": 2, "predictor": predictor, "reach": 2}
    conv = TransformableConv1d(in_channels=3, out_channels=4, kernel_size=5, **settings)
    trace = conv.trace(x, lengths)
    torch.testing.assert_close(conv(x, lengths=lengths), trace.output)
    assert (trace.output.shape, trace.offsets.shape) == ((2, 4, 13), (2, 4, 5, 13))
    by_hand = transformable_conv1d(
        x=x[:1], weight=conv.weight, offsets=trace.offsets[:1], bias=conv.bias, padding=4
    )
    torch.testing.assert_close(by_hand, trace.output[:1], atol=1e-5, rtol=0)
    defaults = inspect.signature(TransformableConv1d).parameters
    assert [defaults[name].default for name in settings] == [0, None, "conv", 3]


def test_the_pooling_layer():
    x = torch.rand(2, 3, 9)
    pool = TransformableMaxPool1d(channels=3, kernel_size=4, mu=0.1, transformable=True)
    torch.testing.assert_close(pool(x, lengths=None), torch.max_pool1d(x, 4, ceil_mode=True))
    trace = pool.trace(x, torch.tensor([9, 6]))
    assert (trace.output.shape, trace.offsets.shape) == ((2, 3, 3), (2, 3, 3, 4))


@pytest.mark.parametrize("name", RELEASE["flags"])
def test_every_command_keeps_its_flags(name):
    parameters = commands.commands[name].params
    flags = {flag for each in parameters for flag in each.opts + each.secondary_opts}
    assert flags >= set(RELEASE["flags"][name])


def test_the_commands_that_read_a_model(tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("id,text,label\n7,a wonderful film,positive\n8,a dull film,negative\n")
    assert run("inspect", "sst2-tf-dcnn", TEXTS[0]).startswith("negative")
    header = run("predict", "sst2-tf-dcnn", file).splitlines()[0]
    assert header.startswith("text,label,p_negative,p_positive,true_label,problem,id")
    assert "Accuracy: 100.0% on 2 texts" in run("evaluate", "sst2-tf-dcnn", file)
    assert run("card", "trec-tf-dcnn").startswith("## trec-tf-dcnn")
    run("figures", "sst2-tf-dcnn", "--out", tmp_path, "--format", "svg")
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["figure5.svg", "figure6.svg"]
    assert "| TF-DCNN |" in run("reproduce", "--report")


def test_training_from_a_recipe_with_every_key(tickets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path / "shelf"))
    Path("all.toml").write_text(EVERY_RECIPE_KEY)
    Path("vectors.txt").write_text("invoice 1 0 0\ncrash 0 1 0\nlove 0 0 1\n")
    run("train", tickets, "--recipe", "all.toml")
    run("atlas", "tickets", tickets, "--overwrite")
    assert tfvis.load("tickets").labels == ("billing", "bug", "praise")
    assert tfvis.load(tmp_path / "shelf/tickets").labels == ("billing", "bug", "praise")
    assert set(run("recipe").split()) >= set(RELEASE["recipes"])
    assert "[network]" in run("recipe", "file-mccnn")
