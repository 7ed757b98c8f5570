"""A three-label model beside VADER and DistilBERT, on rows that it never trained on."""

import random
import re
import string
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from tfvis.model import Model
from tfvis.negation.scope import scope_sentences
from tfvis.negation.sweep import sweep_sentences
from tfvis.research.added_text.teacher import DISTILBERT, teacher_log_odds
from tfvis.research.datasets.everyday import NEGATIVE, NEUTRAL, POSITIVE
from tfvis.research.sentiment.people import peoples_labels
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Labelled

# Texts in, (texts, 3) out: the highest of the three is the answer.
System = Callable[[list[str]], np.ndarray]

_SLIP_DRAWS = 2  # one draw is noisy
_VADER_BAND = 0.05  # its authors' bound for neutral
_TITLES = {
    "dynasent": "every fourth DynaSent row",
    "goemotions": "GoEmotions dev",
    "sst": "SST test",
}
# Model-written, and never trained on. The card lists those that the model gets wrong.
_EVERYDAY = (
    ("sarcasm", "Oh great, it broke on the first day.", NEGATIVE),
    ("a complaint with no word of blame", "I have been on hold for two hours.", NEGATIVE),
    ("a complaint with no word of blame", "The charger lasted a week.", NEGATIVE),
    ("praise with no word of praise", "We have already booked for next year.", POSITIVE),
    ("a plain fact with a loaded word", "The course covers crime and disease.", NEUTRAL),
    ("a plain statement", "The parcel left the depot on Tuesday.", NEUTRAL),
    ("a question", "Is this hotel good for children?", NEUTRAL),
    ("slang", "That solo was sick!", POSITIVE),
    ("an idiom", "The soup was to die for.", POSITIVE),
    ("thanks by emoji", "Got it today 🙏", POSITIVE),
)


def scorecard(model: Model, data_dir: Path | None) -> dict[str, dict[str, float]]:
    """By measure, then by system."""
    systems: dict[str, System] = {
        "This model": partial(answers, model),
        "VADER": _vader,
        "DistilBERT": _distilbert,
    }
    columns = {name: measures(system, data_dir) for name, system in systems.items()}
    return {
        measure: {name: round(column[measure], 1) for name, column in columns.items()}
        for measure in columns["VADER"]
    }


def everyday_failures(model: Model) -> list[tuple[str, str, str]]:
    """The kind, the sentence and the model's wrong answer."""
    chosen = answers(model, [text for _, text, _ in _EVERYDAY]).argmax(1)
    return [
        (kind, text, THREE_WAY_SENTIMENT[answer])
        for (kind, text, label), answer in zip(_EVERYDAY, chosen, strict=True)
        if answer != label
    ]


def measures(system: System, data_dir: Path | None) -> dict[str, float]:
    test = peoples_labels(data_dir).test
    sst2 = [row for row in test["sst"] if row.label != NEUTRAL]
    chance = random.Random(0)
    slipped = [Labelled(with_slips(text, chance), label) for text, label in sst2 * _SLIP_DRAWS]
    clean = side_accuracy(system, sst2)
    figures = {
        f"Mean recall (%): {title}": mean_recall(system, test[name])
        for name, title in _TITLES.items()
    }
    return figures | {
        "SST-2 test, by the stronger end (%)": clean,
        "Phone reviews (Kotzias et al. 2015), by the stronger end (%)": side_accuracy(
            system, test["phones"]
        ),
        "Points lost on SST-2 with a slip in every word of five letters or more": clean
        - side_accuracy(system, slipped),
        "Phone reviews in 1,000 whose side a final full stop flips": stop_flips(
            system, [row.text for row in test["phones"]]
        ),
        "Negation and scope, at the worst gap up to 6 (%)": _worst_gap(system),
    }


def mean_recall(system: System, rows: Sequence[Labelled]) -> float:
    labels = np.array([row.label for row in rows])
    right = system([row.text for row in rows]).argmax(1) == labels
    return 100 * float(np.mean([right[labels == label].mean() for label in range(3)]))


def side_accuracy(system: System, rows: Sequence[Labelled]) -> float:
    positive = _leans_positive(system, [row.text for row in rows])
    return 100 * float(np.mean(positive == [row.label == POSITIVE for row in rows]))


def stop_flips(system: System, texts: Sequence[str]) -> float:
    bare = [text.rstrip(".!? ") for text in texts]
    stopped = [f"{text}." for text in bare]
    return 1000 * float(np.mean(_leans_positive(system, bare) != _leans_positive(system, stopped)))


def with_slips(text: str, chance: random.Random) -> str:
    """In each long word, one letter after the first is dropped, doubled, swapped or replaced."""

    def slip(match: re.Match[str]) -> str:
        at = chance.randrange(1, len(match[0]) - 1)
        this, following = match[0][at], match[0][at + 1]
        other = chance.choice(string.ascii_lowercase.replace(this, ""))
        pair = chance.choice([following, 2 * this + following, following + this, other + following])
        return match[0][:at] + pair + match[0][at + 2 :]

    return re.sub(r"[A-Za-z]{5,}", slip, text)


def _worst_gap(system: System) -> float:
    return 100 * min(
        float((rows["positive"] == _leans_positive(system, list(rows["text"]))).mean())
        for probe in (sweep_sentences(), scope_sentences())
        for _, rows in probe.groupby("gap")
    )


def _leans_positive(system: System, texts: list[str]) -> np.ndarray:
    scores = system(texts)
    return np.asarray(scores[:, POSITIVE] > scores[:, NEGATIVE])


def answers(model: Model, texts: list[str]) -> np.ndarray:
    return model.chances(map(model.tokenizer.split, texts))


def _vader(texts: list[str]) -> np.ndarray:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores
    return _on_one_score(np.array([score(text)["compound"] for text in texts]), _VADER_BAND)


def _distilbert(texts: list[str]) -> np.ndarray:
    return _on_one_score(teacher_log_odds(DISTILBERT, texts).numpy(), band=-1)


def _on_one_score(scores: np.ndarray, band: float) -> np.ndarray:
    return np.stack([-scores, np.full_like(scores, band), scores], 1)
