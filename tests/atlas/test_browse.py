import json
from dataclasses import replace

import pytest

from tfvis import load
from tfvis.corpus.atlas import build_atlas, dynamic_moves, filter_table, search


@pytest.fixture
def model(known_model):
    texts = ["it is not so very good", "not good", "it is good", "bad"]
    return replace(known_model, atlas=build_atlas(known_model, texts))


def found(model, query):
    return [index for _, index in search(model, model.atlas, query)]


def test_the_table_puts_the_greatest_effect_first(model):
    model.network.conv1.banks[0].static_offsets[0, 0] = -0.75
    rows = filter_table(model)[["filter", "matters", "reads", "moved", "span_change"]]
    assert rows.head(3).to_numpy().tolist() == [
        [0, True, "not … good", 0.25, 0.75],
        [1, True, "good", 0, 0],
        [2, False, "", 0, 0],
    ]


def test_how_often_a_dynamic_tap_moved_how_far(model):
    moves = dynamic_moves(model).query("filter == 0 and tap == 4")
    assert moves[["base", "offset", "share"]].to_numpy().tolist() == [[2, 0, 0.5], [2, 2, 0.5]]


@pytest.mark.parametrize(
    ("query", "filters"),
    [("NOT!", [0]), ("good", [0, 1]), ("not good", [0]), ("zzz", []), ("?", []), (" ", [])],
)
def test_search(model, query, filters):
    assert found(model, query) == filters


def test_a_search_is_tokenised():
    model = load("sst2-tf-mccnn")
    assert found(model, "don't") == found(model, "DON’T") == found(model, "n't") != []


def test_a_word_is_measured_against_its_own_taps_best(known_model):
    known_model.network.conv1.banks[0].weight[0, :, 3] *= 3  # "not" far outscores "good"
    model = replace(known_model, atlas=build_atlas(known_model, ["not so good"]))
    assert 0 in found(model, "good")


def test_an_atlas_of_the_second_version_opens(model, tmp_path):
    model.save(tmp_path / "old")
    atlas = model.atlas.model_dump(mode="json", exclude={"public", "captures"}) | {"version": 2}
    for entry in atlas["filters"]:
        entry |= {"loyalty": entry.pop("favoured_share"), "reach": 1.0, "strongest": []}
        for pattern in entry["typical"]:
            del pattern["skip"]
    (tmp_path / "old/atlas.json").write_text(json.dumps(atlas))
    opened = load(tmp_path / "old")
    assert opened.atlas.filters[0].favoured_share == 1
    assert filter_table(opened).equals(filter_table(model))
