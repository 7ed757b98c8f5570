"""Training as its users meet it: in Python, interrupted, in the background."""

import random
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch

import tfvis
from tfvis.cards import card
from tfvis.tables import Rows
from tfvis.training import STATE_FILE, RunSlot, training_into
from tfvis.training.recipe import RECIPES
from tfvis.training.updater import Updater

THINGS = ["kettle", "toaster", "blender", "phone", "cable", "zorbomatic"]
BAD = [f"The {a} is {b}." for a in THINGS for b in ("awful", "useless", "terrible", "poor")]
GOOD = [f"The {a} is {b}." for a in THINGS for b in ("great", "superb", "excellent", "lovely")]
TEXTS, LABELS = BAD + GOOD, ["no"] * len(BAD) + ["yes"] * len(GOOD)


@pytest.fixture
def tiny(tmp_path):
    """Choices that make a run cost almost nothing."""
    (tmp_path / "vectors.txt").write_text("awful 1 0 0\ngreat 0 1 0\nthe 0 0 1\n")
    return {"vectors": tmp_path / "vectors.txt", "epochs": 3}


def test_it_learns_every_row_and_keeps_the_answers_from_before(tiny, tmp_path, caplog):
    texts, labels = [*TEXTS, *["Great."] * 100], [*LABELS, *["Yes"] * 100]
    tfvis.train(texts, labels, out=tmp_path / "mine", **tiny)
    model = tfvis.load(tmp_path / "mine")
    truth = dict(zip(map(model.row_hash, texts), map(str.lower, labels), strict=True))
    right = [model.labels[answer.argmax()] == truth[row] for row, answer in model.held_out.items()]
    assert model.seen == truth.keys()
    assert model.metrics["texts"] == {"train": 49, "test": len(right), "copies": 99}
    assert model.metrics["test_accuracy"] == round(100 * np.mean(right), 1)
    assert model.metrics["baseline_accuracy"] == 100
    assert model.spellings["yes"] == "Yes"
    assert str(tmp_path) not in (tmp_path / "mine/config.json").read_text()
    for report in (caplog.text, card(model)):
        assert "TF-IDF with logistic regression, gets 100.0%" in report
        assert "99 row(s) were copies" in report
        assert "precision" in report.lower()


@pytest.mark.parametrize("from_a_model", [False, True])
def test_addresses_and_long_numbers_are_never_learned(random_model, tiny, tmp_path, from_a_model):
    with tiny["vectors"].open("a") as vectors:
        vectors.write("5550142987 1 1 0\n")
    random_model().save(tmp_path / "start")
    contact = " Ask Okonkwo: jdoe@zenmail.example, https://qcorp.example/xtrack or 5550142987"
    contact += ", 4111,1111,1111,1111 or 415 / 555 / 0199, room B12"
    options = {"start": tmp_path / "start", "epochs": 1} if from_a_model else tiny
    model = tfvis.train([text + contact for text in TEXTS], LABELS, **options)
    assert {"okonkwo", "zorbomatic"} <= model.own_words
    assert "the" not in model.own_words
    assert not {"jdoe", "zenmail", "qcorp", "xtrack"} & {*model.vocabulary.words}
    assert not any(map(str.isdigit, "".join(model.vocabulary.words)))
    assert not re.search(r"4111,1111|[ \"]0199|jdoe", model.atlas.model_dump_json())


def test_an_ignored_phrase_is_neither_learned_nor_read(tiny, tmp_path, caplog):
    signed = [f"{text} Sent from my Qphone" for text in BAD] + GOOD
    tfvis.train(signed, LABELS, ignore="sent from my qphone", out=tmp_path / "mine", **tiny)
    model = tfvis.load(tmp_path / "mine")
    plain, with_phrase = model.predict([GOOD[0], f"{GOOD[0]} SENT FROM MY QPHONE"])["p_yes"]
    assert plain == pytest.approx(with_phrase)
    assert "qphone" not in model.vocabulary
    assert "“sent from my qphone”" in caplog.text
    assert "qphone" not in tfvis.report(model, GOOD).lower()


def test_a_new_models_activations_are_its_effects(tiny):
    model = tfvis.train(TEXTS, LABELS, **tiny)
    activations = model.activations(GOOD[:1]).iloc[0].to_numpy()
    strongest = int(activations.argmax())
    before, after = (
        model.trace(GOOD[0], mute=mute).reasons("yes")["effect"].sum()
        for mute in ([], [("conv1", strongest)])
    )
    assert abs(before - after) == pytest.approx(activations[strongest], abs=1e-3)
    assert activations[strongest] > 0.01


