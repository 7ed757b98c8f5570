"""How a scored table's predictions compare with its labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tfvis.corpus.scored import Scored
from tfvis.errors import TfvisError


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
