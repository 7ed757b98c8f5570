import json
import re
from dataclasses import replace
from html import unescape

import pytest

from tfvis import load
from tfvis.library import DEFAULT_MODEL


def cards(app):
    """By filter, in the page's order: the words on its card."""
    found = re.findall(r'<button value="(\d+)".*?class="words"[^>]*>(.*?)</button>', app.words())
    return {
        int(n): list(map(unescape, re.findall(r">([^<>]+)</span", words))) for n, words in found
    }


@pytest.mark.parametrize(
    ("name", "layer"),
    [(DEFAULT_MODEL, "conv1"), ("sst2-tf-dcnn", "conv1"), ("sst2-tf-dcnn", "conv2")],
)
def test_every_filter_has_a_card_and_every_card_has_words(open_link, name, layer):
    shown = cards(open_link("shapes", model=name, layer=layer))
    assert sorted(shown) == list(range(load(name).network.convs[layer].filters))
    assert [index for index, words in shown.items() if not words] == []


def test_a_search_narrows_the_cards(open_link):
    everything, found = (cards(open_link("shapes", word=word)) for word in ("", "don't"))
    assert set() < set(found) < set(everything)
    assert "No filter in conv1 responds" in open_link("shapes", word="zzzz").words()


def test_the_filter_that_moved_furthest_can_come_first(open_link):
    shapes = load(DEFAULT_MODEL).shapes()
    furthest = shapes["offset"].abs().groupby(shapes["filter"]).mean().idxmax()
    app = open_link("shapes?order=moved")
    assert next(iter(cards(app))) == furthest
    assert app.subheader[0].value == f"conv1, filter {furthest}"


@pytest.mark.parametrize(
    ("name", "layer"), [("sst2-tf-mccnn-paper", "conv1"), ("sst2-tf-dcnn-paper", "conv2")]
)
def test_the_static_taps_that_are_drawn_are_the_chosen_filters(open_link, name, layer):
    app = open_link("shapes?shapes=figure6&filter=3", model=name, layer=layer)  # an older link
    taps = load(name).shapes().query("layer == @layer and filter == 3")
    drawn = next(part for part in app.chart_data(0).values() if "offset" in part)
    assert drawn["offset"].tolist() == pytest.approx(taps["offset"].tolist())
    assert not app.warning
    assert {"figure6.svg", "atlas.csv"} < set(app.downloads())


def test_a_plain_twin_has_cards_but_no_figure_6(open_link):
    app = open_link("shapes", model="sst2-mccnn")
    assert cards(app)
    assert app.downloads() == ["atlas.csv"]


@pytest.mark.parametrize("has_first_atlas", [False, True])
def test_a_model_with_no_atlas_or_the_first_kind_says_how_to_renew_it(
    open_link, known_model, tmp_path, monkeypatch, has_first_atlas
):
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    replace(known_model, name="mine").save(tmp_path / "mine")
    if has_first_atlas:
        pattern = {"words": "<b>good</b>", "example": "good", "activation": 1, "count": 1}
        entry = {"layer": "conv1", "fires": 0.5, "favours": "positive", "reach": 0, "offsets": {}}
        entry |= {"words": {}, "strongest": [pattern], "typical": [pattern]}
        atlas = {"texts": 2, "filters": [entry | {"filter": index} for index in range(6)]}
        (tmp_path / "mine/atlas.json").write_text(json.dumps(atlas))
    app = open_link("shapes", model="mine")
    assert "`tfvis atlas FOLDER [FILE]` renews it" in app.words()
    assert list(cards(app).values()) == [["<b>good</b>"] * has_first_atlas] * 6
