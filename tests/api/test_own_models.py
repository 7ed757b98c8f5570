"""Training as its users meet it: in Python, from another model, interrupted, in the background."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import tfvis
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, work_folder
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.tables.own import OwnTexts
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import TOKENIZERS
from tfvis.training import loop
from tfvis.training.origin import pair_labels
from tfvis.training.recipe import recipe_path
from tfvis.training.running.background import RunSlot
from tfvis.training.running.planning import Choices, plan_for_texts
from tfvis.training.state import STATE_FILE

THINGS = ["kettle", "toaster", "blender", "phone", "cable", "zorbomatic"]
BAD = [f"The {a} is {b}." for a in THINGS for b in ("awful", "useless", "terrible", "poor")]
GOOD = [f"The {a} is {b}." for a in THINGS for b in ("great", "superb", "excellent", "lovely")]
TEXTS, LABELS = BAD + GOOD, ["no"] * len(BAD) + ["yes"] * len(GOOD)


@pytest.fixture
def tiny(tmp_path):
    """Choices that make a run cost almost nothing."""
    (tmp_path / "vectors.txt").write_text("awful 1 0 0\ngreat 0 1 0\nthe 0 0 1\n")
    return {"vectors": tmp_path / "vectors.txt", "epochs": 3}


def test_a_small_file_keeps_the_starting_models_negation(tmp_path, caplog):
    labels = np.repeat([1, 0], len(BAD))  # 1 is a complaint, whatever its name suggests
    model = tfvis.train(TEXTS, labels, start=DEFAULT_MODEL, out=tmp_path / "mine", epochs=2)
    denials = ["It is not bad.", "It is not, in the end, very good.", "It is bad.", "It is good."]
    assert model.predict(denials)["label"].tolist() == ["0", "1", "1", "0"]
    assert "“0” starts as “positive”, “1” starts as “negative”" in caplog.text
    saved = load_checkpoint(tmp_path / "mine")
    assert "zorbomatic" in saved.vocabulary
    assert saved.recipe["started_from"].startswith(DEFAULT_MODEL)


@pytest.mark.parametrize(
    ("texts", "pairing"),
    [
        ({"pos": GOOD, "neg": BAD}, (1, 0)),
        ({"1": BAD[:12], "2": BAD[12:], "3": BAD + GOOD, "4": GOOD, "5": GOOD}, (0, 0, None, 1, 1)),
        ({"kitchen": BAD[:12] + GOOD[:12], "office": BAD[12:] + GOOD[12:]}, (None, None)),
        ({"negative": GOOD, "positive": BAD}, (0, 1)),
    ],
)
def test_labels_are_paired_by_name_or_else_by_the_models_answers(texts, pairing):
    rows = [Labelled(text, label) for label, some in enumerate(texts.values()) for text in some]
    start = load_checkpoint("sst2-mccnn", with_atlas=False)
    assert pair_labels(start, Dataset(tuple(texts), rows, [], [])) == pairing


def test_a_started_model_keeps_its_tokenizer_and_is_never_measured_on_seen_rows(
    random_model, tmp_path
):
    save_checkpoint(replace(random_model(), tokenizer=TOKENIZERS[1]), tmp_path / "0")
    for step in (1, 2):
        start, out = tmp_path / str(step - 1), tmp_path / str(step)
        tfvis.train(TEXTS, LABELS, start=start, out=out, seed=step, epochs=1)
    first, second = (load_checkpoint(tmp_path / name) for name in "12")
    assert second.tokenizer.version == 1
    assert second.seen > first.seen
    assert second.metrics["texts"]["test"] == len(TEXTS) - len(second.seen)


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


@pytest.mark.parametrize(("start", "focused"), [(DEFAULT_MODEL, True), ("sst2-tf-mccnn", False)])
def test_a_started_model_has_the_focus_losses_only_if_its_start_had(start, focused, tmp_path):
    own = OwnTexts.from_lists(TEXTS, LABELS)
    (recipe,) = plan_for_texts(Choices(start=start), tmp_path, own, "mine.csv").recipes.values()
    assert (recipe.training.tail_weight > 0) == recipe.training.scale_filters == focused


def test_missing_values_are_left_out_and_the_callers_seed_alone(tiny, caplog):
    labels = pd.Series([0.0] * len(BAD) + [1.0] * len(GOOD) + [None, 1.0])
    before = torch.get_rng_state()
    assert tfvis.train([*TEXTS, "Unlabelled", None], labels, **tiny).labels == ("0", "1")
    assert "2 row(s) have no label or no usable text" in caplog.text
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        (None, LABELS, {}, "texts must be a list"),
        (pd.DataFrame({"text": TEXTS}), LABELS, {}, "not DataFrame"),
        (TEXTS, LABELS[1:], {}, "48 texts but 47 labels"),
        (TEXTS, np.eye(48), {}, "one value a row"),
        (pd.Series(TEXTS), pd.Series(LABELS)[::-1], {}, "different indexes"),
        ([], [], {}, "labels"),
        (TEXTS, LABELS, {"epochs": 0}, "epochs"),
        (TEXTS, LABELS, {"vectors": "nowhere.txt"}, "vectors"),
        (TEXTS, LABELS, {"out": 3}, "out is a folder"),
        (TEXTS, LABELS, {"start": "sst2-dcnn", "architecture": "dcnn"}, "its own architecture"),
    ],
)
def test_bad_input_raises_our_error(texts, labels, options, message):
    with pytest.raises(tfvis.TfvisError, match=message):
        tfvis.train(texts, labels, **options)


@pytest.mark.parametrize(
    ("optimizer", "torn"), [("adam", False), ("adadelta", False), ("adam", True)]
)
def test_an_interrupted_run_ends_in_the_same_model(tiny, tmp_path, monkeypatch, optimizer, torn):
    def train(name):
        tfvis.train(TEXTS, LABELS, out=tmp_path / "models" / name, recipe=recipe, **tiny)
        return load_checkpoint(tmp_path / "models" / name).network.state_dict()

    def save_then_stop_once(*state):
        saves.append(save_state(*state))
        if len(saves) == 1:
            raise KeyboardInterrupt

    recipe, text = tmp_path / "recipe.toml", recipe_path("file-dcnn").read_text()
    recipe.write_text(text.replace("[training]", f"[training]\noptimizer = '{optimizer}'"))
    unbroken, saves, save_state = train("unbroken"), [], loop.save_state
    monkeypatch.setattr(loop, "save_state", save_then_stop_once)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    if torn:
        state = work_folder(tmp_path / "models/resumed") / STATE_FILE
        state.write_bytes(state.read_bytes()[:-100])
    torch.testing.assert_close(train("resumed"), unbroken)
    assert len(saves) == (4 if torn else 3)
    assert sorted(path.name for path in (tmp_path / "models").iterdir()) == ["resumed", "unbroken"]


def test_one_background_run_at_a_time_and_its_error_comes_back(tiny, tmp_path):
    own = OwnTexts.from_lists(TEXTS, LABELS)
    job, slot = plan_for_texts(Choices(**tiny), tmp_path / "mine", own, "mine.csv"), RunSlot()
    run = slot.start(job)
    with pytest.raises(tfvis.TfvisError, match="Another training run"):
        slot.start(job)
    run.cancel()
    assert (run.cancelled, run.error, slot.busy) == (True, "", False)
    (tmp_path / "mine").touch()
    failed = slot.start(job)
    failed.wait()
    assert failed.error == f"{tmp_path / 'mine'} is a file; a checkpoint needs a folder."
