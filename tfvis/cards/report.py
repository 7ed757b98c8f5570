"""Is the model any good? What its checkpoint records of the held-out texts, in words."""

from collections.abc import Callable

import pandas as pd

from tfvis.model import Model


def held_out_summary(model: Model) -> str:
    """Plain text, with no words of the user's in it."""
    parts = (_accuracy, _baseline, _majority, _copies, _offsets_off, _unmeasured)
    said = " ".join(filter(None, (if_recorded(part, model) for part in parts)))
    return said or "No accuracy is recorded."


def class_table(model: Model) -> pd.DataFrame:
    """label, texts, precision, recall, f1 and baseline_f1, in percent, as far as recorded."""
    recalls = {label: {"recall": n} for label, n in model.metrics.get("test_recall", {}).items()}
    scores = model.metrics.get("test_classes", recalls)
    rows = [{"label": model.spellings.get(label, label)} | own for label, own in scores.items()]
    return pd.DataFrame(rows, columns=None if rows else ["label"])


def training_report(model: Model) -> str:
    """Plain text, for a terminal."""
    classes = class_table(model)
    if classes.empty:
        return held_out_summary(model)
    return f"{held_out_summary(model)}\n{classes.to_string(index=False, na_rep='–')}"


def if_recorded(part: Callable[[Model], str], model: Model) -> str:
    """A recipe and metrics are mere records. Where one lacks something, less is said."""
    try:
        return part(model)
    except (LookupError, TypeError, ValueError, AttributeError):
        return ""


def _accuracy(model: Model) -> str:
    metrics = model.metrics
    figure = f"{metrics['test_accuracy']}% on {metrics['texts']['test']:,} held-out texts"
    if "test_interval" in metrics:
        figure += " (95% interval: {} to {})".format(*metrics["test_interval"])
    return f"{figure}."


def _baseline(model: Model) -> str:
    metrics = model.metrics
    lead = metrics["test_accuracy"] - metrics["baseline_accuracy"]
    verdict = "The baseline wins" if lead < 0 else "This model is ahead"
    verdict += "" if metrics["baseline_differs"] else ", though that may be chance"
    return (
        "A baseline, TF-IDF with logistic regression, gets {}% ({} to {}) on the same texts. {}."
    ).format(
        metrics["baseline_accuracy"],
        *metrics["baseline_interval"],
        verdict if lead else "It is a tie",
    )


def _majority(model: Model) -> str:
    majority, ours = model.metrics["test_majority"], model.metrics["test_accuracy"]
    verdict = ", which beats" if majority > ours else ", which is as good as"
    verdict = f"{verdict} this model" if majority >= ours else ""
    return f"Always answering the majority class gives {majority}%{verdict}."


def _copies(model: Model) -> str:
    copies = model.metrics["texts"]["copies"]
    return f"{copies:,} row(s) were copies of another; each text counts once." if copies else ""


def _offsets_off(model: Model) -> str:
    if not model.has_offsets:
        return ""
    verdict = (
        "the model relies on its offsets, though a plain twin may do as well"
        if model.metrics["offsets_matter"]
        else "the offsets add nothing that these texts can measure"
    )
    return f"With offsets off it is {model.metrics['test_offsets_off']}%: {verdict}."


def _unmeasured(model: Model) -> str:
    if model.metrics["texts"]["test"]:
        return ""
    return "It is not measured, since the model that it started from had learned these texts."