def test_missing_values_are_left_out_and_the_callers_seed_alone(tiny, caplog, monkeypatch):
    labels = pd.Series([0.0] * len(BAD) + [1.0] * len(GOOD) + [None, 1.0])
    before, others = torch.get_rng_state(), repr((random.getstate(), np.random.get_state()))
    monkeypatch.delattr(torch, "manual_seed")  # which would also reset every GPU's
    assert tfvis.train([*TEXTS, "Unlabelled", None], labels, **tiny).labels == ("0", "1")
    assert "2 row(s) have no label or no usable text" in caplog.text
    assert torch.equal(torch.get_rng_state(), before)
    assert repr((random.getstate(), np.random.get_state())) == others


@pytest.mark.parametrize(
    ("endings", "ignore"),
    [
        (["", " Sent from home", " Sent from work"], ["sent from home", "sent from work"]),
        ([" #{}7", " #{}8", " #{}9"], []),
    ],
)
def test_texts_that_read_alike_are_held_out_together(tiny, endings, ignore):
    chance = random.Random(0)
    truth = {" ".join(words): chance.choice("ab") for words in product(THINGS[:4], repeat=3)}
    rows = [(text + end.format(n), truth[text]) for n, text in enumerate(truth) for end in endings]
    texts, labels = zip(*rows, strict=True)
    model = tfvis.train(texts, labels, ignore=ignore, **tiny)
    counts, result = model.metrics["texts"], tfvis.explore(model, texts, labels).evaluation
    assert (counts["train"], counts["copies"]) == (64, 128)
    assert len(result.rows) == result.held_out == counts["test"] > 5
    assert model.metrics["test_accuracy"] == round(100 * result.accuracy, 1)
    assert model.metrics["baseline_accuracy"] < 90
    # A copy that was not in the file is known too.
    others = [text + (" sent from home" * 2 if ignore else " #0000") for text in truth]
    assert len(tfvis.explore(model, others, truth.values()).evaluation.rows) == counts["test"]


def test_the_same_texts_are_held_out_after_a_fix(tiny):
    def held_out(texts, labels, **more):
        found = tfvis.explore(tfvis.train(texts, labels, **tiny | more), texts, labels)
        return found, {texts[row] for row in found.evaluation.rows.index}

    texts = [" ".join(words) + " sent from home" for words in product(THINGS[:5], repeat=3)]
    labels, tiny["epochs"] = ["a", "b", "c", "a", "b"] * 25, 1
    first, before = held_out(texts, labels)
    fixed, after = held_out(texts[::-1], (["b"] * 10 + labels[10:])[::-1], ignore="sent from home")
    assert 15 < len(before) < 35
    assert after == before != held_out(texts, labels, seed=1)[1]
    assert len(first.compare(fixed.model).counted) == len(before)


def test_the_baseline_reads_the_models_own_tokens(tiny):
    texts = ["".join(parts) for parts in product("好差", "手机电脑", "很太真", "啊了呀")]
    model = tfvis.train(texts, [text[0] for text in texts], **tiny)
    assert model.metrics["baseline_accuracy"] == 100
    unseen = [f"{text}手机" for text in texts]
    assert tfvis.explore(model, unseen, [text[0] for text in texts]).baseline().accuracy == 1


