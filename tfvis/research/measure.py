"""The figures on the card of a model that learned from public data. They are in percent."""

import random
import re
import string
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tfvis.corpus.atlas import build_atlas
from tfvis.errors import TfvisError
from tfvis.folders import locate
from tfvis.model import Model, load
from tfvis.research import datasets, probes, teacher
from tfvis.research.datasets import Rows, load_dataset
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT, Labelled
from tfvis.training import right_answers, scores_on

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
System = Callable[[list[str]], np.ndarray]  # (texts, 3): the highest of the three is the answer
# Model-written, and never trained on. The card lists those that the model gets wrong.
_EVERYDAY = (
    ("sarcasm", "Oh great, it broke on the first day.", "negative"),
    ("bad news with no word of blame", "I have been on hold for two hours.", "negative"),
    ("bad news with no word of blame", "The charger lasted a week.", "negative"),
    ("praise with no word of praise", "We have already booked for next year.", "positive"),
    ("a plain fact with a loaded word", "The course covers crime and disease.", "neutral"),
    ("a question", "Is this hotel good for children?", "neutral"),
    ("slang", "That solo was sick!", "positive"),
    ("an idiom", "The soup was to die for.", "positive"),
)


def measured(model: Model, data_dir: Path | None) -> Model:
    """With its card's figures and its atlas, both from its recipe's dataset."""
    dataset = load_dataset(model.recipe["data"]["dataset"], data_dir)
    figures = scores_on(model, dataset.test) | {
        "texts": {split: len(getattr(dataset, split)) for split in ("train", "dev", "test")},
        "dev_accuracy": _percent(right_answers(model, dataset.dev)),
        "top_three_reasons": top_three_share(model, [row.text for row in dataset.dev[-1000:]]),
    }
    if model.labels in (SENTIMENT, THREE_WAY_SENTIMENT):
        figures["probes"] = probe_figures(model)
    atlas = build_atlas(model, atlas_texts(model, data_dir), public=True)
    return replace(model, metrics=model.metrics | figures, atlas=atlas)


def measure_again(name_or_folder: str, data_dir: Path | None, overwrite: bool) -> Model:
    """A model with a neutral answer is also set beside VADER and DistilBERT."""
    model = load(name_or_folder, with_atlas=False)
    if model.recipe.get("data", {}).get("dataset", "file") == "file":
        raise TfvisError(
            f"{model.name} was not trained on a public dataset. Evaluate it on a file."
        )
    model = measured(model, data_dir)
    if model.network.config.neutral:
        systems = {"This model": as_system(model), "VADER": _vader, "DistilBERT": _distilbert}
        card = pd.DataFrame({name: scorecard(each, data_dir) for name, each in systems.items()})
        model.metrics["scorecard"] = card.round(1).to_dict("index")
    if overwrite:
        model.save(locate(name_or_folder), overwrite=True)
    return model


def atlas_texts(model: Model, data_dir: Path | None) -> list[str]:
    if (name := model.recipe["data"]["dataset"]) != "everyday":
        return [row.text for row in load_dataset(name, data_dir).train]
    # Not GoEmotions: an atlas is shown in class, and Reddit's comments are often obscene.
    train = datasets.everyday_rows("train", data_dir)
    return [row.text for row in train["SST"] + train["DynaSent"]]


def top_three_share(model: Model, texts: list[str]) -> float:
    """Of the sum of a text's |effects|, as a mean over the texts."""
    sizes = model.reasons(texts).set_index("row")["effect"].abs().groupby("row")
    return _percent(sizes.head(3).groupby("row").sum() / sizes.sum())


