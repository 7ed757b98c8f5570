"""The negation sweep of a model and its twin, as tables to show."""

from dataclasses import dataclass

import pandas as pd

from tfvis.model import Model
from tfvis.negation.sweep import (
    construction_sentences,
    is_right,
    negative_class,
    positive_class,
    run_sweep,
)
from tfvis.negation.twin import DYNAMIC_OFF, MODEL, TWIN, twin_verdict


@dataclass(frozen=True)
class SweepReport:
    summary: str
    by_gap: pd.DataFrame  # series, gap, accuracy
    constructions: pd.DataFrame  # kind, accuracy, text
    failures: pd.DataFrame  # text, kind, should be


def sweep_report(model: Model, twin: Model | None) -> SweepReport | None:
    """None if the model is not one of sentiment."""
    positive = positive_class(model)
    if positive is None:
        return None
    sweep = run_sweep(model, positive)
    right = pd.DataFrame({MODEL: sweep["right"]})
    if model.has_offsets:
        right[DYNAMIC_OFF] = sweep["right_without_dynamic"]
    if twin is not None:
        right[TWIN] = is_right(twin, sweep, positive)
    by_gap = right.groupby(sweep["gap"]).mean().reset_index()

    others = construction_sentences()
    others["right"] = is_right(model, others, positive)
    kinds = others.sort_values("right", kind="stable").groupby("kind")
    constructions = kinds.agg(accuracy=("right", "mean"), text=("text", "first"))

    wrong = pd.concat([sweep.assign(kind="gap of " + sweep["gap"].astype(str)), others])
    wrong = wrong[~wrong["right"]]
    negative = negative_class(model, positive)
    wanted = [model.labels[positive if good else negative] for good in wrong["positive"]]
    return SweepReport(
        _summary(right.mean(), sweep, model.network.config.neutral),
        by_gap.melt("gap", var_name="series", value_name="accuracy"),
        constructions.sort_values("accuracy").reset_index(),
        wrong[["text", "kind"]].assign(**{"should be": wanted}),
    )


def _summary(accuracy: pd.Series, sweep: pd.DataFrame, has_band: bool) -> str:
    parts = [f"Right on {accuracy[MODEL]:.1%} of {len(sweep):,} sentences, where chance is 50%."]
    if has_band:
        parts.append("A neutral answer counts as the end that it leans to.")
    if DYNAMIC_OFF in accuracy:
        parts.append(f"With dynamic offsets off, {accuracy[DYNAMIC_OFF]:.1%}.")
    if TWIN in accuracy:
        parts.append(f"{twin_verdict(accuracy[MODEL], accuracy[TWIN])}: {accuracy[TWIN]:.1%}.")
    captured = sweep["captured"].dropna().mean()
    parts.append(f"A tap reaches from “not” to its word in {captured:.0%} at gaps of 2 to 4.")
    return " ".join(parts)