def test_a_model_outlasts_a_crash_in_measuring_and_the_same_call_ends_the_job(
    tiny, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(tfvis.Model, "chances", lambda *_: 1 / 0)
        patch.setattr("tfvis.training.planning.suggested_start", lambda _: None)
        with pytest.raises(ZeroDivisionError):
            tfvis.train(TEXTS, LABELS, out=tmp_path / "mine", **tiny)
    saved = tfvis.load(tmp_path / "mine").predict(TEXTS)
    with pytest.raises(tfvis.TfvisError, match="already holds"):
        tfvis.train(TEXTS[1:], LABELS[1:], out=tmp_path / "mine", **tiny)
    model = tfvis.train(TEXTS, LABELS, out=tmp_path / "mine", **tiny)
    pd.testing.assert_frame_equal(model.predict(TEXTS), saved)
    assert "test_accuracy" in model.metrics
    with pytest.raises(tfvis.TfvisError, match="already holds"):
        tfvis.train(TEXTS, LABELS, out=tmp_path / "mine", **tiny)


def test_a_run_holds_its_folder_and_at_its_end_removes_only_its_own_files(tmp_path):
    notes, state = (tmp_path / ".mine.training" / name for name in ("notes.txt", STATE_FILE))
    with pytest.raises(KeyboardInterrupt), training_into([tmp_path / "mine"], "cpu", False):
        notes.write_text("mine")
        state.write_text("progress")
        with pytest.raises(tfvis.TfvisError, match="Another run is already"):
            tfvis.train(TEXTS, LABELS, out=tmp_path / "mine", fresh=True)
        raise KeyboardInterrupt
    with training_into([tmp_path / "mine"], "cpu", False):
        assert state.exists()
    assert list(tmp_path.glob(".*/*")) == [notes]


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        (None, LABELS, {}, "texts must be a list"),
        (pd.DataFrame({"text": TEXTS}), LABELS, {}, "not DataFrame"),
        (TEXTS, LABELS[1:], {}, "48 texts but 47 labels"),
        (TEXTS, np.eye(48), {}, "one value a row"),
        (pd.Series(TEXTS), pd.Series(LABELS)[::-1], {}, "different indexes"),
        ([], [], {}, "no texts"),
        (TEXTS, LABELS, {"epochs": 0}, "epochs"),
        (TEXTS, LABELS, {"vectors": "nowhere.txt"}, "vectors"),
        (TEXTS, LABELS, {"ignore": [" "]}, "phrase to ignore"),
        (TEXTS, LABELS, {"start": "sst2-dcnn", "fresh": True}, "choose one"),
        (TEXTS[:26], LABELS[:26], {}, "'yes' has 2 distinct"),
        (TEXTS, ["no"] * 48, {}, "2 to 500 labels"),
        (TEXTS, LABELS, {"out": 3}, "out is a folder"),
        (TEXTS, LABELS, {"start": "sst2-dcnn", "architecture": "dcnn"}, "its own architecture"),
    ],
)
def test_bad_input_raises_our_error(texts, labels, options, message):
    with pytest.raises(tfvis.TfvisError, match=message):
        tfvis.train(texts, labels, **options)


@pytest.mark.parametrize(
    ("setting", "torn"), [("", False), ("optimizer = 'adadelta'\npatience = 9", False), ("", True)]
)
def test_an_interrupted_run_ends_in_the_same_model(tiny, tmp_path, monkeypatch, setting, torn):
    def train(name):
        tfvis.train(TEXTS, LABELS, out=tmp_path / "models" / name, recipe=recipe, **tiny)
        return tfvis.load(tmp_path / "models" / name).network.state_dict()

    def step(updater, done):
        steps.append(done)
        if len(steps) == 4:  # in the second epoch
            raise KeyboardInterrupt
        real_step(updater, done)

    recipe, text = tmp_path / "recipe.toml", RECIPES["file-dcnn"].read_text()
    recipe.write_text(text.replace("[training]", f"[training]\n{setting}").replace("= 32", "= 18"))
    unbroken, steps, real_step = train("unbroken"), [], Updater.step
    monkeypatch.setattr(Updater, "step", step)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    if torn:
        (state,) = (tmp_path / "models").rglob("state.safetensors")
        state.write_bytes(state.read_bytes()[:-100])
    torch.testing.assert_close(train("resumed"), unbroken)
    assert steps[4] == (0 if torn else 1 / 3)
    assert sorted(path.name for path in (tmp_path / "models").iterdir()) == ["resumed", "unbroken"]


def test_one_background_run_at_a_time_and_its_error_comes_back(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit(3)")  # must not stand in for Python's
    monkeypatch.setenv("TFVIS_MODELS", str(tmp_path / "models"))
    own, slot = Rows.from_lists(TEXTS, LABELS), RunSlot()
    run = slot.train(own, "mine", start="sst2-mccnn")
    with pytest.raises(tfvis.TfvisError, match="Another training run"):
        slot.train(own, "other", **tiny)
    run.cancel()
    assert (run.cancelled, run.error, slot.busy) == (True, "", False)
    tiny["vectors"].write_text("no vectors here")
    failed = slot.train(own, "mine", **tiny)
    failed.wait()
    assert "is not a word2vec or GloVe file" in failed.error
