"""The finders, on a model with set weights whose answers are known."""

import pandas as pd
import pytest

from tfvis import Model, TfvisError
from tfvis.atlas.browse import overview, search
from tfvis.atlas.build import build_atlas
from tfvis.atlas.static_shapes import dilation_verdict, layer_summary
from tfvis.explain.effects import rank_filters
from tfvis.explain.reading import Reading
from tfvis.explain.views.filter_view import explain, filter_view
from tfvis.negation.frames import compare_curves, fill, find_carrier, gap_curves
from tfvis.scoring.reliance import offset_dependence, relied_patterns
from tfvis.scoring.scored import evaluate, guess_mapping, score
from tfvis.tables.columns import find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts


@pytest.mark.parametrize(
    ("text", "offsets", "found"),
    [
        ("it is not so good", "all", [[0, 2, 4, "not … good"]]),
        ("Not so very , so GOOD .", "all", [[0, 0, 5, "Not … GOOD"]]),
        ("it is not good", "all", []),  # no tap moved
        ("not so so so so so good", "all", []),  # out of reach
        ("it is so very good", "all", []),
        ("it is not so good", "static", []),
    ],
)
def test_captures(known_model, text, offsets, found):
    captures = Model(known_model).trace(text, offsets).captures()
    assert captures[["filter", "first", "second", "pattern"]].to_numpy().tolist() == found


def test_a_tap_with_under_a_fifth_of_the_score_makes_no_capture(known_model):
    known_model.network.conv1.banks[0].weight[0, :, 3] *= 4.1
    assert Model(known_model).trace("not so good").captures().empty


def test_the_plain_words_and_the_ranking(known_model):
    reading = Reading(known_model, "it is not so good")
    line = explain(reading, filter_view(reading, index=0))
    assert line == "Filter 0 read “not … good”, and pushes towards negative."
    assert "silent" in explain(reading, filter_view(reading, index=5))
    effects = rank_filters(reading, "conv1", by_effect=True)["effect"].tolist()
    assert effects[:3] == pytest.approx([5, -2, 0], abs=1e-3)


def test_the_carrier_of_a_frame_is_measured(known_model):
    def carrier(frame):
        variants = fill(frame, ["so very", "so"], known_model.tokenizer)
        return find_carrier([Reading(known_model, v.text) for v in variants], variants)

    assert carrier("it is not ___ good") == (0, [False, True, True])
    assert carrier("it is not ___ bad") == (None, [False] * 3)
    with pytest.raises(TfvisError, match="one blank"):
        carrier("it is not good")


def test_the_curves_of_a_frame(known_model):
    variants = fill("not ___ good", ["so", "so very"], known_model.tokenizer)
    label, curves = gap_curves(known_model, known_model, variants)
    assert label == "negative"
    assert curves.groupby("series")["kept"].sum().to_dict() == {
        "model": 3,
        "dynamic offsets off": 1,
        "plain twin": 3,
        "control": 0,
    }
    assert "twin does as well" in compare_curves(label, curves)


def test_the_atlas(known_model):
    atlas = build_atlas(known_model, ["it is not so very good", "not good", "it is good", "bad"])
    entry = atlas.filters[0]
    assert (entry.fires, entry.favours, entry.offsets[4]) == (0.5, "negative", {0.0: 1, 2.0: 1})
    # "not good" is a whole text, so it is not kept.
    assert [(p.words, p.example) for p in entry.strongest] == [("not … good", "not _ _ good")]
    assert overview(known_model, atlas)["dead"].tolist() == [False, False, True, True, True, True]
    assert search(known_model, atlas, "NOT")["filter"].tolist() == [0]
    assert search(known_model, atlas, "zzz").empty


def test_a_file(known_model):
    content = b"id,text,label\na,it is not so good,0\nb,,1\nc,it is good,1\nd,zzz is good,0\n"
    table = read_table(content, "mine.csv")
    scored = score(known_model, OwnTexts.of(table, find_columns(table)))
    assert scored.table["label"].tolist() == ["negative", "", "positive", "positive"]
    assert scored.unknown_share == 1 / 11
    result = evaluate(scored, guess_mapping(["0", "1"], known_model.labels))
    assert result.mistakes().index.tolist() == [3]
    assert result.by_group()["accuracy"].tolist() == [0.5, 1, 1, 0.5]
    patterns = relied_patterns(known_model, scored)[
        ["label", "pattern", "gapped", "filters", "rows"]
    ]
    assert patterns.to_numpy().tolist() == [
        ["negative", "not … good", True, [0], [0]],
        ["positive", "good", False, [1], [2, 3]],
    ]
    assert offset_dependence(known_model, scored)["probability_lost"].idxmax() == 0


@pytest.mark.parametrize(
    ("found", "mapping"),
    [
        (["neg", "pos"], {"neg": "negative", "pos": "positive"}),
        (["1 star", "3 stars", "5 stars"], {"1 star": "negative", "5 stars": "positive"}),
        (["billing", "bug"], {}),
        (["1", "2"], {}),
    ],
)
def test_labels_are_mapped_only_where_it_is_plain(found, mapping):
    assert guess_mapping(found, ("negative", "positive")) == mapping


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.4, 0.1, "Here they do"), (0.1, 0.4, "conv2's span grew more"), (0.2, 0.2, "told apart")],
)
def test_the_dilation_verdict_follows_the_shapes(low, high, verdict):
    rows = [
        (layer, index, base, base * (spread + index / 100))
        for layer, spread in (("conv1", low), ("conv2", high))
        for index in range(5)
        for base in (-1, 0, 1)
    ]
    shapes = pd.DataFrame(rows, columns=["layer", "filter", "base", "offset"])
    assert verdict in dilation_verdict(layer_summary(shapes.eval("location = base + offset")))
