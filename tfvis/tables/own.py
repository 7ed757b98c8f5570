"""A user's table as texts and labels, with an account of how it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables.columns import Columns
from tfvis.tables.labels import clean_labels, spelling, with_several_labels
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
    spellings: Mapping[str, str]  # how the file most often writes each label that is no number
    refusal: str = ""  # why the chosen column's labels cannot be used

    @classmethod
    def of(cls, table: Table, chosen: Columns) -> "OwnTexts":
        texts, column = joined(table, chosen.text), chosen.label
        notes = [*table.notes, Note(f"text in {listed([*chosen.text])}", "--text-column")]
        notes += [Note(f"labels in {column!r}" if column else "no labels", "--label-column")]
        notes += chosen.notes
        if len(broken := table.problems[table.problems != ""]):
            notes.append(Note(f"{len(broken):,} row(s) unusable, the first since {broken.iloc[0]}"))
        labels, spellings, refusal = None, dict[str, str](), ""
        if column:
            cells, rejected = (
                table.rows[column].where(table.problems == "", ""),
                _rejected(table, column),
            )
            if refusal := _why_unusable(cells, rejected):
                notes.append(Note(f"labels not used, since {refusal}"))
            else:
                labels, spellings = clean_labels(cells.mask(rejected, ""))
                notes += _notes_on_labels(texts, cells, labels, rejected)
        return cls(texts, labels, table.problems, table, chosen, tuple(notes), spellings, refusal)

    @classmethod
    def from_lists(cls, texts: Sequence[str], labels: Sequence[str] | None) -> "OwnTexts":
        cells = {"text": texts} if labels is None else {"text": texts, "label": labels}
        rows = pd.DataFrame(cells, dtype=str)
        table = Table(rows, pd.Series("", rows.index, str))
        return cls.of(table, Columns(("text",), None if labels is None else "label"))

    def required_labels(self) -> pd.Series:
        if self.refusal:
            raise TfvisError(f"The labels cannot be used, since {self.refusal}.")
        if self.labels is None:
            doubt = "".join(f"; {note.words}" for note in self.chosen.notes)
            raise TfvisError(f"No column of labels was found{doubt}.", flag="--label-column")
        return self.labels

    def summary(self, with_flags: bool = True) -> str:
        facts = [
            f"{words} [{flag}]" if flag and with_flags else words for words, flag in self.notes
        ]
        return f"Read {len(self.texts):,} row(s): {'; '.join(facts)}."


def _rejected(table: Table, column: str) -> pd.Series:
    """Prodigy keeps a label that was not accepted, and says so in the column `answer`."""
    answers = table.rows.get("answer", pd.Series("", table.rows.index))
    is_prodigy = column != "answer" and set(answers) <= {"accept", "reject", "ignore", ""}
    return answers.isin(["reject", "ignore"]) & is_prodigy


def _why_unusable(cells: pd.Series, rejected: pd.Series) -> str:
    if example := with_several_labels(cells):
        several = f"{cells.name!r} has several labels for one text, such as {example[:60]}"
        return f"{several}, and tfvis takes one label a text"
    if rejected.any() and cells.nunique() == 1:
        offered = f"{cells.name!r} holds only the label that was offered"
        return f"{offered}: choose 'answer' instead, which says whether it was accepted"
    return ""


def _notes_on_labels(
    texts: pd.Series, cells: pd.Series, labels: pd.Series, rejected: pd.Series
) -> list[Note]:
    unused = cells[(labels == "") & ~rejected].map(spelling).value_counts().items()
    causes = {f"{name!r} means none": count for name, count in unused if name not in ("", "[]")}
    causes["'answer' says reject or ignore"] = int(rejected.sum())
    notes = [
        Note(f"{n:,} row(s) left without a label, since {why}") for why, n in causes.items() if n
    ]
    if count := int((labels[(labels != "") & (texts != "")].groupby(texts).nunique() > 1).sum()):
        notes.append(Note(f"{count:,} text(s) stand in several rows with different labels"))
    return notes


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
