"""How a model's answers compare with a file's labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np
import pandas as pd

from tfvis.corpus.scored import Scored
from tfvis.errors import TfvisError
from tfvis.text.labelled import SENTIMENT, THREE_WAY_SENTIMENT

UNLIKELY = 0.05  # a p-value below this is more than chance


@dataclass(frozen=True)
class Evaluation:
    # A row for each distinct text that counts: truth, label, right, confidence and negation.
    # `label` is the answer that counts, which `notes` may say is not today's prediction.
    rows: pd.DataFrame
    labels: tuple[str, ...]  # those that the model could choose from
    seen: int  # rows left out because the model learned from them
    copies: int  # rows left out because they repeat a text that counts
    held_out: int  # texts that count with the answer given before the model learned them
    notes: tuple[str, ...]  # all of that, in sentences

    @property
    def accuracy(self) -> float:
        return float(self.rows["right"].mean())

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.rows["right"])

    @property
    def majority(self) -> float:
        return float(self.rows["truth"].value_counts(normalize=True).max())

    def by_class(self) -> pd.DataFrame:
        return class_scores(self.rows["truth"], self.rows["label"], self.labels)

    def by_negation(self) -> pd.DataFrame:
        """texts and accuracy, for the texts with a negation and for those without."""
        groups = self.rows["negation"].map({True: "With negation", False: "Without negation"})
        return self.rows.groupby(groups).agg(texts=("right", "size"), accuracy=("right", "mean"))

    def confusion(self) -> pd.DataFrame:
        """truth, label and texts, for every pair of labels."""
        pairs = pd.MultiIndex.from_product([self.labels] * 2, names=["truth", "label"])
        counts = self.rows.groupby(["truth", "label"]).size().reindex(pairs, fill_value=0)
        return counts.rename("texts").reset_index()

    def mistakes(self) -> pd.DataFrame:
        """The most confident first."""
        return self.rows[~self.rows["right"]].sort_values("confidence", ascending=False)


def interval(right: np.ndarray | pd.Series) -> tuple[float, float]:
    """Wilson's 95% interval for the share of answers that are right."""
    from scipy.stats import binomtest  # takes a second

    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return float(low), float(high)


def p_value(right: np.ndarray | pd.Series, rival: np.ndarray | pd.Series) -> float:
    """McNemar's exact test: how often two equally good models would split so unevenly the texts
    on which only one is right.
    """
    from scipy.stats import binomtest

    won, lost = int((right & ~rival).sum()), int((rival & ~right).sum())
    return float(binomtest(won, won + lost).pvalue) if won + lost else 1.0


def class_scores(
    truth: Iterable[str], answers: Iterable[str], labels: Sequence[str]
) -> pd.DataFrame:
    """label, texts, precision, recall and f1. A share of no texts is NaN."""
    pairs = pd.DataFrame({"truth": list(truth), "answer": list(answers)})
    right, texts, given = (
        column.value_counts().reindex(list(labels), fill_value=0)
        for column in (pairs.query("truth == answer")["truth"], pairs["truth"], pairs["answer"])
    )
    shares = {"precision": right / given, "recall": right / texts}
    table = pd.DataFrame({"texts": texts} | shares).assign(f1=2 * right / (texts + given))
    return table.rename_axis("label").reset_index()


def evaluate(scored: Scored) -> Evaluation:
    """Each text counts once, and never with an answer that the model gave after learning it."""
    model, truth = scored.model, scored.rows.required_labels().map(scored.mapping)
    truth = truth[truth.notna() & scored.facts["scored"]]
    if truth.empty:
        raise TfvisError("No row can be counted: none has both a text and a usable label.")
    labels = _possible_answers(model.labels, set(truth))

    # A checkpoint knows a text by its hash as typed, or as read. One learned copy spoils the rest.
    held_out = model.held_out if scored.offsets == "all" else {}
    keys = scored.hashes.loc[truth.index]
    is_learned = keys.isin(model.seen - held_out.keys()).any(axis=1)
    hashes = keys["read"][~keys["read"].isin(keys["read"][is_learned])]
    if hashes.empty:
        raise TfvisError("No row can be counted: the model was trained on them all, or on copies.")
    distinct = hashes.drop_duplicates()
    repeated = truth[hashes.index[hashes.duplicated(keep=False)]]
    if len(repeated):
        truth.update(repeated.groupby(hashes).transform(mode))

    chances = scored.predictions.loc[distinct.index, [f"p_{label}" for label in model.labels]]
    chances = chances.set_axis(list(model.labels), axis=1).astype(float)
    pairs = keys.itertuples(index=False)
    answer_of = {read: held_out[k] for typed, read in pairs for k in (read, typed) if k in held_out}
    earlier = distinct[distinct.isin(answer_of.keys())]
    if len(earlier):
        chances.loc[earlier.index] = np.array([answer_of[each] for each in earlier], float)
    chances = chances[list(labels)]
    rows = truth[distinct.index].to_frame("truth")
    rows["label"] = chances.idxmax(axis=1)
    rows["confidence"] = chances.max(axis=1) / chances.sum(axis=1)
    rows["negation"], rows["right"] = scored.facts["negation"], rows["truth"] == rows["label"]
    notes = [
        f"The file has no {label} label, so the model chooses between {' and '.join(labels)}: "
        f"a {label} answer counts as the likelier of the two."
        for label in model.labels
        if label not in labels
    ]
    if copies := len(hashes) - len(distinct):
        notes.append(f"Copies of a text count once, which leaves out {copies:,} row(s).")
    if seen := len(truth) - len(hashes):
        notes.append(f"Left out {seen:,} rows that the model was trained or selected on.")
    if len(earlier):
        notes.append(
            f"{len(earlier):,} held-out text(s) count with the answers that the model gave before "
            "it learned from them."
        )
    return Evaluation(rows, labels, seen, copies, len(earlier), tuple(notes))


def _possible_answers(labels: tuple[str, ...], classes: set[str]) -> tuple[str, ...]:
    """A file with two classes of sentiment had no third to choose, so the model has none."""
    if set(labels) != set(THREE_WAY_SENTIMENT):
        return labels
    classes = classes if "neutral" in classes else set(SENTIMENT)
    return tuple(label for label in labels if label in classes) if len(classes) == 2 else labels
