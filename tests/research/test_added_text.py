"""What is added to SST's train split: rightly labelled, and free of held-out text."""

import math
import re
from itertools import chain

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tfvis
from tfvis.negation.wording import REPORTED, TUNING
from tfvis.research.added_text import forms
from tfvis.research.added_text.constructions import generate_constructions
from tfvis.research.added_text.generator import generate
from tfvis.research.added_text.held_out import HeldOut
from tfvis.research.added_text.reviews import product_sentences
from tfvis.research.added_text.scope_text import generate_scope
from tfvis.research.added_text.teacher import SHIPPED_TEACHERS, positive_log_odds, teacher_log_odds
from tfvis.research.added_text.writer import Generated, Lexicon, Writer
from tfvis.research.datasets.readers import load_dataset
from tfvis.research.training import corpus
from tfvis.research.training.recipe import DataSettings
from tfvis.text.labelled import Labelled
from tfvis.text.negators import NEGATORS
from tfvis.text.tokens import LATEST_TOKENIZER

LEXICON = Lexicon(
    (["grim", *REPORTED.bad], ["swell", *REPORTED.good]),
    neutral=["table", "finale"],
    neutral_phrases=[["the", "sea"], ["the", "documentary"]],
)
SENSE = {"grim": 0, "swell": 1} | {
    word: sense
    for lists in forms.KEY_WORDS.values()
    for sense, words in enumerate(lists)
    for word in words.split()
}
WORDS = st.lists(st.sampled_from(["a", "fine", "old", "film"]), max_size=9)


@given(sentence=WORDS, before=WORDS, after=WORDS)
def test_held_out_text_is_the_sentence_itself_or_a_long_quotation(sentence, before, after):
    text = [*before, *sentence, *after]
    expected = text == sentence or len(sentence) >= 6
    held_out = HeldOut([" ".join(sentence).upper() + " ."])
    assert ([token for word in text for token in (word, ",")] in held_out) == expected


def test_part_of_a_held_out_sentence_is_allowed():
    held_out = HeldOut(["It 's a lovely film with lovely acting ."])
    assert LATEST_TOKENIZER.split("They wrote: it's a lovely film, with lovely acting!") in held_out
    assert LATEST_TOKENIZER.split("it's a lovely film with lovely music") not in held_out


def test_no_source_of_added_text_lets_dev_or_test_sentences_in(tmp_path, monkeypatch):
    trees = {
        "train": "(3 (3 (2 a) (3 treat)) (3 (2 very) (3 nice)))",
        "dev": "(3 (2 a) (3 treat))",
        "test": "(1 (2 a) (1 bore))",
    }
    (tmp_path / "sst").mkdir()
    for split, tree in trees.items():
        (tmp_path / f"sst/{split}.txt").write_text(tree)
    written = [Generated(["a", "bore"], 0), Generated(["not", "nice"], 0)]
    monkeypatch.setattr(corpus, "generate", lambda *_: list(written))
    monkeypatch.setattr(corpus, "film_sentences", lambda _: ["A bore!", "Fine acting"])
    monkeypatch.setattr(corpus, "teacher_log_odds", lambda _, texts: torch.zeros(len(texts)))
    settings = DataSettings(dataset="sst2", phrases=99, generated=2, teacher_sentences=2)
    examples = corpus.RecipeCorpus(load_dataset("sst2", tmp_path), settings, tmp_path).epoch(seed=0)
    assert {" ".join(example.tokens) for example in examples} == {
        *("a treat very nice", "treat", "nice", "very nice"),
        *("not nice", "fine acting"),
    }


@pytest.fixture(scope="module")
def generated():
    return [
        *generate(LEXICON, 1_500, seed=0),
        *generate_scope(LEXICON, 300, seed=0, max_gap=8),
        *generate_constructions(LEXICON, 3_000, seed=0),
    ]


def test_a_linked_word_is_reversed(generated):
    reversals = set()
    for row in generated:
        if row.pair:
            first, second = (row.tokens[index] for index in row.pair)
            word = first if row.cue == "but" else second
            if word in SENSE:
                reversals.add((row.cue, SENSE[word], row.label))
    assert reversals == {(cue, s, 1 - s) for cue in ("negator", "denial", "but") for s in (0, 1)}
    assert all(NEGATORS.isdisjoint(row.tokens) for row in generate(LEXICON, 500, 0) if row.control)


def test_generated_text_avoids_the_probes_words(generated):
    used = {token for row in generated for token in row.tokens}
    for probe in (REPORTED, TUNING):
        nouns, emoji = (bad + good for bad, good in (probe.nouns, probe.emoji))
        subjects = [subject.split()[-1] for subject in probe.subjects]
        assert used.isdisjoint(chain(*probe.comparatives))
        assert used.isdisjoint([*probe.bad, *probe.good, *nouns, *emoji, *subjects, probe.praise])
    assert not [token for token in used if re.search(r"[{}\[\]*|]", token)]


@pytest.mark.parametrize("max_gap", [0, 3, 12])
def test_scope_text_keeps_to_its_gap(max_gap):
    rows = generate_scope(LEXICON, 300, seed=1, max_gap=max_gap)
    assert {row.pair[1] - row.pair[0] - 1 for row in rows} == set(range(max_gap + 1))
    assert {row.tokens[row.pair[0]] for row in rows} == {"not", "n't"}


def test_no_filler_is_a_probes():
    writer = Writer(LEXICON, seed=0)
    probes = {tuple(LATEST_TOKENIZER.split(filler)) for filler in REPORTED.fillers}
    assert probes.isdisjoint(tuple(writer.filler()) for _ in range(1_000))


def test_a_product_review_gives_its_sentences_and_clauses():
    review = Labelled("it is n't loud , but the lid leaks . never again !", 0)
    assert {row.text for row in product_sentences([review])} == {
        *("it isn't loud, but the lid leaks.", "never again!"),
        *("it isn't loud", "but the lid leaks."),
    }


def test_the_shipped_teacher_is_the_mean_of_its_models(tmp_path, monkeypatch):
    monkeypatch.setenv("TFVIS_CACHE", str(tmp_path))
    texts = ["It was a bit long.", "The cast is fine, on the whole."]
    answers = [tfvis.load(name).predict(texts) for name in SHIPPED_TEACHERS]
    each = [(answer["p_positive"] / answer["p_negative"]).map(math.log) for answer in answers]
    expected = (sum(each) / len(each)).tolist()
    assert teacher_log_odds("shipped", texts).tolist() == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(
    ("chances", "odds"),
    [
        ({"NEGATIVE": 0.2, "POSITIVE": 0.8}, 4),
        ({"positive": 0.8, "negative": 0.2}, 4),
        ({"positive": 0.5, "negative": 0.1, "neutral": 0.4}, 7 / 3),
        ({"1 star": 0.1, "2 stars": 0.1, "3 stars": 0.2, "4 stars": 0.3, "5 stars": 0.3}, 7 / 3),
    ],
)
def test_a_teachers_labels_are_read_by_name(chances, odds):
    logits = torch.tensor([list(chances.values())]).log()
    assert positive_log_odds(logits, dict(enumerate(chances))).exp().item() == pytest.approx(odds)


def test_a_teacher_whose_labels_name_no_side_is_refused():
    with pytest.raises(tfvis.TfvisError, match="labels are label_0, label_1"):
        positive_log_odds(torch.zeros(1, 2), {0: "LABEL_0", 1: "LABEL_1"})
