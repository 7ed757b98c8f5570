"""A table's texts and labels, with an account of how they were read."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.tables import columns
from tfvis.tables.labels import clean_labels, numbers_of, pair_labels, spelling, with_several_labels
from tfvis.tables.table import Table, listed
from tfvis.text.tokens import Tokenizer

# Numbers are sentiment only under such a name, or under none. Under "verified" they are not.
_SENTIMENT_COLUMN = re.compile(
    r"\b(labels?|class|target|gold|y|v|column|sentiment|polarity|ratings?|stars?|score|overall"
    r"|liked|positive|recommended|satisfaction)\b"
)


@dataclass(frozen=True)
class Rows:
    """Its Series are aligned with the table's rows."""

    table: Table
    text_columns: tuple[str, ...]
    label_column: str | None
    texts: pd.Series
    notes: tuple[str, ...]
    label_was_named: bool  # by the user
    labels: pd.Series | None = None  # "" where a row has none
    spellings: Mapping[str, str] = field(default_factory=dict)  # the file's commonest, of words

    @classmethod
    def of(cls, table: Table, text: Sequence[str] = (), label: str | None = None) -> Self:
        """Takes the columns that the user named, and finds the rest. `label` is "" for none."""
        text = tuple(dict.fromkeys(columns.column_called(table, name) for name in text))
        label, was_named = label and columns.column_called(table, label), bool(label)
        if label in text:
            raise TfvisError(f"Column {label!r} cannot be both the text and the label.")
        text = text or (columns.text_column(table, label),)
        found = columns.label_columns(table, text) if label is None else [label]
        label = found[0] if len(found) == 1 else ""
        cells = zip(*(table.cells[name].tolist() for name in text), strict=True)
        texts = pd.Series([" ".join(filter(None, row)) for row in cells], dtype=str)
        where = f"labels {'in' if label else 'may be in'} {listed(found)}"
        notes = [*table.notes, f"text in {listed(text)} [--text-column]"]
        notes.append(f"{where if any(found) else 'no labels'} [--label-column]")
        if len(broken := table.problems[table.problems != ""]):
            notes.append(f"{len(broken):,} row(s) unusable, the first since {broken.iloc[0]}")
        rows = cls(table, text, label or None, texts, tuple(notes), was_named)
        return rows._with_labels(label) if label else rows

    @classmethod
    def from_lists(cls, texts: Sequence[str], labels: Sequence[str] | None) -> Self:
        cells = {"text": texts} if labels is None else {"text": texts, "label": labels}
        table = Table.of(list(cells), list(zip(*cells.values(), strict=True)))
        rows = cls.of(table, ["text"], "" if labels is None else "label")
        return replace(rows, texts=pd.Series(texts, dtype=str))  # not trimmed

    def _with_labels(self, column: str) -> Self:
        notes, table, usable = list(self.notes), self.table.cells, self.problems == ""
        cells = table[self._names_column or column].where(usable, "")
        # Prodigy keeps a label that was not accepted, and says so in the column `answer`.
        if "answer" in table and set(table["answer"]) <= {"accept", "reject", "ignore", ""}:
            void = ["ignore"] if column == "answer" else ["ignore", "reject"]
            cells = cells.mask(table["answer"].isin(void), "")
        if example := with_several_labels(cells):
            why = f"{column!r} has several labels for one text, such as {example[:60]}"
            return replace(self, notes=(*notes, f"labels not used, since {why}"))
        labels, spellings = clean_labels(cells)
        if self._names_column:
            notes.append(f"their names in {self._names_column!r}")
        if count := int((labels[usable] == "").sum()):
            notes.append(f"{count:,} row(s) have no label")
        return replace(self, labels=labels, spellings=spellings, notes=tuple(notes))

    @cached_property
    def _names_column(self) -> str | None:
        """The file's own names for its numbers, as `label_text` has for `label`."""
        cells, column = self.table.cells, self.label_column or ""
        for name in (f"{column}_text", f"{column}_name", f"{column}_str"):
            if name in cells and name not in self.text_columns:
                pairs = cells.loc[cells[name] != "", [column, name]].drop_duplicates()
                if 0 < len(pairs) == len(numbers_of(pairs[column])):
                    return name
        return None

    @property
    def problems(self) -> pd.Series:
        return self.table.problems

    def usable(self, tokenizer: Tokenizer) -> pd.Series:
        """Whether each row has a word to read."""
        cells = zip(self.texts, self.problems, strict=True)
        return pd.Series([not tokens_or_problem(*cell, tokenizer)[1] for cell in cells])

    @cached_property
    def classes(self) -> list[str]:
        """The file's labels: numbers in order, then words."""
        found = set() if self.labels is None else set(self.labels) - {""}
        numbers = numbers_of(found)
        return sorted(found, key=lambda name: (numbers.get(name, math.inf), name))

    def required_labels(self) -> pd.Series:
        if self.labels is None and self.label_column:
            raise TfvisError(f"tfvis takes one label a text: {self.notes[-1]}.")
        if self.labels is None:
            shown = columns.shown(self.table)
            raise TfvisError(f"No one column holds the labels, of {shown}.", "--label-column")
        return self.labels

    def summary(self, with_flags: bool = True) -> str:
        line = f"Read {len(self.texts):,} row(s): {'; '.join(self.notes)}."
        return line if with_flags else re.sub(r" \[--[a-z-]+\]", "", line)

    def meanings(self, pairs: Sequence[str]) -> dict[str, str]:
        """What pairs such as "5=good", "..2=bad" and "3=" say. A label that is left out means "".

        Once a range is given, every number that no pair covers is left out.
        """
        known = {name: name for name in self.classes}
        if self._names_column:  # A class may be called by its number too.
            codes = self.table.cells[self.label_column].drop_duplicates().map(spelling)
            known = dict(zip(codes, self.required_labels()[codes.index], strict=True)) | known
        numbers, meanings = numbers_of(known), dict[str, str]()
        for pair in pairs:
            self.required_labels()
            name, _, meaning = map(spelling, pair.rpartition("="))
            ends = numbers_of(written := [end.strip() for end in name.split("..")])
            low, high = ends.get(written[0], -math.inf), ends.get(written[-1], math.inf)
            inside = [each for each, value in numbers.items() if low <= value <= high]
            if name in known:
                inside = [name]
            elif not ends or {*written} - {"", *ends} or not (inside or ".." in name):
                own = listed([*map(self.spelled, self.classes)])
                start = f"one of the file's labels ({own}) or a range such as ..2"
                raise TfvisError(f"{pair!r} must begin with {start}.", "--map")
            elif ".." in name:
                meanings = {known[each]: "" for each in numbers} | meanings
            meanings |= {known[each]: meaning for each in inside}
        return {name: meaning for name, meaning in meanings.items() if name}

    def renamed(self, meanings: Mapping[str, str]) -> Self:
        if self.labels is None or not meanings:
            return self
        labels = self.labels.map(lambda name: meanings.get(name, name))
        words = f"labels read: {self._in_words(meanings) or 'as they are'}"
        if lost := int((labels == "").sum() - (self.labels == "").sum()):
            words += f", which leaves out {lost:,} row(s)"
        return replace(self, labels=labels, notes=(*self.notes, f"{words} [--map]"))

    def paired(
        self, labels: Sequence[str], meanings: Mapping[str, str] = {}, by_number: bool = True
    ) -> dict[str, str]:
        """The model's label for each of the file's that counts. Everything pairs labels here."""
        column = self.label_column or ""
        words = " ".join(columns.name_words(column if any(map(str.isalpha, column)) else "label"))
        by_number &= bool(self.label_was_named or meanings or _SENTIMENT_COLUMN.search(words))
        kept = [name for name in self.classes if meanings.get(name) != ""]  # Without -1, 0 is bad.
        guess = pair_labels(kept, labels, by_number) or pair_labels(self.classes, labels, by_number)
        meant = guess | pair_labels(list(meanings.values()), labels, by_number=False)
        # A model that learned each rating as a class knows it by its own name.
        own_names = pair_labels(kept, labels, by_number=False)
        pairs = {name: meant.get(meanings.get(name, name), own_names.get(name)) for name in kept}
        return {name: label for name, label in pairs.items() if label}

    def spelled(self, label: str) -> str:
        return self.spellings.get(label, label)

    def pairing_in_words(self, paired: Mapping[str, str], spellings: Mapping[str, str] = {}) -> str:
        """`spellings` are the model's, for its classes that this file does not name."""
        left_out = self._briefly([name for name in self.classes if name not in paired])
        parts = {"read": self._in_words(paired, spellings), "left out": left_out}
        return " ".join(f"Labels {how}: {which}." for how, which in parts.items() if which)

    def _in_words(self, meanings: Mapping[str, str], spellings: Mapping[str, str] = {}) -> str:
        """Such as "1, 2 as negative, 4, 5 as positive". It omits labels that keep their names."""
        changed = {name: new for name, new in meanings.items() if new not in (name, "")}
        olds = {new: [name for name in changed if changed[name] == new] for new in changed.values()}
        names = {**spellings, **self.spellings}
        return ", ".join(f"{self._briefly(olds[new])} as {names.get(new, new)}" for new in olds)

    def _briefly(self, names: list[str]) -> str:
        names = list(map(self.spelled, names))
        return ", ".join(names if len(names) <= 8 else [*names[:3], "…", names[-1]])

    def corrected(self, corrections: Mapping[int, str]) -> Self:
        """With new labels in some rows, each written in the table as its class's other rows are."""
        if not corrections:
            return self
        table, labels = self.table, self.required_labels()
        examples = {label: row for row, label in enumerate(labels) if label}
        for column in filter(None, (self.label_column, self._names_column)):
            place = table.places[column]
            written = {label: table.source[row + 1][place] for label, row in examples.items()}
            values = {row: written.get(label, label) for row, label in corrections.items()}
            table = table.with_cells(column, values)
        again = self.of(table, self.text_columns, self.label_column)
        return replace(again, texts=self.texts, label_was_named=self.label_was_named)


def tokens_or_problem(text: str, problem: str, tokenizer: Tokenizer) -> tuple[list[str], str]:
    if problem:
        return [], problem
    try:
        tokens = tokenizer.split(text)
    except TfvisError as error:
        return [], str(error)
    return tokens, "" if tokens else "The text is empty."
