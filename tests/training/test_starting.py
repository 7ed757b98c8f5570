"""Going on from a trained model."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import tfvis
from tfvis.folders import DEFAULT_MODEL
from tfvis.networks.architectures import build_network
from tfvis.tables import Rows
from tfvis.text.labelled import THREE_WAY_SENTIMENT
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import Vocabulary
from tfvis.training import plan
from tfvis.training.start import carried_over, pair_labels, suggested_start

THINGS = ["kettle", "toaster", "blender", "phone", "cable", "zorbomatic"]
BAD = [f"The {a} is {b}." for a in THINGS for b in ("awful", "useless", "terrible", "not good")]
GOOD = [f"The {a} is {b}." for a in THINGS for b in ("great", "superb", "excellent", "lovely")]
PLAIN = [f"The {a} came on {b}." for a in THINGS for b in ("Monday", "Tuesday", "Friday", "Sunday")]


def rows(texts):
    labels = [label for label, some in texts.items() for _ in some]
    return [text for some in texts.values() for text in some], labels


def own(texts):
    return Rows.from_lists(*rows(texts))


def test_a_small_sentiment_file_keeps_the_default_models_negation(tmp_path, caplog):
    tfvis.train(*rows({1: BAD, 0: GOOD}), out=tmp_path / "mine", epochs=2)  # 1 is a complaint
    model = tfvis.load(tmp_path / "mine")
    denials = ["It is not bad.", "It is not, in the end, very good.", "It is bad.", "It is good."]
    assert model.predict(denials)["label"].tolist() == ["0", "1", "1", "0"]
    assert "“0” starts as “positive”, “1” starts as “negative”" in caplog.text
    assert model.own_words == {"zorbomatic"}
    assert model.recipe["started_from"].startswith(DEFAULT_MODEL)


def test_a_negator_can_be_ignored():
    model = tfvis.train(*rows({"neg": BAD, "pos": GOOD}), ignore=["not"], epochs=1)
    assert model.predict(["not great"])["label"].tolist() == ["pos"]
    assert "negation" not in model.metrics


@pytest.mark.parametrize(
    ("texts", "is_sentiment"),
    [
        ({"pos": GOOD, "neg": BAD}, True),
        ({"1": BAD[:12], "2": BAD[12:], "3": PLAIN, "5": GOOD}, True),
        ({"unhappy": BAD, "neutral": PLAIN, "happy": GOOD}, True),
        ({"LABEL_0": BAD, "LABEL_1": PLAIN, "LABEL_2": GOOD}, True),
        ({"0": BAD[:12] + GOOD[:12], "1": BAD[12:] + GOOD[12:]}, False),
        ({"bug": BAD, "praise": GOOD, "delivery": PLAIN}, False),
        ({"positive": ["Qzx wvk.", "Wvk qzx."], "negative": ["Kvw xzq.", "Xzq kvw."]}, False),
    ],
)
def test_the_default_model_is_the_start_only_for_opinions_that_it_reads(texts, is_sentiment):
    assert suggested_start(own(texts)) == (DEFAULT_MODEL if is_sentiment else None)


@pytest.mark.parametrize(
    "chosen", [{"fresh": True}, {"architecture": "mccnn"}, {"recipe": "file-dcnn"}, {"twin": True}]
)
def test_choosing_a_network_starts_afresh(chosen, tmp_path):
    assert plan(own({"pos": GOOD, "neg": BAD}), tmp_path, **chosen).start is None


@pytest.mark.parametrize(
    ("texts", "pairing"),
    [
        ({"up": GOOD, "down": BAD}, (1, 0)),
        ({"1": BAD[:12], "2": BAD[12:], "3": BAD + GOOD, "4": GOOD, "5": GOOD}, (0, 0, None, 1, 1)),
        ({"kitchen": BAD[:12] + GOOD[:12], "office": BAD[12:] + GOOD[12:]}, (None, None)),
        ({"negative": GOOD, "positive": BAD}, (0, 1)),
    ],
)
def test_labels_are_paired_by_name_or_else_by_the_models_answers(texts, pairing):
    assert pair_labels(tfvis.load("sst2-mccnn"), own(texts), list(texts)) == pairing


@pytest.mark.parametrize("pairing", [(2, 0), (0, 1, 2), (0, 0, 1, 2, 2)])
def test_a_band_becomes_plain_rows_with_the_same_odds(random_model, texts, pairing):
    start = random_model("mccnn", labels=THREE_WAY_SENTIMENT, band=1.0)
    config = start.network.config.model_copy(update={"neutral": False})
    network = carried_over(start, pairing, config, start.vocabulary).eval()
    words = [text.split() for text in texts]
    expected = start.chances(words)[:, pairing]
    found = replace(start, network=network).chances(words)
    np.testing.assert_allclose(found, expected / expected.sum(1, keepdims=True), atol=1e-5)


def test_three_labels_keep_the_band_in_the_order_of_its_scale(known_model, tmp_path):
    config = known_model.network.config.model_copy(update={"neutral": True})
    network = build_network(config, known_model.network.words.weight, 3)
    network.load_state_dict(known_model.network.state_dict() | {"neutral": torch.tensor(0.5)})
    replace(known_model, network=network, labels=THREE_WAY_SENTIMENT).save(tmp_path)
    words = {"fine": "good", "so-so": "here", "poor": "not good"}
    texts = {label: [f"The {a} is {word}." for a in THINGS] for label, word in words.items()}
    job = plan(own(texts), tmp_path / "mine", start=tmp_path)
    assert job.recipes[tmp_path / "mine"].network.neutral
    assert job.labels == ("poor", "so-so", "fine")
    assert all(text in texts[job.labels[label]] for text, label in job.rows)


def test_a_started_model_keeps_its_tokenizer_and_is_never_measured_on_seen_rows(
    random_model, tmp_path, caplog
):
    def go_on(step, texts, **more):
        start, out = tmp_path / str(step - 1), tmp_path / str(step)
        return tfvis.train(*rows(texts), start=start, out=out, epochs=1, **more)

    replace(random_model(), tokenizer=TOKENIZERS[1]).save(tmp_path / "0")
    first = go_on(1, {"no": BAD[:12], "yes": GOOD[:12]})
    second, third = (go_on(step, {"no": BAD, "yes": GOOD}) for step in (2, 3))
    assert second.tokenizer.version == 1
    assert second.own_words > first.own_words
    assert second.held_out
    assert first.seen.isdisjoint(second.held_out)
    assert not third.held_out
    assert "It is not measured" in caplog.text
    with pytest.raises(tfvis.TfvisError, match="may have learned the phrases"):
        go_on(4, {"no": BAD, "yes": GOOD}, ignore=["kettle"])


def test_part_of_a_number_that_the_start_had_learned_is_not_handed_on(random_model, tmp_path):
    start = random_model()
    vocabulary = Vocabulary([*start.vocabulary.words[:-2], "0199", "zorbomatic"])
    older = replace(start, vocabulary=vocabulary, own_words=frozenset({"0199", "zorbomatic"}))
    older.save(tmp_path / "older")
    model = tfvis.train(*rows({"no": BAD, "yes": GOOD}), start=tmp_path / "older", epochs=1)
    assert "zorbomatic" in model.vocabulary
    assert "0199" not in model.vocabulary


@pytest.mark.parametrize(("start", "focused"), [(DEFAULT_MODEL, True), ("sst2-tf-mccnn", False)])
def test_a_started_model_has_the_focus_losses_only_if_its_start_had(start, focused, tmp_path):
    (recipe,) = plan(own({"no": BAD, "yes": GOOD}), tmp_path, start=start).recipes.values()
    assert (recipe.training.tail_weight > 0) == recipe.training.scale_filters == focused
