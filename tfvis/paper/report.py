"""The results as tables to read, for the page and for `tfvis reproduce --report`."""

from typing import NamedTuple

import pandas as pd

from tfvis.paper.published import AMAZON, DATASETS, TABLE_2, TABLE_3
from tfvis.paper.results import LONGEST_TRAINED_GAP, Estimate, average, contrast, mean_of
from tfvis.text import markdown

TITLES = {
    "nbow": "NBOW",
    "rntn": "RNTN (quoted)",
    "pv": "PV (quoted)",
    "tree-lstm": "Tree-LSTM (quoted)",
    "lstm": "LSTM",
    "bilstm": "BiLSTM",
    "mgnc-cnn": "MGNC-CNN (quoted)",
    "dcnn": "DCNN",
    "mccnn": "MCCNN",
    "tf-dcnn": "TF-DCNN",
    "tf-mccnn": "TF-MCCNN",
    "dcnn-2-2": "+TF-conv, or DCNN (2,2)",
    "dcnn-pooling": "+TF-pooling",
    "dcnn-2-0": "DCNN (2,0)",
    "dcnn-0-2": "DCNN (0,2)",
    "mccnn-10": "MCCNN (10)",
    "dcnn-max": "DCNN, max ending",
    "dcnn-pooling-max": "+TF-pooling, max ending",
    "dcnn-mean": "DCNN, mean ending",
    "dcnn-pooling-mean": "+TF-pooling, mean ending",
    "mccnn-wide": "MCCNN, wide",
    "mccnn-dilated": "MCCNN, dilated",
    "tf-dcnn-pointer": "TF-DCNN, pointer",
    "tf-mccnn-pointer": "TF-MCCNN, pointer",
    "tf-dcnn-all": "TF-DCNN, every filter",
}
_OURS_ONLY = ("mccnn-dilated", "tf-dcnn-pointer", "tf-mccnn-pointer", "tf-dcnn-all")
UNTUNED = ("nbow", "lstm", "bilstm", *_OURS_ONLY)  # they keep the settings from before tuning

# What the paper says gains accuracy, each as a weighted sum of models' accuracies.
TABLE_2_GAINS = {
    "TF-DCNN beats DCNN": {"tf-dcnn": 1, "dcnn": -1},
    "TF-MCCNN beats MCCNN": {"tf-mccnn": 1, "mccnn": -1},
}
_TABLE_3_GAINS = {
    "Moving taps help": {"dcnn-2-2": 1, "dcnn": -1},
    "Moving pooling helps": {"dcnn-pooling": 1, "dcnn": -1},
    "Moving pooling, max ending": {"dcnn-pooling-max": 1, "dcnn-max": -1},
    "Moving pooling, mean ending": {"dcnn-pooling-mean": 1, "dcnn-mean": -1},
    "conv1 gains most": {"dcnn-2-0": 1, "dcnn-0-2": -1},
    "20 TF filters help": {"tf-mccnn": 1, "mccnn": -1},
    "The first 10 help most": {"mccnn-10": 2, "mccnn": -1, "tf-mccnn": -1},
}
_ACCURACY = (
    "Test accuracy in percent: our mean, ± the standard deviation over seeds, and the paper's "
    "figure in brackets."
)
_DAGGER = "A row marked † was not tuned, so it is no fair match for the others."


class Summary(NamedTuple):
    title: str
    key: str  # how to read it
    cells: pd.DataFrame  # of text

    def __str__(self) -> str:
        rows = markdown.table(list(self.cells), self.cells.to_numpy().tolist())
        return f"## {self.title}\n\n{self.key}\n\n{rows}"


def summaries(experiment: str, results: pd.DataFrame) -> list[Summary]:
    writers = {"tables": _of_tables, "tuning": _of_tuning, "scope": _of_scope, "but": _of_but}
    return writers[experiment](results)


def claimed_gains(results: pd.DataFrame) -> pd.DataFrame:
    """A row for each gain and dataset, and then their "Average": ours, margin, paper, verdict."""
    rows = []
    for claim, weights in (TABLE_2_GAINS | _TABLE_3_GAINS).items():
        table = TABLE_2 if claim in TABLE_2_GAINS else TABLE_3
        found = contrast(results, weights, table.columns)
        # The paper gives no ending, so its one figure stands for each of ours.
        printed = [model.removesuffix("-max").removesuffix("-mean") for model in weights]
        paper = table.loc[printed, list(found)].T @ list(weights.values())
        rows += [(claim, DATASETS[name], gain, paper[name]) for name, gain in found.items()]
        rows += [(claim, "Average", average(found.values()), paper.mean())] if found else []
    return pd.DataFrame(
        [(*names, g.value, g.margin, paper, _verdict(g, paper)) for *names, g, paper in rows],
        columns=["claim", "dataset", "ours", "margin", "paper", "verdict"],
    )


def _verdict(gain: Estimate, claimed: float) -> str:
    if gain.value - gain.margin > 0:
        return "reproduced"
    return "not reproduced here" if gain.value + gain.margin < claimed else "can't tell"


