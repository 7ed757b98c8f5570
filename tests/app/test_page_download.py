"""Exporting a live page loses nothing and leaks nothing."""

import json
import re
import zlib
from base64 import b64decode
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tfvis import TfvisError, load
from tfvis.cli.main import tfvis
from tfvis.networks.checkpoint.atlas_file import Atlas, AtlasEntry, Pattern
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.text.vocabulary import Vocabulary
from tfvis.web import live_page
from tfvis.web.own_words import without_own_words

OWN, RARE, FILE = "zorbomatic", "quillfeather", "acme-complaints"
IGNORED = ["the film is", f"it is {OWN}", "so good, Bad Przybylak", "Przybylak", "it is 5558675309"]


def everything_in(html):
    """The page's text, and each of its blocks unpacked."""
    packed = re.findall(r'<script type="application/zlib" id="(\w+)">(.*?)</script>', html)
    blocks = {name: zlib.decompress(b64decode(block)) for name, block in packed}
    return b"\n".join([html.encode(), *blocks.values()]).lower(), json.loads(blocks["contents"])


@pytest.fixture
def mine(random_model, tmp_path, monkeypatch):
    """Saved under its file's name, with an own word in the middle of its vocabulary."""
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path))
    model = random_model("mccnn", labels=("bug", "praise"))
    model.network.conv1.banks[0].bias.fill_(9)  # so that every pattern fires
    words = list(model.vocabulary.words)
    words[words.index("very")] = OWN
    patterns = [
        Pattern(words=each, example=each, activation=1, count=1)
        for each in (f"not {OWN.title()}", f"bad {RARE}", "so good")
    ]
    entries = [
        AtlasEntry(
            layer="conv1",
            filter=index,
            fires=1,
            favours="bug",
            reach=0,
            offsets={},
            words={0: [(OWN, 2), (RARE, 1), ("good", 1)]},
            strongest=patterns,
            typical=patterns,
        )
        for index in range(6)
    ]
    model = replace(
        model,
        tokenizer=model.tokenizer.ignoring(IGNORED),
        vocabulary=Vocabulary(words),
        own_words=frozenset([OWN]),
        recipe={"data": {"dataset": "file", "file": "0" * 12}, "started_from": f"{FILE}-old"},
        metrics={
            "test_accuracy": 91.5,
            "test_without_own_words": 88.0,
            "texts": {"train": 800, "test": 200},
        },
        atlas=Atlas(version=2, texts=800, filters=entries),
    )
    save_checkpoint(model, tmp_path / FILE)
    return load(tmp_path / FILE)


def export(out, *flags):
    return CliRunner().invoke(tfvis, ["page", FILE, "--out", str(out), *flags])


def test_a_page_leaves_out_what_came_from_the_file(mine, tmp_path):
    out = tmp_path / "new folder/page.html"
    said = export(out, "--text", "Not bad").stderr
    assert "leaves out the 1 word that came from your file" in said
    assert "200 held-out rows, accuracy is 88.0% without them, and 91.5% with" in said
    content, contents = everything_in(out.read_text("utf-8"))
    for secret in (OWN, RARE, FILE, "5558675309", "przybylak"):
        assert secret.encode() not in content
    assert (contents["text"], contents["leftOut"]) == ("Not bad", 1)
    assert contents["shared"]["ignore"] == ["the film is", "it is ▒", "so good, ▒ ▒"]
    assert contents["atlas"]["cards"][0]["patterns"] == [["so good", "so good"]]

    assert "Anyone who has the file" in export(out, "--own-words", "--overwrite").stderr
    content, contents = everything_in(out.read_text("utf-8"))
    assert all(word.encode() in content for word in (OWN, RARE, FILE))
    assert contents["leftOut"] == 0


def test_they_are_read_as_unknown_and_other_words_as_before(mine):
    stripped = without_own_words(mine).predict([f"it is not {OWN} good", "not so bad ."])
    expected = mine.predict(["it is not zzz good", "not so bad ."])
    assert stripped["p_bug"].tolist() == pytest.approx(expected["p_bug"].tolist())


def test_an_atlas_from_a_users_file_is_not_quoted_for_any_model(mine):
    shipped_copy = replace(mine, name="copy", own_words=frozenset(), recipe={})
    assert RARE.encode() not in everything_in(live_page(shipped_copy))[0]


def test_a_twin_brings_no_words_of_its_own(mine):
    words = Vocabulary([RARE, *mine.vocabulary.words[3:]])
    twin = replace(mine, vocabulary=words, own_words=frozenset([OWN, RARE]))
    content, contents = everything_in(live_page(mine, twin))
    assert (OWN.encode() in content, RARE.encode() in content) == (False, False)
    assert [each["lacks"] for each in contents["networks"]] == [[], ["the"]]


def test_no_file_is_replaced_unasked_and_never_the_models_own(mine, tmp_path):
    out, config = tmp_path / "page.html", tmp_path / FILE / "config.json"
    out.write_text("mine")
    before = config.read_bytes()
    for result, problem in ((export(out), "exists"), (export(config, "--overwrite"), "own folder")):
        assert isinstance(result.exception, TfvisError)
        assert problem in str(result.exception)
    assert (out.read_text(), config.read_bytes()) == ("mine", before)


def test_the_app_offers_the_own_words_unticked(open_link, mine):
    def menu(**settings):
        app = open_link(**settings)
        assert not app.get("download_button")
        app.session_state["save_page"] = True
        return app.run()

    app = menu(model=FILE, text=f"my {OWN} broke")
    assert "leaves out the 1 word" in app.words()
    assert "opens on an example" in app.words()
    (box,) = (each for each in app.checkbox if each.label == "Include the words from my file")
    box.check()
    app.session_state["save_page"] = True
    assert "Anyone who has the file" in app.run().words()
    assert "your file" not in menu(model="sst2-tf-mccnn").words()
    assert "Any MCCNN can be exported" in menu(model="sst2-tf-dcnn").words()
