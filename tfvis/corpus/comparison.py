"""Two models on the same texts: where they disagree, who is right, and what each relies on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from tfvis.corpus.accuracy import UNLIKELY, evaluate, p_value
from tfvis.errors import TfvisError
from tfvis.text.labelled import THREE_WAY_SENTIMENT

if TYPE_CHECKING:
    from tfvis.corpus.exploration import Exploration

_SIDES = ["right", "other_right"]
_REASONS_NAMED = 3
_LEADING = 10  # patterns of each class
_FADED = 0.1  # a pattern has gone if its words keep less than this of their effect


@dataclass(frozen=True, eq=False)
class Comparison:
    """A model beside another. Labels are the first model's, wherever it has them."""

    name: str
    other_name: str
    texts: int  # that both models scored
    rows: pd.DataFrame  # those that differ: text, label, other_label, reasons, other_reasons
    # right and other_right, for each different text with a label that neither had learned from.
    counted: pd.DataFrame
    # change, label, pattern, effect and texts. One that "came" leads only in this model, and one
    # that "went" only in the other.
    patterns: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def accuracies(self) -> tuple[float, float]:
        return float(self.counted["right"].mean()), float(self.counted["other_right"].mean())

    @property
    def wins(self) -> tuple[int, int]:
        """On how many counted texts each model alone is right."""
        right, other = self.counted["right"], self.counted["other_right"]
        return int((right & ~other).sum()), int((other & ~right).sum())

    @property
    def p_value(self) -> float:
        """McNemar's exact test: how often equally good models would split them so unevenly."""
        return p_value(self.counted["right"], self.counted["other_right"])

    def summary(self) -> list[str]:
        """The findings, in sentences."""
        lines = [f"The two models disagree on {len(self.rows):,} of {self.texts:,} rows."]
        if self.counted.empty:
            return lines
        (ours, theirs), (won, lost), chance = self.accuracies, self.wins, self.p_value
        lines.append(
            f"Of the same {len(self.counted):,} labelled texts, {self.name} gets {ours:.1%} right "
            f"and {self.other_name} {theirs:.1%}."
        )
        if won or lost:
            verdict = "is unlikely to be" if chance < UNLIKELY else "could be"
            size = "p < 0.001" if chance < 0.001 else f"p = {chance:.3f}"
            lines.append(
                f"{self.name} alone is right on {won:,}, and {self.other_name} alone on {lost:,}. "
                f"That difference {verdict} chance (McNemar's exact test, {size})."
            )
        return lines

    def __repr__(self) -> str:
        return "\n".join([*self.summary(), *self.notes])


def compare(first: Exploration, other: Exploration) -> Comparison:
    pairs, notes = _paired_labels(first, other), list[str]()
    both = first.facts["scored"] & other.facts["scored"]
    ours = _answers(first, both, [*pairs.values()], notes)
    theirs = _answers(other, both, [*pairs], notes).replace(pairs)
    differ = ours.index[ours != theirs]
    rows = first.predictions.loc[differ, ["text"]].assign(
        label=ours[differ],
        other_label=theirs[differ],
        reasons=_reasons(first, differ),
        other_reasons=_reasons(other, differ),
    )
    counted = pd.DataFrame(columns=_SIDES, dtype=bool)
    if (labels := first.rows.labels) is not None and first.mapping:
        rows.insert(3, "true_label", labels[differ].replace(dict(first.mapping)))
        try:
            counted = _counted(first, other, pairs, notes)
        except TfvisError as error:
            notes.append(str(error))
    return Comparison(
        name=first.model.name,
        other_name=other.model.name + " (the other)" * (other.model.name == first.model.name),
        texts=int(both.sum()),
        rows=first.indexed(rows),
        counted=first.indexed(counted) if len(counted) else counted,
        patterns=_changed_patterns(first.patterns(), other.patterns().replace({"label": pairs})),
        notes=tuple(notes),
    )


def _paired_labels(first: Exploration, other: Exploration) -> dict[str, str]:
    """The first model's label for each of the other's: by name, or through the file's labels."""
    if first.model.network.config.neutral and other.model.network.config.neutral:
        return dict(zip(other.model.labels, first.model.labels, strict=True))  # along the scale
    same = {label: label for label in other.model.labels if label in first.model.labels}
    through_file = {
        (other.mapping[n], first.mapping[n]) for n in first.mapping if n in other.mapping
    }
    one_to_one = all(len(set(side)) == len(side) for side in zip(*through_file, strict=True))
    pairs = dict(through_file) if one_to_one and len(through_file) > len(same) else same
    if len(pairs) < 2:
        raise TfvisError(
            f"{first.model.name} and {other.model.name} do not have two labels in common, so "
            "their answers cannot be compared."
        )
    return pairs


