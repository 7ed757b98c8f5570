"""The results as tables to read."""

from collections.abc import Iterable

import pandas as pd

from tfvis.research.experiments.findings.claims import Finding, pooling_verdict
from tfvis.research.experiments.findings.estimates import average, contrast
from tfvis.research.experiments.paper import AMAZON, DATASETS, TABLE_2, TABLE_3
from tfvis.research.experiments.runs.plan import (
    CHOSEN_ENDING,
    ENDINGS,
    VARIANTS,
    table_runs,
    with_ending,
)

TF_MODELS = ("tf-dcnn", "tf-mccnn")
_QUOTED = {"rntn": "RNTN", "pv": "PV", "tree-lstm": "Tree-LSTM", "mgnc-cnn": "MGNC-CNN"}
_OURS_ONLY = ("mccnn-dilated", "tf-dcnn-pointer", "tf-mccnn-pointer", "tf-dcnn-all")
_ABLATIONS = {
    "DCNN, or (0,0)": "dcnn",
    "+TF-conv, or (2,2)": "dcnn-2-2",
    "+TF-pooling": "dcnn-pooling",
    "+Both": "tf-dcnn",
    "DCNN (2,0)": "dcnn-2-0",
    "DCNN (0,2)": "dcnn-0-2",
    "MCCNN (0)": "mccnn",
    "MCCNN (10)": "mccnn-10",
    "MCCNN (20)": "tf-mccnn",
}
_ENDINGS = {"max": "the maximum", "mean": "the mean", "chunks": "three chunks' maxima"}
_NONE = "–"


def summary(results: pd.DataFrame) -> str:
    ours = results[results["model"].isin(TF_MODELS)].groupby(["model", "dataset"])["test_accuracy"]
    if not len(ours):
        return coverage(results)
    paper = TABLE_2.stack()[ours.mean().index]
    return (
        f"Over {len(paper)} cells of Table 2, our two TF models average {ours.mean().mean():.1f}%, "
        f"and the paper's {paper.mean():.1f}%. {coverage(results)}"
    )


def coverage(results: pd.DataFrame) -> str:
    """How many of the tuned models' runs are in, and where."""
    planned = pd.DataFrame([run for run in table_runs() if not VARIANTS[run.model].earlier])
    cell = ["dataset", "model"]
    done = planned.merge(results).value_counts(cell)
    seeds = done.reindex(planned.value_counts(cell).index, fill_value=0)
    by_count: dict[str, list[str]] = {}
    for dataset, title in DATASETS.items():
        fewest, most = seeds.loc[[dataset]].agg(["min", "max"])
        count = str(most) if fewest == most else f"{fewest} to {most}"
        by_count.setdefault(count, []).append(title)
    counts = "; ".join(f"{count} on {', '.join(titles)}" for count, titles in by_count.items())
    return f"Of {len(planned)} planned runs, {done.sum()} are done. Seeds for each model: {counts}."


def by_ending(results: pd.DataFrame) -> dict[str, Finding]:
    """Moving pooling's verdict under each ending, with both accuracies."""
    amazon = results[results["dataset"].isin(AMAZON)]
    means = amazon.groupby(["model", "dataset"])["test_accuracy"].mean()
    findings = {}
    for ending in ENDINGS:
        verdict, evidence = pooling_verdict(results, ending)
        pair = [with_ending(model, ending) for model in ("dcnn", "dcnn-pooling")]
        both = means.unstack("model").reindex(columns=pair).dropna()
        if len(both):
            evidence += " It scores {1:.1f}%, and plain pooling {0:.1f}%.".format(*both.mean())
        chosen = " (chosen on dev)" if ending == CHOSEN_ENDING else ""
        findings[f"Ending in {_ENDINGS[ending]}{chosen}"] = Finding(verdict, evidence)
    return findings


def gains(results: pd.DataFrame) -> pd.DataFrame:
    """TF minus twin, in points: model, dataset, gain, low, high, paper."""
    rows = []
    for model in TF_MODELS:
        variant = VARIANTS[model]
        found = contrast(results, {model: 1, variant.architecture: -1}, DATASETS)
        paper = (TABLE_2.T[model] - TABLE_2.T[variant.architecture])[list(found)]
        cells = [(DATASETS[name], gain, paper[name]) for name, gain in found.items()]
        cells += [("Average", average(found.values()), paper.mean())] if found else []
        rows += [(variant.title, name, g.value, g.low, g.high, p) for name, g, p in cells]
    return pd.DataFrame(rows, columns=["model", "dataset", "gain", "low", "high", "paper"]).round(2)


def table_2(results: pd.DataFrame) -> pd.DataFrame:
    models = {
        f"{_QUOTED[model]} (quoted)" if model in _QUOTED else VARIANTS[model].label: model
        for model in (*TABLE_2.index, *_OURS_ONLY)
    }
    return _accuracies(results, models, TABLE_2)


def table_3(results: pd.DataFrame) -> pd.DataFrame:
    return _accuracies(results, _ABLATIONS, TABLE_3)


def mechanism(results: pd.DataFrame) -> pd.DataFrame:
    """Means over each model's runs."""
    runs = results.dropna(subset="test_offsets_off")
    figures = {
        "Dynamic offsets off": runs["test_dynamic_off"] - runs["test_accuracy"],
        "All offsets off": runs["test_offsets_off"] - runs["test_accuracy"],
        "conv1 span": runs["conv1_span_change"],
        "conv2 span": runs["conv2_span_change"],
        "Reaches across the gap (%)": runs["skip_captures"],
    }
    means = pd.DataFrame(figures).groupby(runs["model"]).mean()
    rows = {
        variant.label: [
            _NONE if pd.isna(mean) else format(mean, ".1f" if "%" in name else "+z.2f")
            for name, mean in zip(figures, means.T[model], strict=True)
        ]
        for model, variant in VARIANTS.items()
        if model in means.index
    }
    return text_table(rows, figures)


def _accuracies(results: pd.DataFrame, models: dict[str, str], paper: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for title, model in models.items():
        own = results[results["model"] == model].groupby("dataset")["test_accuracy"]
        means, deviations = (each.reindex(paper.columns) for each in (own.mean(), own.std()))
        quoted = paper.reindex([model]).iloc[0]
        rows[title] = [
            *map(_cell, means, deviations, quoted),
            _cell(means.mean(skipna=False), float("nan"), quoted.mean(skipna=False)),
        ]
    return text_table(rows, [*(DATASETS[name] for name in paper.columns), "Average"])


def _cell(mean: float, deviation: float, quoted: float) -> str:
    parts = {"{:.1f}": mean, "±{:.1f}": deviation, "({:.1f})": quoted}
    return " ".join(form.format(value) for form, value in parts.items() if pd.notna(value)) or _NONE


def text_table(rows: dict[str, list[str]], columns: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame(rows.values(), pd.Index(rows, name="Model"), list(columns))
