"""A user's table through a model."""

from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.progress import Progress, in_chunks
from tfvis.tables.own import OwnTexts, joined, tokens_or_problem
from tfvis.tables.whole_table import whole_table
from tfvis.text.negators import NEGATORS
from tfvis.text.tokens import is_word
from tfvis.training.splitting import text_hash

POOR_FIT = 0.15  # the share of unknown words above which a model is likely to be out of its depth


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
    model: Model,
    own: OwnTexts,
    offsets: Offsets = "all",
    report: Progress | None = None,
    explain: bool = False,
) -> Scored:
    """Every row keeps its place. One that cannot be scored has no label, and says why."""
    texts, given_problems, seen = own.texts.tolist(), own.problems.tolist(), model.seen
    read = partial(tokens_or_problem, tokenizer=model.tokenizer)
    parts, facts = [], []
    for rows in in_chunks(len(texts), report):
        tokens, problems = zip(*map(read, texts[rows], given_problems[rows]), strict=True)
        usable = [text if words else "" for text, words in zip(texts[rows], tokens, strict=True)]
        part = model.explain(usable, offsets=offsets) if explain else model.predict(usable, offsets)
        parts.append(part.assign(problem=problems))
        facts += [_facts(model, words, seen) for words in tokens]
    answers = pd.concat(parts, ignore_index=True).assign(text=own.texts)
    if own.labels is not None:
        answers.insert(len(answers.columns) - 1, "true_label", own.labels)
    known = pd.DataFrame(facts, columns=["words", "unknown", "negation", "seen"])
    # A training row is still one when it is read through other columns.
    trained_on = tuple(model.recipe.get("data", {}).get("text_columns", ()))
    if trained_on not in ((), own.chosen.text) and set(trained_on) <= set(own.table.rows):
        as_trained = joined(own.table, trained_on)
        known["seen"] |= as_trained.map(lambda text: text_hash(read(text, "")[0]) in seen)
    confidence = answers[[f"p_{label}" for label in model.labels]].max(axis=1)
    return Scored(
        own, answers, known.assign(scored=answers["problem"] == "", confidence=confidence)
    )


def _facts(model: Model, tokens: list[str], seen: set[int]) -> tuple[int, int, bool, bool]:
    words = [token for token in tokens if token.isalnum() or is_word(token)]
    unknown = sum(word not in model.vocabulary for word in words)
    return (
        len(words),
        unknown,
        not NEGATORS.isdisjoint(words),
        bool(seen) and text_hash(tokens) in seen,
    )