def _answers(found: Exploration, rows: pd.Series, shared: list[str], notes: list[str]) -> pd.Series:
    """Beside a model with two classes of sentiment, one with three chooses between those two."""
    model, answers = found.model, found.predictions[rows]
    extra = [label for label in model.labels if label not in shared]
    if extra and (model.network.config.neutral or set(model.labels) == set(THREE_WAY_SENTIMENT)):
        notes.append(
            f"Only {model.name} can answer {extra[0]}, so here it takes the likelier of "
            f"{' and '.join(shared)}, and rows labelled {extra[0]} do not count."
        )
        return answers[[f"p_{label}" for label in shared]].set_axis(shared, axis=1).idxmax(axis=1)
    if extra:
        notes.append(f"Rows do not count if only {model.name} has their label ({len(extra)} such).")
    return answers["label"]


def _reasons(found: Exploration, rows: pd.Index) -> pd.Series:
    """Such as "not … bad (2.1 positive); slow (0.8 negative)"."""
    reasons = found.reasons[found.reasons["row"].isin(rows)].groupby("row").head(_REASONS_NAMED)
    cells = reasons[["pattern", "effect", "towards"]].to_numpy()
    named = [f"{words} ({abs(effect):.1f} {found.spelled(side)})" for words, effect, side in cells]
    joined = pd.Series(named, reasons["row"], dtype="str").groupby("row").agg("; ".join)
    return joined.reindex(rows, fill_value="")


def _counted(
    first: Exploration, other: Exploration, pairs: dict[str, str], notes: list[str]
) -> pd.DataFrame:
    theirs = {ours: name for name, ours in pairs.items()}
    mapping = {name: label for name, label in first.mapping.items() if label in theirs}
    renamed = {name: theirs[label] for name, label in mapping.items()}
    results = evaluate(replace(first, mapping=mapping)), evaluate(replace(other, mapping=renamed))
    if any(result.seen or result.held_out for result in results):
        notes.append(
            "A text counts only if neither model had learned it when it answered. A held-out text "
            "counts with its answer from that time, while the list has today's answers."
        )
    if not notes and results[0].labels != first.model.labels:
        notes.append(f"In the count, each model chooses between {' and '.join(results[0].labels)}.")
    # The two may read different rows alike. What either takes for copies counts once.
    keys = pd.concat(
        [first.hashes["read"], other.hashes["read"]], axis=1, join="inner", keys=_SIDES
    )
    right = {}
    for side, found, result in zip(_SIDES, (first, other), results, strict=True):
        right[side] = result.rows["right"].set_axis(found.hashes["read"][result.rows.index])
        keys = keys[keys[side].isin(right[side].index)]
    keys = keys.drop_duplicates("right").drop_duplicates("other_right")
    return pd.DataFrame({side: keys[side].map(right[side]) for side in _SIDES}, dtype=bool)


def _changed_patterns(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Judged by their words, since one model's "top" may be the other's "top up"."""
    parts = []
    for change, has, lacks in (("went", theirs, ours), ("came", ours, theirs)):
        leading = has.groupby("label").head(_LEADING)
        words = _words(leading)
        keys = pd.MultiIndex.from_frame(words[["label", "word"]])
        kept, own = (
            _word_shares(table).reindex(keys, fill_value=0.0).groupby(words.index).sum()
            for table in (lacks, has)
        )
        has_faded = kept[leading.index] < _FADED * own[leading.index]
        parts.append(leading[has_faded].assign(change=change))
    return pd.concat(parts, ignore_index=True)[["change", "label", "pattern", "effect", "texts"]]


def _words(patterns: pd.DataFrame) -> pd.DataFrame:
    """A row for each word of each pattern, with an equal part of its effect."""
    words = patterns["pattern"].str.replace(" … ", " ").str.split()
    parts = patterns["effect"] / [*map(len, words)]
    return patterns.assign(word=words, effect=parts).explode("word")


def _word_shares(patterns: pd.DataFrame) -> pd.Series:
    """Shares, since all of one model's effects may be larger."""
    effects = _words(patterns).groupby(["label", "word"])["effect"].sum()
    return effects / effects.sum()
