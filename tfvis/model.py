"""A trained model: it answers, and says why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from tfvis import arguments
from tfvis.errors import TfvisError
from tfvis.explain import tables
from tfvis.explain.firings import Firing, counted_firings, listed_firings, with_feeders
from tfvis.explain.ledger import Reason, find_reasons
from tfvis.explain.naming import ranked_words
from tfvis.explain.trace import Trace
from tfvis.networks.batches import all_logits
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.networks.record import Edit, Intervention, Record
from tfvis.networks.recording import edited_logits, record_batches, record_text
from tfvis.networks.shapes import conv_shapes
from tfvis.nn.sampling import Offsets
from tfvis.progress import Progress, collector_paused, in_chunks
from tfvis.text.typed import TypedText
from tfvis.text.vocabulary import UNKNOWN

Texts = str | Iterable[str]


class Model(Checkpoint):
    """Made by `load` or `train`. Safe to share between threads.

    Wherever it takes texts, a Series' index is kept, and an empty text gets no answer. `offsets`
    says which stay on: "all", "static", "dynamic" or "none". `progress` is called with the share
    of the work that is done.
    """

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> Self:
        given = (each.name for each in fields(checkpoint) if each.init)
        return cls(**{name: getattr(checkpoint, name) for name in given})

    @property
    def has_offsets(self) -> bool:
        return self.network.config.has_offsets

    def predict(
        self, texts: Texts, offsets: Offsets = "all", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """A row a text: text, label, p_<label> for each label, and a note if it is a guess."""
        listed, index = arguments.checked_texts(self, texts)
        change = Intervention(arguments.checked_offsets(offsets))
        parts = []
        for chunk in in_chunks(len(listed), progress):
            words = [self.tokenizer.split(text) for text in listed[chunk]]
            rows = [self.vocabulary.encode(text) for text in words]
            logits = all_logits(self.network, rows, change).double().numpy()
            parts.append(self._answers(listed[chunk], words, rows, logits))
        return pd.concat(parts).set_axis(index)

    def reasons(
        self, texts: Texts, offsets: Offsets = "all", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """Every text's reasons that have words, each text's largest first.

        The columns are `row`, the text's label in the index, and then those of `Trace.reasons`.
        """
        listed, index = arguments.checked_texts(self, texts)
        _, reasons = self._answers_and_reasons(listed, offsets, progress)
        return reasons.assign(row=index[reasons["row"]].to_flat_index())

    def explain(
        self,
        texts: Texts,
        top: int = 3,
        offsets: Offsets = "all",
        *,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """`predict`'s columns, then the largest reasons: reason_1, effect_1, reason_2, ..."""
        if not isinstance(top, int) or top < 0:
            raise TfvisError(f"top must be a whole number, 0 or more, not {top!r}.")
        listed, index = arguments.checked_texts(self, texts)
        answers, reasons = self._answers_and_reasons(listed, offsets, progress)
        ranks, columns = reasons.groupby("row").cumcount(), {}
        for rank in range(top):
            ranked = reasons[ranks == rank].set_index("row").reindex(answers.index)
            columns[f"reason_{rank + 1}"] = ranked["pattern"].fillna("")
            columns[f"effect_{rank + 1}"] = ranked["effect"]
        return answers.assign(**columns).set_axis(index)

    def firings(
        self, texts: Texts, layer: str = "conv1", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """What the reasons are made of: a row for each firing in `layer` that reaches an answer.

        The columns are row, layer, filter, position, activation, effect, towards, tokens and
        pattern. An earlier layer's effect is its part of the firings that it feeds.
        """
        listed, index = arguments.checked_texts(self, texts)
        layer = arguments.checked_layer(self, layer)
        found = []
        for chunk in in_chunks(len(listed), progress):
            typed = [self.read(text) for text in listed[chunk]]
            spell = cache(lambda row, tokens, typed=typed: typed[row].spell(tokens))
            rows = [
                (chunk.start + row, *tables.firing_row(each, spell(row, each.tokens), self.labels))
                for row, each in self._firings(typed, layer)
            ]
            found.append(tables.table_of(rows, {"row": "int64"} | tables.FIRING_COLUMNS))
        table = pd.concat(found).sort_values("row", kind="stable", ignore_index=True)
        return table.assign(row=index[table["row"]].to_flat_index())

    def activations(self, texts: Texts, layer: str = "conv1") -> pd.DataFrame:
        """A row a text, and a column a filter: its highest activation."""
        listed, index = arguments.checked_texts(self, texts)
        layer = arguments.checked_layer(self, layer)
        peaks = np.empty((len(listed), self.network.convs[layer].filters))
        for chunk in in_chunks(len(listed)):
            for record in self.records(listed[chunk]):
                peaks[chunk][record.rows] = record.convs[layer].activation.max(1)
        return pd.DataFrame(peaks, index).rename_axis(columns="filter")

    def trace(
        self, text: str, offsets: Offsets = "all", mute: Iterable[tuple[str, int]] = ()
    ) -> Trace:
        """`mute` lists filters to turn off, such as [("conv1", 3)]."""
        change = Intervention(
            arguments.checked_offsets(offsets), arguments.checked_filters(self, mute), ledger=True
        )
        typed = self.read(arguments.checked_text(text))
        if not typed.located:
            raise TfvisError("The text is empty.")
        rows = self.vocabulary.encode(typed.read_as)
        known = [row != UNKNOWN for row in rows]
        rerun = partial(record_text, self.network, rows)
        return Trace(self.name, self.labels, typed, known, rerun, change)

    def shapes(self) -> pd.DataFrame:
        """A row a static tap: layer, filter, tap, base, initial, offset, location."""
        return conv_shapes(self.network)

    def read(self, text: str) -> TypedText:
        """The text's tokens, which the `tokens` of a reason count."""
        return TypedText(text, self.tokenizer.locate(text))

    def chances(self, words: Iterable[Sequence[str]], offsets: Offsets = "all") -> np.ndarray:
        """(texts, classes) of probabilities, for texts that are already split into words."""
        rows = [self.vocabulary.encode(text) for text in words]
        return all_logits(self.network, rows, Intervention(offsets)).double().softmax(1).numpy()

    def records(self, texts: Iterable[str], **changes: Any) -> Iterator[Record]:
        """Passes over the texts, in batches. `changes` are fields of `Intervention`."""
        typed = [self.read(text) for text in texts]
        return record_batches(self.network, self._encoded(typed), typed, Intervention(**changes))

    def _encoded(self, typed: Sequence[TypedText]) -> list[list[int]]:
        return [self.vocabulary.encode(text.read_as) for text in typed]

    def _answers_and_reasons(
        self, texts: list[str], offsets: Offsets, progress: Progress | None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`predict`'s table and `reasons`' table, from one pass. Rows count the texts from 0."""
        change = Intervention(arguments.checked_offsets(offsets), ledger=True)
        chunks = in_chunks(len(texts), progress)
        parts = [self._explained(texts[chunk], chunk.start, change) for chunk in chunks]
        answers, reasons = zip(*parts, strict=True)
        return pd.concat(answers, ignore_index=True), pd.concat(reasons, ignore_index=True)

    @collector_paused()
    def _explained(
        self, texts: list[str], first_row: int, change: Intervention
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        typed = [self.read(text) for text in texts]
        rows = self._encoded(typed)
        logits, ledgers = self._ledgers(typed, rows, change)
        found = [
            (first_row + row, *tables.reason_row(reason, text, self.labels))
            for row, text in enumerate(typed)
            for reason in ledgers[row]
            if reason.tokens and reason.effect
        ]
        answers = self._answers(texts, [text.read_as for text in typed], rows, logits)
        return answers, tables.table_of(found, {"row": "int64"} | tables.REASON_COLUMNS)

    def _answers(
        self, texts: list[str], words: list[list[str]], rows: list[list[int]], logits: np.ndarray
    ) -> pd.DataFrame:
        logits[[not text for text in rows]] = np.nan
        notes = pd.Series(list(map(_note, words, rows)), dtype="str")
        return tables.answer_table(texts, self.labels, logits).assign(note=notes)

    def _ledgers(
        self, typed: list[TypedText], rows: list[list[int]], change: Intervention
    ) -> tuple[np.ndarray, dict[int, list[Reason]]]:
        """The texts' logits, and their reasons."""
        logits = np.empty((len(rows), len(self.labels)))

        def records() -> Iterator[Record]:
            for record in record_batches(self.network, rows, typed, change):
                logits[record.rows] = record.logits
                yield record

        def with_unknown(edits: Sequence[Edit]) -> np.ndarray:
            return edited_logits(self.network, rows, Intervention(change.offsets, unknown=edits))

        return logits, find_reasons(records(), with_unknown)

    def _firings(self, typed: list[TypedText], layer: str) -> Iterator[tuple[int, Firing]]:
        rows, change = self._encoded(typed), Intervention(ledger=True)
        if layer == list(self.network.convs)[-1]:
            for row, reasons in self._ledgers(typed, rows, change)[1].items():
                yield from ((row, firing) for reason in reasons for firing in reason.firings)
            return
        for record in record_batches(self.network, rows, typed, change):
            for counted in counted_firings(record):
                for taps, effects in with_feeders(record, *counted):
                    if taps.layer == layer:
                        taps, effects = taps.only(effects != 0), effects[effects != 0]
                        found = listed_firings(record, taps, effects, ranked_words(record, taps))
                        own = np.take(record.rows, taps.text).tolist()
                        yield from zip(own, found, strict=True)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {', '.join(self.labels)}>"


def load(name_or_folder: str | Path) -> Model:
    """A shipped model by its name, or any checkpoint by its folder."""
    return Model.of(load_checkpoint(name_or_folder))


def _note(words: Sequence[str], rows: list[int]) -> str:
    if UNKNOWN in rows and tables.is_mostly_unknown(words, [row != UNKNOWN for row in rows]):
        return tables.MOSTLY_UNKNOWN
    return ""