def _of_tables(results: pd.DataFrame) -> list[Summary]:
    gains = claimed_gains(results).query("dataset == 'Average'")
    verdicts = pd.DataFrame(
        {
            "The paper's claim": gains["claim"],
            "Paper": gains["paper"].map("{:+.1f}".format),
            "Here": list(map("{:+z.1f} ± {:.1f}".format, gains["ours"], gains["margin"])),
            "Verdict": gains["verdict"],
        }
    )
    verdicts_key = (
        f"Gains in points of test accuracy, with 95% intervals, from {len(results)} runs. A claim "
        "is reproduced if its interval lies above zero, and not reproduced here if the interval "
        "rules out the paper's gain."
    )
    offsets_key = (
        "Means over each model's runs: the change in test accuracy with offsets off; the change in "
        "the static taps' span; and, on SST-2, the percentage of negated sentences in which one "
        f"filter's taps land on both “not” and its adjective. {_DAGGER}"
    )
    table_2 = _accuracies(results, TABLE_2.reindex([*TABLE_2.index, *_OURS_ONLY]))
    return [
        Summary("Verdicts", verdicts_key, verdicts),
        Summary("Table 2", f"{_ACCURACY} {_DAGGER}", table_2),
        Summary("Table 3", _ACCURACY, _accuracies(results, TABLE_3)),
        Summary("What the offsets do", offsets_key, _offsets(results)),
    ]


def _accuracies(results: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for model in paper.index:
        own = results[results["model"] == model].groupby("dataset")["test_accuracy"]
        means, deviations = (each.reindex(paper.columns) for each in (own.mean(), own.std()))
        quoted = paper.T[model]
        overall = _cell(means.mean(skipna=False), float("nan"), quoted.mean(skipna=False))
        rows.append([_marked(model), *map(_cell, means, deviations, quoted), overall])
    return pd.DataFrame(
        rows, columns=["Model", *(DATASETS[name] for name in paper.columns), "Average"]
    )


def _cell(mean: float, deviation: float, quoted: float) -> str:
    parts = {"{:.1f}": mean, "±{:.1f}": deviation, "({:.1f})": quoted}
    return " ".join(form.format(value) for form, value in parts.items() if pd.notna(value)) or "–"


def _offsets(results: pd.DataFrame) -> pd.DataFrame:
    runs = results.dropna(subset="test_offsets_off")
    figures = {
        "Dynamic offsets off": runs["test_dynamic_off"] - runs["test_accuracy"],
        "All offsets off": runs["test_offsets_off"] - runs["test_accuracy"],
        "conv1 span": runs["conv1_span_change"],
        "conv2 span": runs["conv2_span_change"],
    }
    table = pd.DataFrame(figures).groupby(runs["model"]).mean()
    cells = table.map("{:+z.2f}".format, na_action="ignore")
    landed = runs.groupby("model")["skip_captures"].mean()
    cells["Lands on both (%)"] = landed.map("{:.1f}".format, na_action="ignore")
    cells = cells.reindex([model for model in TITLES if model in cells.index]).astype(object)
    return cells.fillna("–").set_axis(cells.index.map(_marked)).reset_index(names="Model")


def _marked(model: str) -> str:
    return TITLES[model] + " †" * (model in UNTUNED)


def _of_tuning(trials: pd.DataFrame) -> list[Summary]:
    settings = ["model", "ending", "learning_rate", "dropout", "static_step", "pooling_mu"]
    accuracies = trials.groupby(settings)["dev_accuracy"]
    means = accuracies.mean()[accuracies.size() == len(AMAZON)].map("{:.1f}".format)
    cells = means.reset_index().astype(str)
    cells.loc[~cells["model"].str.startswith("tf-"), ["static_step", "pooling_mu"]] = "–"
    cells.loc[cells["model"].str.endswith("mccnn"), ["ending", "pooling_mu"]] = "–"
    names = ["Model", "Ending", "Learning rate", "Dropout", "Static step", "μ", "Dev accuracy"]
    key = "Each trial's mean accuracy on the four Amazon dev splits, in percent."
    return [Summary("Tuning", key, cells.replace({"model": TITLES}).set_axis(names, axis=1))]


def _of_scope(scope: pd.DataFrame) -> list[Summary]:
    rows = []
    for model, title in TITLES.items():
        if len(own := scope[scope["model"] == model]):
            halves = own.groupby([own["gap"] > LONGEST_TRAINED_GAP, "seed"])["accuracy"].mean()
            accuracies = (f"{mean_of(half):.1f}" for _, half in halves.groupby(level=0))
            rows.append([title, *accuracies, f"{own['parameters'].max():,}"])
    gaps = [f"Gaps 0 to {LONGEST_TRAINED_GAP}", "Longer gaps"]
    key = (
        "Accuracy in percent on held-out words, with its 95% interval over seeds. Parameters leave "
        "out the word tables."
    )
    return [Summary("Scope", key, pd.DataFrame(rows, columns=["Model", *gaps, "Parameters"]))]


def _of_but(counts: pd.DataFrame) -> list[Summary]:
    names = {
        "model": "Network",
        "word": "First word",
        "sentences": "Sentences",
        "chosen": "The “but” filter",
        "praise": "… ending in praise",
        "together": "… acting together",
        "best": "Best filter for the word",
        "any": "Some filter",
    }
    means = counts.groupby(["word", "model"], sort=False).mean().round().astype(int).reset_index()
    ordered = means.sort_values(["word", "model"], key=lambda own: own.replace("but", ""))
    key = (
        "Of SST-2's test sentences that hold a word, those in which a filter's taps land on it "
        "and, across a gap, on a later word. Praise is a word that SST's own labels grade as "
        "positive. An untrained network is the model with its weights shuffled, so its taps still "
        "move, and its “but” filter is its best one on these very sentences. Its counts are means "
        "over seeds."
    )
    cells = ordered[list(names)].astype(str).rename(columns=names)
    return [Summary("The “but” filter", key, cells)]
