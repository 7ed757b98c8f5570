"""How a sentiment model handles negation: the figures, and the sections of its card."""

from typing import Any

import pandas as pd

from tfvis.model import Model
from tfvis.negation.scope import scope_accuracy
from tfvis.negation.sweep import construction_sentences, far_denial_sentences, is_right, run_sweep
from tfvis.text.markdown import table

_FAILS_BELOW = 90


def negation(model: Model, positive: int) -> dict[str, Any]:
    """In percent."""
    sweep = run_sweep(model, positive)
    constructions, far = (
        sentences.assign(right=is_right(model, sentences, positive))
        for sentences in (construction_sentences(), far_denial_sentences())
    )
    gaps = sweep.groupby("gap")
    return {
        "by_gap": {str(gap): _percent(rows["right"]) for gap, rows in gaps},
        "by_gap_dynamic_off": {str(g): _percent(rows["right_without_dynamic"]) for g, rows in gaps},
        "captures": _by_sense(sweep.dropna(subset="captured"), "captured"),
        "scope": {
            str(gap): round(right, 1) for gap, right in scope_accuracy(model, positive).items()
        },
        "far_denial": _by_sense(far[far["negated"]], "right")
        | {"affirmed": _percent(far["right"][~far["negated"]])},
        "constructions": {
            kind: {
                "accuracy": _percent(rows["right"]),
                "failure": next(iter(rows["text"][~rows["right"]]), None),
            }
            for kind, rows in constructions.groupby("kind", sort=False)
        },
    }


def _by_sense(sentences: pd.DataFrame, column: str) -> dict[str, float]:
    senses = sentences.groupby("good")
    return {"good" if good else "bad": _percent(rows[column]) for good, rows in senses}


def _percent(flags: pd.Series) -> float:
    return round(100 * float(flags.mean()), 1)


def _gaps(model: Model) -> str:
    figures, moves = model.metrics["negation"], model.network.config.has_offsets
    rows = [["Right (%)", *figures["by_gap"].values()]]
    if moves:
        rows.append(["Dynamic offsets off", *figures["by_gap_dynamic_off"].values()])
    if "scope" in figures:
        rows.append(["Scope: one “not” in two clauses", *figures["scope"].values()])
    judged = " The stronger end counts as the answer." if len(model.labels) > 2 else ""
    sections = [
        f"**Negation:** “X is (not) *gap* ADJECTIVE”, where chance is 50%.{judged}",
        table(["Gap", *figures["by_gap"]], rows),
    ]
    if moves:
        sections.append(
            "At gaps of 2 to 4, a filter reaches from “not” to the adjective in {good}% of "
            "sentences with a good one, and {bad}% with a bad one. This counts where taps land, "
            "and does not test that the answer needs both words.".format(**figures["captures"])
        )
    return "\n\n".join(sections)


def _far_denial(model: Model) -> str:
    return (
        "A denial 10 to 14 tokens from its adjective: {good}% right with good adjectives, {bad}% "
        "with bad, and {affirmed}% when the denial is left out."
    ).format(**model.metrics["negation"]["far_denial"])


def _handled(model: Model) -> str:
    handled = [
        f"{kind} ({result['accuracy']}%)"
        for kind, result in model.metrics["negation"]["constructions"].items()
        if result["accuracy"] >= _FAILS_BELOW
    ]
    return f"Other constructions that it handles: {', '.join(handled)}." if handled else ""


def _failures(model: Model) -> str:
    figures = model.metrics["negation"]
    failures = [
        f"- {kind}, {result['accuracy']}% right: “{result['failure']}”"
        for kind, result in figures["constructions"].items()
        if result["accuracy"] < _FAILS_BELOW
    ]
    for task, key in (("a gap", "by_gap"), ("scope at a gap", "scope")):
        failed = [gap for gap, right in figures.get(key, {}).items() if right < _FAILS_BELOW]
        if failed:
            failures.append(f"- {task} of {', '.join(failed)}, as the table shows")
    failures += [
        f"- {kind}: it calls “{text}” {answer}"
        for kind, text, answer in model.metrics.get("everyday_failures", [])
    ]
    return "**Known failures**\n\n" + "\n".join(failures) if failures else ""


SECTIONS = (_gaps, _far_denial, _handled, _failures)
