"""Without --own-words, a page holds no word, pattern or phrase that came from a user's rows."""

import json
import re
import zlib
from base64 import b64decode
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tfvis import TfvisError, load
from tfvis.cli.main import tfvis
from tfvis.corpus.atlas import build_atlas
from tfvis.text.vocabulary import Vocabulary
from tfvis.web import live_page, tour_page, what_a_page_holds

OWN, RARE, FILE = "zorbomatic", "quillfeather", "acme-complaints"
# Every word of the first is in the public vocabulary, as common names are.
PHRASES = ["bad but so the film", f"sent by {RARE}"]


def everything_in(html):
    """The page's text with each of its blocks unpacked, and its contents."""
    packed = re.findall(r'<script type="application/zlib" id="(\w+)">(.*?)</script>', html)
    blocks = {name: zlib.decompress(b64decode(block)) for name, block in packed}
    whole = b"\n".join([html.encode(), *blocks.values()]).decode("latin-1").lower()
    return whole, json.loads(blocks["contents"])


@pytest.fixture
def mine(random_model, tmp_path, monkeypatch):
    """Saved under its file's name, with an own word in the middle of its vocabulary."""
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    model = random_model("mccnn", labels=("bug", "praise"))
    model.network.conv1.banks[0].bias.fill_(9)  # so that every pattern fires
    model = replace(
        model,
        tokenizer=model.tokenizer.ignoring(PHRASES),
        vocabulary=Vocabulary(OWN if word == "very" else word for word in model.vocabulary.words),
        own_words=frozenset([OWN]),
        recipe={"data": {"dataset": "file", "file": "0" * 12}, "started_from": f"{FILE}-old"},
        metrics={
            "test_accuracy": 91.5,
            "test_without_own_words": 88.0,
            "texts": {"train": 800, "test": 200},
        },
    )
    atlas = build_atlas(model, [f"not {OWN} good", "so good", "it is bad"] * 5)
    replace(model, atlas=atlas).save(tmp_path / FILE)
    return load(tmp_path / FILE)


def export(out, *flags):
    return CliRunner().invoke(tfvis, ["page", FILE, "--out", str(out), *flags])


def test_a_page_and_the_tour_lack_what_came_from_the_rows_and_say_so(mine, tmp_path):
    out = tmp_path / "new folder/page.html"
    said = export(out, "--text", "Not bad").stderr
    lacking = "1 learned word, 2 ignored phrases and the filters' words and patterns"
    assert lacking in said
    assert "88.0% without those words, and 91.5% with (200 rows)" in said
    for html in (out.read_text("utf-8"), tour_page(mine)):
        whole, contents = everything_in(html)
        assert [secret for secret in (OWN, RARE, FILE, *PHRASES) if secret in whole] == []
        assert (contents["cards"], contents["shared"]["tokenizer"]["phrases"]) == ([], [])
        assert not any(each.get("isFound") for each in contents["presets"])
        assert lacking in contents["leftOut"]

    assert "Anyone who has the file" in export(out, "--own-words", "--overwrite").stderr
    whole, contents = everything_in(out.read_text("utf-8"))
    assert all(secret in whole for secret in (OWN, FILE, *PHRASES))
    assert (len(contents["cards"]), contents["leftOut"]) == (6, "")


def test_the_page_reads_them_as_unknown_and_other_words_as_before(mine, open_page):
    live = open_page(mine)
    found = live.explain([f"it is not {OWN} good", "not so bad ."])
    expected = mine.predict(["it is not zzz good", "not so bad ."])["p_bug"].tolist()
    assert [each["probabilities"]["bug"] for each in found] == pytest.approx(expected, abs=1e-3)
    assert "This page lacks" in live.text("#reading-notes")


def test_a_shipped_models_atlas_is_not_quoted_once_it_is_a_users():
    model = load("sst2-tf-mccnn")
    assert what_a_page_holds(model) == ""
    model = replace(model, atlas=build_atlas(model, ["sarah miller is terrible"] * 5))
    assert "the filters' words and patterns" in what_a_page_holds(model)
    assert everything_in(tour_page(model))[1]["cards"] == []


def test_an_older_checkpoint_that_records_no_own_words_loses_them_too(mine, tmp_path):
    atlas = mine.atlas.model_copy(update={"version": 2})
    replace(mine, own_words=frozenset(), atlas=atlas).save(tmp_path / "old")
    config = tmp_path / "old/config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format_version": 2}))
    whole, contents = everything_in(live_page(load(tmp_path / "old")))
    assert ([each for each in (OWN, *PHRASES) if each in whole], contents["cards"]) == ([], [])


def test_a_twin_brings_no_words_of_its_own(mine):
    words = Vocabulary([RARE, *mine.vocabulary.words[3:]])
    twin = replace(mine, vocabulary=words, own_words=frozenset([OWN, RARE]))
    whole, contents = everything_in(live_page(mine, twin))
    assert (OWN in whole, RARE in whole) == (False, False)
    assert [each["lacks"] for each in contents["networks"]] == [[], ["the"]]


def test_every_page_carries_the_credits(known_model):
    for html in (live_page(known_model), tour_page(known_model)):
        for source in ("wordfreq", "SUBTLEX", "Brysbaert", "OpenSubtitles", "all-mpnet-base-v2"):
            assert source in html


def test_no_file_is_replaced_unasked_and_never_the_models_own(mine, tmp_path):
    out, config = tmp_path / "page.html", tmp_path / FILE / "config.json"
    out.write_text("mine")
    before = config.read_bytes()
    for result, problem in ((export(out), "exists"), (export(config, "--overwrite"), "own folder")):
        assert isinstance(result.exception, TfvisError)
        assert problem in str(result.exception)
    assert (out.read_text(), config.read_bytes()) == ("mine", before)
