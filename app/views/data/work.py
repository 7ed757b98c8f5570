"""The tab's file, what its user has decided about it, and what has been computed from it.

All of it lives in the tab's session, and outlasts pages and models. A shared cache would outlive
the tab.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from tfvis import Model
from tfvis.corpus import Exploration
from tfvis.library import Library
from tfvis.model import Progress
from tfvis.tables import Rows
from tfvis.text import literal
from ui import link

T = TypeVar("T")
_ROW_HEIGHT, _TABLE_HEIGHT = 35, 283  # pixels


class Decision(NamedTuple):
    label: str | None  # one of the file's classes, or None to keep the row's own
    copies: tuple[int, ...]  # the rows that it holds for


@dataclass
class File:
    name: str
    content: bytes
    is_sample: bool = False
    serial: int = field(default_factory=count().__next__)  # keeps files' widgets apart
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    # By the sheet, and its column of labels. Each list is in the order of deciding.
    decisions: dict[object, list[Decision]] = field(default_factory=dict)
    # For the next model to ignore. Never a model's own, which only its trainer may read.
    phrases: tuple[str, ...] = ()
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def holds_work(self, model: Model) -> bool:
        return any(self.decisions.values()) or not {*self.phrases} <= {*model.ignore}

    def remember(self, task: str, inputs: object, compute: Callable[[Progress], T]) -> T:
        """The task's latest result, computed under a progress bar if its inputs have changed."""
        place = st.empty()  # always, so that nothing below it moves
        if task not in self._results or self._results[task][0] != inputs:
            try:
                place.progress(0.0, task)
                self._results[task] = (inputs, compute(lambda done: place.progress(done, task)))
            finally:
                place.empty()
        result: T = self._results[task][1]
        return result


@dataclass
class Work:
    """What every section works on."""

    model: Model
    library: Library
    file: File
    reading: object  # the sheet and the columns that gave `original`
    original: Rows  # before any correction
    meanings: Mapping[str, str]  # what a label of the file is read as; "" leaves its rows out
    decisions: list[Decision]

    @property
    def corrections(self) -> dict[int, str]:
        latest = {row: each.label for each in self.decisions for row in each.copies}
        before = self.original.required_labels
        return {row: label for row, label in latest.items() if label and label != before()[row]}

    @cached_property
    def rows(self) -> Rows:
        if not (corrections := self.corrections):
            return self.original
        return self.remember(
            "Correcting", corrections, lambda _: self.original.corrected(corrections)
        )

    @cached_property
    def found(self) -> Exploration:
        return self.explored_by(self.model)

    def explored_by(self, model: Model) -> Exploration:
        """Each model explains a file once, whatever then happens to its labels."""
        name, rows = literal(model.name), self.rows
        explained = self.remember(
            f"Explaining every row with {name}",
            model,
            lambda progress: Exploration.of(model, self.original, progress),
        )
        return self.remember(
            f"Pairing the labels with those of {name}",
            (explained, self.corrections, self.meanings),
            lambda _: explained.relabelled(rows, rows.paired(model.labels, self.meanings)),
        )

    def undo(self) -> None:
        del self.decisions[-1:]

    def other(self) -> link.Setting[str]:
        """The model to compare with: at first the plain twin, if there is one."""
        names = ["none", *(name for name in self.library.names if name != self.model.name)]
        return link.choice("other", names, self.library.twin_of(self.model) or "none", ["model"])

    def remember(self, task: str, inputs: object, compute: Callable[[Progress], T]) -> T:
        return self.file.remember(task, (self.reading, inputs), compute)

    def key(self, name: str) -> str:
        """A widget's key, which changes with the file and with how it is read."""
        return f"{name}_{self.file.serial}_{hash(self.reading)}"

    def choose_row(self, table: pd.DataFrame, alt: str, columns: Mapping[str, Any]) -> int:
        """Shows the table, and gives the position of its ticked row, at first the top one."""
        # A selection is a position, so it must not outlive the rows that it was made among.
        rows = pd.util.hash_pandas_object(table.iloc[:, 0]).to_numpy().tobytes()
        event = st.dataframe(
            table,
            height=min(_TABLE_HEIGHT, _ROW_HEIGHT * (len(table) + 1) + 3),
            hide_index=True,
            column_config=columns,
            placeholder="",
            alt=alt,
            key=self.key(f"table_{hash((alt, rows))}"),
            on_select="rerun",
            selection_mode="single-row-required",
        )
        return next(iter(event.selection.rows), 0)

    def edit_phrases(self) -> None:
        def keep() -> None:
            lines = (" ".join(line.split()) for line in st.session_state.phrases.splitlines())
            self.file.phrases = tuple(dict.fromkeys(filter(None, lines)))

        st.session_state.phrases = "\n".join(self.file.phrases)
        st.text_area(
            "Phrases for the next model to ignore, one a line",
            height=100,
            placeholder="In any letter case. Three dots stand for a few words.",
            key="phrases",
            on_change=keep,
        )
        if unlisted := len({*self.model.ignore} - {*self.file.phrases}):
            st.caption(f"This model ignores {unlisted:,} other phrase(s). A new network will not.")
