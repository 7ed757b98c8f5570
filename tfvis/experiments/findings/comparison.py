"""The results as tables to read."""

from collections.abc import Iterable

import pandas as pd

from tfvis.experiments.findings.estimates import average, contrast
from tfvis.experiments.paper import DATASETS, TABLE_2, TABLE_3
from tfvis.experiments.runs.plan import VARIANTS, plan
from tfvis.experiments.runs.results import finished

TF_MODELS = ("tf-dcnn", "tf-mccnn")
CELL_KEY = "Test accuracy in percent: our mean ± the deviation over seeds (the paper's figure)."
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
_NONE = "–"


def summary(results: pd.DataFrame) -> str:
    runs = plan()
    done = len(finished(results, runs))
    count = f"{done} runs" if done == len(runs) else f"{done} of {len(runs)} runs"
    ours = results[results["model"].isin(TF_MODELS)].groupby(["model", "dataset"])["test_accuracy"]
    if not len(ours):
        return f"{count}."
    paper = TABLE_2.stack()[ours.mean().index]
    return (
        f"There are {count}. Over {len(paper)} cells of Table 2, our two TF models average "
        f"{ours.mean().mean():.1f}%, and the paper's {paper.mean():.1f}%."
    )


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
        f"{_QUOTED[model]} (quoted)" if model in _QUOTED else VARIANTS[model].title: model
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
        "Skip captures (%)": runs["skip_captures"],
    }
    means = pd.DataFrame(figures).groupby(runs["model"]).mean()
    rows = {
        variant.title: [
            _NONE if pd.isna(mean) else format(mean, ".1f" if "%" in name else "+z.2f")
            for name, mean in zip(figures, means.T[model], strict=True)
        ]
        for model, variant in VARIANTS.items()
        if model in means.index
    }
    return _table(rows, figures)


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
    return _table(rows, [*(DATASETS[name] for name in paper.columns), "Average"])


def _cell(mean: float, deviation: float, quoted: float) -> str:
    parts = {"{:.1f}": mean, "±{:.1f}": deviation, "({:.1f})": quoted}
    return " ".join(form.format(value) for form, value in parts.items() if pd.notna(value)) or _NONE


def _table(rows: dict[str, list[str]], columns: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame(rows.values(), pd.Index(rows, name="Model"), list(columns))
