"""A user's rows through a model."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, TypeVar

import pandas as pd

from tfvis.arguments import checked_text
from tfvis.errors import TfvisError
from tfvis.model import Model, Progress, in_chunks, text_hash, with_top_reasons
from tfvis.nn.sampling import Offsets
from tfvis.tables import Rows, table_bytes, tokens_or_problem
from tfvis.text.tokens import is_word
from tfvis.text.vocabulary import NEGATORS

POOR_FIT = 0.15  # the share of unknown words above which a model is likely to be out of its depth
T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Scored:
    """Every row keeps its place. One that cannot be scored has no label, and says why."""

    model: Model
    rows: Rows
    offsets: Offsets
    predictions: pd.DataFrame  # `predict`'s columns, any reasons, and problem
    facts: pd.DataFrame  # scored, confidence, words, unknown, negation
    reasons: pd.DataFrame  # `Model.reasons`, with `pattern` in lower case. Its rows count from 0.
    mapping: Mapping[str, str]  # the model's label for each of the file's that counts
    index: pd.Index  # of the texts as they were given
    _kept: dict[object, Any] = field(default_factory=dict)  # no label changes these

    @classmethod
    def of(
        cls,
        model: Model,
        rows: Rows,
        progress: Progress | None = None,
        offsets: Offsets = "all",
        explain: bool = True,
    ) -> Self:
        read = partial(tokens_or_problem, tokenizer=model.tokenizer)
        parts, found, counts = [], [], []
        for chunk in in_chunks(len(rows.texts), progress):
            texts = rows.texts[chunk]
            tokens, problems = zip(*map(read, texts, rows.problems[chunk]), strict=True)
            usable = [text if words else "" for text, words in zip(texts, tokens, strict=True)]
            if explain:
                answers, own = model.answers_and_reasons(usable, offsets)
                parts.append(with_top_reasons(answers, own, 3).assign(problem=problems))
                found.append(own.assign(row=own.row + chunk.start, pattern=own.pattern.str.lower()))
            else:
                parts.append(model.predict(usable, offsets).assign(problem=problems))
            for words in ([*filter(is_word, text)] for text in tokens):
                unknown = sum(word not in model.vocabulary for word in words)
                counts.append((len(words), unknown, not NEGATORS.isdisjoint(words)))
        predictions = pd.concat(parts, ignore_index=True).assign(text=rows.texts)
        facts = pd.DataFrame(counts, columns=["words", "unknown", "negation"]).assign(
            scored=predictions["problem"] == "",
            confidence=predictions[[f"p_{label}" for label in model.labels]].max(axis=1),
        )
        reasons = pd.concat(found or [pd.DataFrame()], ignore_index=True)
        mapping = rows.paired(model.labels)
        return cls(model, rows, offsets, predictions, facts, reasons, mapping, rows.texts.index)

    def relabelled(self, rows: Rows, mapping: Mapping[str, str]) -> Self:
        """The same texts with other labels. Nothing is explained again."""
        return replace(self, rows=rows, mapping=mapping)

    @property
    def table(self) -> pd.DataFrame:
        """For a file: the answers and the true label, the user's other columns, and `read_as`."""
        ours = self._for_a_file()
        table = with_other_columns(ours, self.rows, label=self.rows.labels is None)
        return table[sorted(table, key=lambda name: name == "read_as" and name in ours)]

    @property
    def unknown_share(self) -> float:
        return float(self.facts["unknown"].sum() / max(1, self.facts["words"].sum()))

    @property
    def hashes(self) -> pd.DataFrame:
        """Of each scored row's text: as `typed`, and as `read`, which its copies share."""
        return self._once("hashes", self._hashes)

    def spelled(self, label: str) -> str:
        """A label as people wrote it, in the model's training file or else in this one."""
        spellings = self.model.spellings if label in self.model.labels else self.rows.spellings
        return spellings.get(label, label)

    def spelled_out(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With every column of labels as people wrote them."""
        names = {"label", "true_label", "other_label", "twin_label", "towards"}.intersection(frame)
        return frame.assign(**{name: frame[name].map(self.spelled) for name in names})

    def to_bytes(self, kind: str) -> bytes:
        """A workbook holds the user's table exactly as it came, and then the answers."""
        if kind != "xlsx":
            return table_bytes(self.table, kind)
        ours = self._for_a_file().drop(columns=["text", "true_label"], errors="ignore")
        return self.rows.table.to_bytes(kind, beside=ours)

    def _for_a_file(self) -> pd.DataFrame:
        """Few files need a note or `read_as`, and a script may count on the others' places."""
        ours = self.spelled_out(self._with_labels())
        rare = {name: ours.pop(name) for name in ("note", "read_as")}
        return ours.assign(**{name: cells for name, cells in rare.items() if cells.ne("").any()})

    def _with_labels(self) -> pd.DataFrame:
        table = self.predictions.copy()
        if self.rows.labels is not None:
            table.insert(len(table.columns) - 1, "true_label", self.rows.labels)
        return table

    def _hashes(self) -> pd.DataFrame:
        model, rows, texts = self.model, self.rows, self.rows.texts[self.facts["scored"]]
        # A training row is still one when it is read through other columns.
        trained_on = tuple(model.recipe.get("data", {}).get("text_columns", ()))
        if trained_on not in ((), rows.text_columns) and {*trained_on} <= {*rows.table.cells}:
            again = Rows.of(rows.table, trained_on, "")
            others = again.texts.where(again.usable(model.tokenizer), "")[texts.index]
            texts = others.where(others.map(model.row_hash).isin(model.seen), texts)
        typed, read = texts.map(model.row_hash), texts.map(partial(reading, model))
        return pd.DataFrame({"typed": typed, "read": read})

    def _once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        result: T = self._kept[key]
        return result


def given_rows(texts: Iterable[str], labels: Iterable[object] | None) -> tuple[Rows, pd.Index]:
    """Also gives the index for tables of results: a Series keeps its own."""
    text_cells = _cells("texts", texts)
    label_cells = None if labels is None else _cells("labels", labels)
    if label_cells is not None and len(label_cells) != len(text_cells):
        raise TfvisError(f"There are {len(text_cells):,} texts but {len(label_cells):,} labels.")
    if not text_cells:
        raise TfvisError("There are no texts.")
    indexes = [each.index for each in (texts, labels) if isinstance(each, pd.Series)]
    if indexes and not indexes[0].equals(indexes[-1]):
        raise TfvisError("The texts and the labels have different indexes. Align them first.")
    rows = Rows.from_lists(text_cells, label_cells)
    return rows, indexes[0] if indexes else rows.texts.index


def _cells(name: str, values: Iterable[object]) -> list[str]:
    """As a file would hold them: a missing value is an empty cell."""
    no_column = (str, bytes, Mapping, Set, pd.DataFrame)
    if isinstance(values, no_column) or not isinstance(values, Iterable):
        raise TfvisError(f"{name} must be a list or a Series, not {type(values).__name__}.")
    # An array's or a tensor's own elements would be spelled with their type.
    column = pd.Series(values.tolist() if hasattr(values, "tolist") else list(values), dtype=object)
    if not all(map(pd.api.types.is_scalar, column)):
        raise TfvisError(f"{name} must hold one value a row.")
    cells = enumerate(column.where(column.notna(), ""))
    return [checked_text(str(value), f"{name}[{number}]") for number, value in cells]


def reading(model: Model, text: str) -> int:
    """A hash that copies share: texts that the model reads alike, once it has taken out the
    phrases that it ignores, corrected the spelling, and met the words that it does not know.
    """
    words = model.vocabulary.words
    return text_hash([words[row] for row in model.vocabulary.encode(model.tokenizer.split(text))])


def with_other_columns(frame: pd.DataFrame, rows: Rows, label: bool = True) -> pd.DataFrame:
    """`frame`, indexed by row, and then the user's columns but the text, under free names."""
    shown = [*rows.text_columns] if len(rows.text_columns) == 1 else []
    others = rows.table.cells.drop(columns=shown if label else [*shown, rows.label_column])
    names: list[str] = []
    for name in others.columns:
        free = name
        while free in frame or free in names or (free != name and free in others):
            free = f"file_{free}"
        names.append(free)
    return pd.concat([frame, others.set_axis(names, axis=1).loc[frame.index]], axis=1)
