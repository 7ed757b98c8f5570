"""A user's table through a model: predictions, and how they compare with its labels."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from tfvis.checkpoint.contents import Checkpoint
from tfvis.datasets.probe_wording import NEGATORS
from tfvis.errors import TfvisError
from tfvis.nn.sampling import Offsets
from tfvis.scoring.predictions import CHUNK, prediction_table, probabilities
from tfvis.tables.own import OwnTexts, text_hash, tokens_or_problem
from tfvis.text.tokens import is_word

POOR_FIT = 0.15  # the share of unknown words above which a model is likely to be out of its depth
Report = Callable[[float], object]


@dataclass(frozen=True)
class Scored:
    table: pd.DataFrame  # `predict`'s columns, true_label, problem, then the file's other columns
    facts: pd.DataFrame  # scored, confidence, words, unknown, negation, seen

    @property
    def unknown_share(self) -> float:
        return float(self.facts["unknown"].sum() / max(1, self.facts["words"].sum()))


@dataclass(frozen=True)
class Evaluation:
    rows: pd.DataFrame  # those that count: truth, label, right, confidence, negation
    seen: int  # rows left out because the model was trained on them

    @property
    def accuracy(self) -> float:
        return float(self.rows["right"].mean())

    @property
    def majority(self) -> float:
        return float(self.rows["truth"].value_counts(normalize=True).max())

    def by_group(self) -> pd.DataFrame:
        """group, texts and accuracy: each class's recall, then with and without negation."""
        negation = self.rows["negation"].map({True: "With negation", False: "Without negation"})
        parts = [
            self.rows["right"].groupby(group.rename("group")).agg(texts="size", accuracy="mean")
            for group in ("Recall of " + self.rows["truth"], negation)
        ]
        return pd.concat(parts).reset_index()

    def confusion(self, labels: Sequence[str]) -> pd.DataFrame:
        """truth, label and texts, for every pair of labels."""
        pairs = pd.MultiIndex.from_product([labels, labels], names=["truth", "label"])
        counts = self.rows.groupby(["truth", "label"]).size().reindex(pairs, fill_value=0)
        return counts.rename("texts").reset_index()

    def mistakes(self) -> pd.DataFrame:
        """The most confident first."""
        return self.rows[~self.rows["right"]].sort_values("confidence", ascending=False)


def score(
    model: Checkpoint, own: OwnTexts, offsets: Offsets = "all", report: Report | None = None
) -> Scored:
    """Every row keeps its place. One that cannot be scored has no label, and says why."""
    texts, given_problems = own.texts.tolist(), own.problems.tolist()
    seen = set(model.history["seen"].tolist()) if "seen" in model.history else set()
    parts, facts = [np.empty((0, len(model.labels)))], []
    problems: list[str] = []
    read = partial(tokens_or_problem, tokenizer=model.tokenizer)
    for start in range(0, len(texts), CHUNK):
        rows = slice(start, start + CHUNK)
        tokens, why = zip(*map(read, texts[rows], given_problems[rows]), strict=True)
        parts.append(probabilities(model, tokens, offsets))
        problems += why
        facts += [_facts(model, text, seen) for text in tokens]
        if report:
            report(len(problems) / len(texts))
    chances = np.concatenate(parts)
    scored = np.array([not problem for problem in problems], np.bool_)
    chances[~scored] = np.nan
    table = prediction_table(model, texts, chances)
    table["label"] = table["label"].where(scored, "")
    if own.labels is not None:
        table["true_label"] = own.labels
    table["problem"] = problems
    for name, column in own.others.items():
        table[_free_name(str(name), table.columns, own.others.columns)] = column
    known = pd.DataFrame(facts, columns=["words", "unknown", "negation", "seen"])
    # A training row is still one when it is read through other columns.
    as_trained = own.read_from(model.recipe.get("data", {}).get("text_columns", ()))
    if as_trained is not None:
        known["seen"] |= as_trained.map(lambda t: text_hash(read(t, "")[0]) in seen)
    return Scored(table, known.assign(scored=scored, confidence=chances.max(1)))


def guess_mapping(found: Sequence[str], labels: Sequence[str]) -> dict[str, str]:
    """The file's labels that plainly are the model's: the same word, or its beginning.

    For sentiment, also 0/1, -1/1, and stars from 1 to 5 (3 stays out).
    """
    mapping = {}
    for name in found:
        exact = [label for label in labels if label.casefold() == name]
        begun = [label for label in labels if len(name) > 2 and label.casefold().startswith(name)]
        if len(exact or begun) == 1:
            mapping[name] = (exact or begun)[0]
    if mapping or set(labels) != {"negative", "positive"}:
        return mapping
    numbers = {name: re.sub(r" ?stars?$", "", name) for name in found}
    present = set(numbers.values())
    scale: dict[str, str] = {}
    if present in ({"0", "1"}, {"-1", "1"}):
        scale = {"-1": "negative", "0": "negative", "1": "positive"}
    elif "5" in present and present <= set("12345"):
        scale = {"1": "negative", "2": "negative", "4": "positive", "5": "positive"}
    return {name: scale[number] for name, number in numbers.items() if number in scale}


def file_labels(scored: Scored) -> list[str]:
    return sorted(set(scored.table.get("true_label", ())) - {""})


def evaluate(scored: Scored, mapping: Mapping[str, str]) -> Evaluation:
    """Counts the scored rows whose label is mapped, and that training never saw."""
    truth = scored.table["true_label"].map(mapping)
    usable = truth.notna() & scored.facts["scored"]
    rows = scored.facts[["confidence", "negation"]].assign(truth=truth, label=scored.table["label"])
    rows = rows[usable & ~scored.facts["seen"]]
    if rows.empty:
        cause = "the model was trained on them all" if usable.any() else "none has a usable label"
        raise TfvisError(f"No row can be counted: {cause}.")
    seen = int((usable & scored.facts["seen"]).sum())
    return Evaluation(rows.assign(right=rows["truth"] == rows["label"]), seen)


def _facts(model: Checkpoint, tokens: list[str], seen: set[int]) -> tuple[int, int, bool, bool]:
    words = [token for token in tokens if token.isalnum() or is_word(token)]
    unknown = sum(word not in model.vocabulary for word in words)
    return (
        len(words),
        unknown,
        not NEGATORS.isdisjoint(words),
        bool(seen) and text_hash(tokens) in seen,
    )


def _free_name(name: str, taken: pd.Index, coming: pd.Index) -> str:
    """A file's column keeps its name unless one of ours has it."""
    free = name
    while free in taken or (free != name and free in coming):
        free = f"file_{free}"
    return free
