import pandas as pd
import pytest

from tfvis.corpus.atlas.browse import overview, search, tap_places
from tfvis.corpus.atlas.build import build_atlas
from tfvis.corpus.atlas.static_shapes import dilation_verdict, layer_summary


@pytest.fixture
def atlas(known_model):
    return build_atlas(known_model, ["it is not so very good", "not good", "it is good", "bad"])


def test_the_overview_puts_the_greatest_effect_first(known_model, atlas):
    rows = overview(known_model, atlas)[["filter", "matters", "favours", "patterns"]]
    assert rows.head(3).to_numpy().tolist() == [
        [0, True, "negative", "not … good"],
        [1, True, "positive", "good"],
        [2, False, "", ""],
    ]


def test_a_shape_has_each_place_where_a_tap_reads(known_model, atlas):
    known_model.network.conv1.banks[0].static_offsets[0, 0] = 0.25
    places = tap_places(known_model, atlas).query("filter == 0 and tap in (1, 4)")
    assert places[["kind", "base", "location", "share"]].to_numpy().tolist() == [
        ["static", -1, -0.75, 1],
        ["dynamic", 2, 2, 0.5],
        ["dynamic", 2, 4, 0.5],
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [("NOT!", [0]), ("good", [0, 1]), ("not good", [0]), ("zzz", []), ("?", [])],
)
def test_search(known_model, atlas, query, found):
    assert search(known_model, atlas, query)["filter"].tolist() == found


def test_a_word_is_measured_against_its_own_taps_best(known_model):
    known_model.network.conv1.banks[0].weight[0, :, 3] *= 3  # "not" far outscores "good"
    atlas = build_atlas(known_model, ["it is not so good"])
    assert 0 in search(known_model, atlas, "good")["filter"].tolist()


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
