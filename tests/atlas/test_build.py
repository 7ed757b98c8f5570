"""The atlas, against a model with set weights and against each text's own reasons."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tfvis.corpus.atlas import build_atlas, gapped_phrases

TEXTS = ["it is not so very good", "not good", "it is good", "bad"]


def test_a_known_filter(known_model):
    entry = build_atlas(known_model, TEXTS).filters[0]
    assert (entry.fires, entry.strong, entry.offsets[4]) == (0.5, 0.5, {0.0: 1, 2.0: 1})
    assert (entry.favours, entry.favoured_share) == ("negative", 1)
    assert entry.effect == pytest.approx(2 * 5 / 4, abs=0.01)
    assert entry.words == {3: [("not", 2)], 4: [("good", 2)]}
    # "not good" is a whole text, so it is not kept.
    (pattern,) = entry.typical
    assert (pattern.words, pattern.example, pattern.count) == ("not … good", "not _ _ good", 1)
    assert (pattern.towards, pattern.effect) == ("negative", pytest.approx(5, abs=0.02))
    assert pattern.skip


def test_a_gapped_phrase_is_a_skip_capture_of_the_reasons_in_a_sentence_of_our_own(known_model):
    texts = [*TEXTS, "the film is not so good", "it is not good"]
    model = replace(known_model, atlas=build_atlas(known_model, texts))
    (phrase,) = gapped_phrases(model).itertuples()
    assert (phrase.pattern, phrase.towards) == ("not … good", "negative")
    assert phrase.texts == model.reasons(texts)["skip"].sum() == 2
    trace = model.trace(phrase.text)
    assert phrase.text not in texts
    assert (trace.tokens[phrase.first], trace.tokens[phrase.second]) == ("not", "good")
    assert trace.pair(phrase.first, phrase.second).skip
    assert gapped_phrases(known_model).empty  # it has no atlas


def test_an_atlas_is_private_unless_it_is_said_to_be_public(known_model):
    assert not build_atlas(known_model, TEXTS).public
    assert build_atlas(known_model, TEXTS, public=True).public


def test_a_filter_that_never_fires_has_the_words_that_came_closest(known_model):
    known_model.network.conv1.banks[0].bias[1] = -5
    entry = build_atlas(known_model, TEXTS).filters[1]
    assert (entry.fires, entry.words) == (0, {2: [("good", 1)]})


@pytest.mark.parametrize(("others", "matters"), [(99, True), (100, False)])
def test_a_filter_matters_if_it_is_strong_in_one_text_of_a_hundred(known_model, others, matters):
    atlas = build_atlas(known_model, ["not so good"] + ["it is bad"] * others)
    assert [entry.matters for entry in atlas.filters] == [matters] * 2 + [False] * 4


def test_a_filter_that_fires_weakly_does_not_matter(known_model):
    known_model.network.output.weight[1, 1] = 0.49
    entry = build_atlas(known_model, TEXTS).filters[1]
    assert (entry.fires, entry.matters) == (0.75, False)


def test_an_mccnns_effect_is_what_turning_the_filter_off_takes_away(random_model, texts):
    model = random_model("mccnn")

    def log_odds(mute):
        return np.diff(np.log([model.trace(text, mute=mute).probabilities for text in texts]))

    for entry in build_atlas(model, texts).filters:
        lost = log_odds([]) - log_odds([("conv1", entry.filter)])
        assert entry.effect == pytest.approx(np.abs(lost).mean(), abs=1e-3)
        assert entry.favours == (model.labels[int(lost.sum() > 0)] if lost.any() else None)


def test_a_dcnns_effects_are_the_means_of_each_texts_own(random_model, texts):
    model = random_model("dcnn")
    for entry in build_atlas(model, texts).filters:
        firings = (model.firings(text, entry.layer) for text in texts)
        effects = [own["effect"][own["filter"] == entry.filter].sum() for own in firings]
        assert entry.effect == pytest.approx(np.abs(effects).mean(), abs=1e-3)


def test_every_pattern_fires_its_own_filter(any_model, texts):
    tried = [
        any_model.trace(pattern.example).view(entry.layer, entry.filter).activation
        for entry in build_atlas(any_model, texts).filters
        for pattern in entry.typical[:2]
    ]
    assert min(tried) > 0


def test_a_whole_text_is_never_quoted(known_model):
    known_model.network.conv1.banks[0].bias[1] = 1  # so that filter 1 fires on any word
    known_model.network.conv1.banks[0].weight[1, :, 2] = 1
    atlas = build_atlas(known_model, ["Good!", "isn't"])
    assert atlas.filters[1].fires == 1
    assert atlas.filters[1].typical == []


@pytest.mark.parametrize(
    "secret", ["4111,1111,1111,1111", "415 / 555 / 0199", "ann@host.example", "Sent by Ann 5550199"]
)
def test_no_number_address_or_ignored_phrase_is_quoted(random_model, secret):
    model = random_model("mccnn")
    model = replace(model, tokenizer=model.tokenizer.ignoring("Sent by Ann 5550199"))
    atlas = build_atlas(model, [f"{start} {secret}" for start in ("so good", "it is bad", "not")])
    words = [word for entry in atlas.filters for best in entry.words.values() for word, _ in best]
    words += [pattern.example for entry in atlas.filters for pattern in entry.typical]
    quoted = set(re.findall(r"[^\W_]+", " ".join(words)))
    assert set() < quoted <= {"so", "good", "it", "is", "bad", "not"}
