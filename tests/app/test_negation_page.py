from dataclasses import replace

import pytest

import tfvis
from tfvis.corpus.atlas import build_atlas, gapped_phrases
from tfvis.folders import DEFAULT_MODEL
from tfvis.negation import PRESETS


def rows(app):
    """The stacked figure's words, and which of them are picked."""
    return app.chart_data(0)["words"].groupby("row")


@pytest.mark.parametrize("model", [DEFAULT_MODEL, "sst2-tf-dcnn"])
def test_each_preset_shows_its_own_two_words_and_says_whether_the_model_fails(open_link, model):
    for preset in PRESETS:
        app = open_link("negation", model=model, preset=preset.name)
        assert len(rows(app)) == len(preset.fillers) + 1
        for _, row in rows(app):
            assert row["word"][row["picked"]].tolist() == [preset.first, preset.second]
        texts = [" ".join(row["word"]) for _, row in rows(app)]
        fails = (tfvis.load(model).predict(texts)["label"] != preset.leans).any()
        assert ("The model fails" in app.words()) == fails


def test_the_twin_stands_beside_the_model(open_link):
    app = open_link("negation", model="sst2-tf-dcnn")
    assert set(app.chart_data(1)["joint"]["model"]) == {"sst2-tf-dcnn", "sst2-dcnn"}
    assert "no plain twin" in open_link("negation", model="trec-tf-dcnn").words()


def test_no_right_answer_is_claimed_for_a_users_own_fillers(open_link):
    app = open_link("negation", fillers="only")
    assert "should" not in app.words()
    app.pills("preset of the paper").set_value("more … than").run()
    assert app.query_params == {"preset": "more … than"}


def test_a_phrase_from_the_atlas_opens_and_leads_to_the_sentence_page(
    open_link, tmp_path, monkeypatch
):
    model = tfvis.load(DEFAULT_MODEL)
    texts = [f"The {thing} was not, in truth, boring." for thing in ("play", "trip", "book") * 3]
    model = replace(model, atlas=build_atlas(model, texts, public=True))
    model.save(tmp_path / "mine")
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    phrase = gapped_phrases(model).iloc[0]
    app = open_link("negation", model="mine").pills("phrase").set_value(phrase["pattern"]).run()
    assert app.pills("preset of ours").value is None
    app.press("Change this sentence on the Sentence page")
    assert app.text_input("text").value == phrase["text"]
    assert app.query_params["words"] == f"{phrase['first']},{phrase['second']}"
    assert app.toggle("apart").value
