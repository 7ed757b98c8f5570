"""Is a model any good? The figures that its checkpoint records, in percent, and those in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tfvis.corpus.accuracy import UNLIKELY, class_scores, interval, p_value
from tfvis.corpus.baseline import baseline_answers
from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.vocabulary import RESERVED, UNKNOWN


def right_answers(model: Model, rows: Sequence[Labelled], offsets: Offsets = "all") -> np.ndarray:
    chosen = model.chances((model.tokenizer.split(row.text) for row in rows), offsets).argmax(1)
    return np.asarray(chosen == [row.label for row in rows])


def scores_on(model: Model, test: Sequence[Labelled]) -> dict[str, Any]:
    right, plain = right_answers(model, test), right_answers(model, test, "none")
    labels = np.array([row.label for row in test])
    return {
        "test_accuracy": _percent(right),
        "test_majority": _percent(labels == np.bincount(labels).argmax()),
        "test_dynamic_off": _percent(right_answers(model, test, "static")),
        "test_offsets_off": _percent(plain),
        "offsets_matter": bool(right.sum() > plain.sum() and p_value(right, plain) < UNLIKELY),
        "test_recall": {model.labels[n]: _percent(right[labels == n]) for n in np.unique(labels)},
    }


def held_out_figures(model: Model, dataset: Dataset) -> dict[str, Any]:
    """For a user's model, beside a baseline that learned from the same tokens."""
    learned, names = dataset.train + dataset.dev, np.array(model.labels, object)
    taught = [model.tokenizer.split(row.text) for row in learned]
    asked = [model.tokenizer.split(row.text) for row in dataset.test]
    hidden = [[RESERVED[UNKNOWN] if w in model.own_words else w for w in text] for text in asked]
    truth, ours = names[[row.label for row in dataset.test]], names[model.chances(asked).argmax(1)]
    theirs = names[baseline_answers(taught, [row.label for row in learned], asked)]
    scores = class_scores(truth, ours, model.labels).set_index("label")
    scores["baseline_f1"] = class_scores(truth, theirs, model.labels)["f1"].to_numpy()
    scores = scores[["texts"]].join((100 * scores.drop(columns="texts")).round(1))
    return scores_on(model, dataset.test) | {
        "test_interval": _interval(ours == truth),
        "test_classes": scores.astype(object).where(scores.notna(), None).to_dict("index"),
        "test_without_own_words": _percent(names[model.chances(hidden).argmax(1)] == truth),
        "baseline_accuracy": _percent(theirs == truth),
        "baseline_interval": _interval(theirs == truth),
        "baseline_differs": p_value(ours == truth, theirs == truth) < UNLIKELY,
    }


def held_out_summary(model: Model) -> str:
    """Plain text, with no words of the user's in it. It says as much as the checkpoint records."""
    metrics, texts = model.metrics, model.metrics.get("texts", {})
    if texts.get("test") == 0:
        return "It is not measured: its texts are copies, or the model it started from knew them."
    if "test_accuracy" not in metrics or "test" not in texts:
        return "No accuracy is recorded."
    ours = metrics["test_accuracy"]
    lines = [f"{ours}% on {texts['test']:,} held-out texts{_within(metrics, 'test_interval')}."]
    if (theirs := metrics.get("baseline_accuracy")) is not None:
        verdict = "The baseline wins" if theirs > ours else "This model is ahead"
        verdict += "" if metrics.get("baseline_differs") else ", though that may be chance"
        lines.append(
            f"A baseline, TF-IDF with logistic regression, gets {theirs}%"
            f"{_within(metrics, 'baseline_interval')} on the same texts. "
            f"{'It is a tie' if theirs == ours else verdict}."
        )
    if (majority := metrics.get("test_majority")) is not None:
        verdict = f", which {'beats' if majority > ours else 'is as good as'} this model"
        verdict = verdict if majority >= ours else ""
        lines.append(f"Always answering the majority class gives {majority}%{verdict}.")
    if texts.get("copies"):
        lines.append(f"{texts['copies']:,} row(s) were copies of another; each text counts once.")
    if model.has_offsets and {"test_offsets_off", "offsets_matter"} <= metrics.keys():
        verdict = "the offsets add nothing that these texts can measure"
        if metrics["offsets_matter"]:
            verdict = "the model relies on its offsets, though a plain twin may do as well"
        lines.append(f"With offsets off it is {metrics['test_offsets_off']}%: {verdict}.")
    return " ".join(lines)


def class_table(model: Model) -> pd.DataFrame:
    """label, texts, precision, recall, f1 and baseline_f1, as far as they are recorded."""
    recalls = {label: {"recall": n} for label, n in model.metrics.get("test_recall", {}).items()}
    scores = model.metrics.get("test_classes", recalls)
    rows = [{"label": model.spellings.get(label, label)} | own for label, own in scores.items()]
    return pd.DataFrame(rows, columns=None if rows else ["label"])


def training_report(model: Model) -> str:
    """For the person who trained it, so it alone quotes the ignored phrases."""
    lines, classes = [held_out_summary(model)], class_table(model)
    if not classes.empty:
        lines.append(classes.to_string(index=False, na_rep="–"))
    if model.ignore:
        lines.append(f"It ignores {', '.join(f'“{phrase}”' for phrase in model.ignore)}.")
    return "\n".join(lines)


def _within(metrics: dict[str, Any], key: str) -> str:
    return " (95% interval: {} to {})".format(*metrics[key]) if key in metrics else ""


def _interval(right: np.ndarray) -> list[float]:
    return [round(100 * end, 1) for end in interval(right)]


def _percent(flags: np.ndarray) -> float:
    return round(100 * float(flags.mean()), 1)