def probe_figures(model: Model, wording: probes.Wording = probes.REPORTED) -> dict[str, Any]:
    negation, scope = probes.negation_sentences(wording), probes.scope_sentences(wording)
    tasks: dict[str, Any] = {"Negation": (negation, "all"), "Scope": (scope, "all")}
    if model.has_offsets:
        tasks["Negation, with dynamic offsets off"] = (negation, "static")
    by_gap = {
        name: probes.is_right(model, rows, offsets).groupby(rows["gap"].astype(str)).agg(_percent)
        for name, (rows, offsets) in tasks.items()
    }
    others = probes.construction_sentences(wording)
    by_frame = probes.is_right(model, others).groupby(others["frame"], sort=False).agg(_percent)
    figures: dict[str, Any] = {"lead_holds_both": round(probes.lead_holds_both(model, wording), 1)}
    figures |= {"by_gap": pd.DataFrame(by_gap).to_dict(), "by_frame": by_frame.to_dict()}
    if model.network.config.neutral:
        people = model.predict(probes.people_sentences(wording))
        figures["people_neutral"] = _percent(people["label"] == "neutral")
        said = model.predict([text for _, text, _ in _EVERYDAY])["label"]
        figures["failures"] = [
            (kind, text, answer)
            for (kind, text, right), answer in zip(_EVERYDAY, said, strict=True)
            if answer != right
        ]
    return figures


def scorecard(system: System, data_dir: Path | None) -> dict[str, float]:
    def is_positive(rows: Rows) -> np.ndarray:
        scores = system([row.text for row in rows])
        return np.asarray(scores[:, -1] > scores[:, 0])

    sets = {f"{name} dev": rows for name, rows in datasets.everyday_rows("dev", data_dir).items()}
    sets["SST test"] = load_dataset("everyday", data_dir).test
    sst2, chance = load_dataset("sst2", data_dir).test, random.Random(0)
    sided = {
        "SST-2 test": sst2,
        "The same, with a slip in each word of five letters or more": [
            Labelled(with_slips(text, chance), label) for text, label in sst2
        ],
        "Phone reviews (Kotzias et al. 2015)": datasets.phone_reviews(data_dir),
    }
    for name, probe in (("Negation", probes.negation_sentences), ("Scope", probes.scope_sentences)):
        far = probe(probes.REPORTED, [6])
        sided[f"{name} at a gap of 6"] = list(map(Labelled, far["text"], far["positive"]))
    return {
        f"Mean recall: {name}": mean_recall(system([row.text for row in rows]), rows)
        for name, rows in sets.items()
    } | {name: _percent(is_positive(rows) == [n for _, n in rows]) for name, rows in sided.items()}


def mean_recall(scores: np.ndarray, rows: Rows) -> float:
    """The mean of the classes' shares found."""
    labels = pd.Series([row.label for row in rows])
    return 100 * float((labels == scores.argmax(1)).groupby(labels).mean().mean())


def with_slips(text: str, chance: random.Random) -> str:
    """In each long word, one letter after the first is dropped, doubled, swapped or replaced."""

    def slip(match: re.Match[str]) -> str:
        at = chance.randrange(1, len(match[0]) - 1)
        this, following = match[0][at], match[0][at + 1]
        other = chance.choice(string.ascii_lowercase.replace(this, ""))
        pair = chance.choice([following, 2 * this + following, following + this, other + following])
        return match[0][:at] + pair + match[0][at + 2 :]

    return re.sub(r"[A-Za-z]{5,}", slip, text)


def as_system(model: Model) -> System:
    return lambda texts: model.chances(map(model.tokenizer.split, texts))


def _vader(texts: list[str]) -> np.ndarray:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores
    sides = (score(text)["compound"] for text in texts)
    return np.array([(-side, 0.05, side) for side in sides])  # its authors' bound for neutral


def _distilbert(texts: list[str]) -> np.ndarray:
    logits = teacher.read_all(teacher.classifier(DISTILBERT, "cpu", classes=2)[1], texts)
    return np.insert(logits.numpy(), 1, -np.inf, axis=1)


def _percent(shares: Any) -> float:
    return round(100 * float(shares.mean()), 1)
