"""A user's table through a model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from tfvis.checkpoint.contents import Checkpoint
from tfvis.datasets.probe_wording import NEGATORS
from tfvis.nn.sampling import Offsets
from tfvis.scoring.accuracy import Evaluation as Evaluation
from tfvis.scoring.accuracy import evaluate as evaluate
from tfvis.scoring.label_mapping import guess_mapping as guess_mapping
from tfvis.scoring.predictions import CHUNK, prediction_table, probabilities
from tfvis.scoring.whole_table import whole_table
from tfvis.tables.own import OwnTexts, joined, text_hash, tokens_or_problem
from tfvis.text.tokens import is_word

POOR_FIT = 0.15  # the share of unknown words above which a model is likely to be out of its depth
Report = Callable[[float], object]


@dataclass(frozen=True)
class Scored:
    own: OwnTexts
    answers: pd.DataFrame  # `predict`'s columns, any reasons, true_label and problem
    facts: pd.DataFrame  # scored, confidence, words, unknown, negation, seen

    @cached_property
    def table(self) -> pd.DataFrame:
        """The answers, then the file's other columns."""
        return self.identified(self.answers)

    @property
    def unknown_share(self) -> float:
        return float(self.facts["unknown"].sum() / max(1, self.facts["words"].sum()))

    def identified(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame`, indexed by row, with the file's columns other than its text and label."""
        text, label = self.own.chosen.text, self.own.chosen.label
        others = self.own.table.rows.drop(columns=[label] if label else [])
        if len(text) == 1:
            others = others.drop(columns=text[0])
        names: list[str] = []
        for name in others.columns:
            free = name
            while free in frame or free in names or (free != name and free in others):
                free = f"file_{free}"
            names.append(free)
        return pd.concat([frame, others.set_axis(names, axis=1).loc[frame.index]], axis=1)

    def to_xlsx(self, extra: pd.DataFrame | None = None) -> bytes:
        """The user's table exactly as it came, then the answers and any `extra` columns."""
        ours = self.answers.drop(columns=["text", "true_label"], errors="ignore")
        if extra is not None:
            ours = ours.join(extra.drop(columns=[*ours, "text"], errors="ignore"))
        return whole_table(self.own.table.source, ours)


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
    known = pd.DataFrame(facts, columns=["words", "unknown", "negation", "seen"])
    # A training row is still one when it is read through other columns.
    trained_on = tuple(model.recipe.get("data", {}).get("text_columns", ()))
    if trained_on not in ((), own.chosen.text) and set(trained_on) <= set(own.table.rows):
        as_trained = joined(own.table, trained_on)
        known["seen"] |= as_trained.map(lambda text: text_hash(read(text, "")[0]) in seen)
    return Scored(own, table, known.assign(scored=scored, confidence=chances.max(1)))


def file_labels(scored: Scored) -> list[str]:
    return sorted(set(scored.table.get("true_label", ())) - {""})


def _facts(model: Checkpoint, tokens: list[str], seen: set[int]) -> tuple[int, int, bool, bool]:
    words = [token for token in tokens if token.isalnum() or is_word(token)]
    unknown = sum(word not in model.vocabulary for word in words)
    return (
        len(words),
        unknown,
        not NEGATORS.isdisjoint(words),
        bool(seen) and text_hash(tokens) in seen,
    )
