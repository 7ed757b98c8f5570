"""A user's table as texts and labels, with an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.columns import Columns
from tfvis.tables.labels import clean_labels, spelling
from tfvis.tables.table import Note, Table, listed
from tfvis.text.tokens import Tokenizer


@dataclass(frozen=True)
class OwnTexts:
    """Series aligned with the table's rows."""

    texts: pd.Series
    labels: pd.Series | None  # "" where a row has none
    problems: pd.Series
    table: Table
    chosen: Columns
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, table: Table, chosen: Columns, keep_minus_one: bool = False) -> "OwnTexts":
        label = f"labels in {chosen.label!r}" if chosen.label else "no labels"
        notes = [*table.notes, Note(f"text in {listed([*chosen.text])}", "--text-column")]
        notes += [Note(label, "--label-column"), *chosen.notes]
        labels = None
        if chosen.label:
            cells = table.rows[chosen.label].where(table.problems == "", "")
            labels = clean_labels(cells, keep_minus_one)
            for name, count in cells[labels == ""].map(spelling).value_counts().items():
                words = f"{count:,} row(s) left without a label, since {name!r} means none"
                if name:
                    notes.append(Note(words, "--keep-minus-one" if name == "-1" else ""))
        if len(broken := table.problems[table.problems != ""]):
            notes.append(Note(f"{len(broken):,} row(s) unusable, the first since {broken.iloc[0]}"))
        return cls(joined(table, chosen.text), labels, table.problems, table, chosen, tuple(notes))

    @classmethod
    def from_lists(cls, texts: Sequence[str], labels: Sequence[str]) -> "OwnTexts":
        rows = pd.DataFrame({"text": list(texts), "label": list(labels)}, dtype=str)
        table = Table(rows, pd.Series("", rows.index, str))
        return cls.of(table, Columns(("text",), "label"))

    def summary(self, with_flags: bool = True) -> str:
        facts = [
            f"{words} [{flag}]" if flag and with_flags else words for words, flag in self.notes
        ]
        return f"Read {len(self.texts):,} row(s): {'; '.join(facts)}."


def joined(table: Table, columns: Sequence[str]) -> pd.Series:
    rows = zip(*(table.rows[name].tolist() for name in columns), strict=True)
    return pd.Series([" ".join(filter(None, cells)) for cells in rows], dtype=str)


def tokens_or_problem(text: str, problem: str, tokenizer: Tokenizer) -> tuple[list[str], str]:
    if problem:
        return [], problem
    try:
        tokens = tokenizer.split(text)
    except TfvisError as error:
        return [], str(error)
    return tokens, "" if tokens else "The text is empty."
