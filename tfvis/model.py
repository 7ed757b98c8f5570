"""A trained model: it answers, says why, and keeps itself in a folder."""

import gc
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.torch
import torch
from torch import Tensor

from tfvis import arguments, checkpoint, folders
from tfvis.errors import TfvisError
from tfvis.explain import tables
from tfvis.explain.firings import Firing, firings_in
from tfvis.explain.ledger import Reason, find_reasons
from tfvis.explain.trace import Trace
from tfvis.networks.architectures import Network
from tfvis.networks.atlas_file import Atlas
from tfvis.networks.batches import all_logits
from tfvis.networks.layer import bank_shapes
from tfvis.networks.record import Edit, Intervention, Record
from tfvis.networks.recording import record_batches
from tfvis.nn.sampling import Offsets, checked_offsets
from tfvis.text.tokens import TOKENIZERS, Token, Tokenizer
from tfvis.text.typed import TypedText
from tfvis.text.vocabulary import UNKNOWN, Vocabulary

Texts = str | Iterable[str]
Progress = Callable[[float], object]  # is told the share of the work that is done

CHUNK = 4_096  # texts at a time, so that memory grows only by the result
_OF_ROWS = ("seen", "held_out", "held_out_chances", "own_words")  # in the history file


def in_chunks(count: int, progress: Progress | None = None) -> Iterator[slice]:
    """One or more slices that cover `count` rows. Progress is reported after each."""
    count = max(1, count)
    for start in range(0, count, CHUNK):
        yield slice(start, start + CHUNK)
        if progress:
            progress(min(1.0, (start + CHUNK) / count))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """For work that makes many small objects and no cycles.

    They would set off full collections, and each of those walks through all of torch's objects.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Made by `load` or `train`. Safe to share between threads, and to send to other processes.

    Wherever it takes texts, a Series' index is kept, and an empty text gets no answer. `offsets`
    says which stay on: "all", "static", "dynamic" or "none". `progress` is called with the share
    of the work that is done.
    """

    name: str
    network: Network
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    labels: tuple[str, ...]
    recipe: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)
    history: dict[str, Tensor] = field(default_factory=dict)  # the static taps' paths
    atlas: Atlas | None = None
    # The rest is what a model keeps of a user's file.
    spellings: dict[str, str] = field(default_factory=dict)  # by label: how the file spelled it
    own_words: frozenset[str] = frozenset()  # the vocabulary's words that came from the file
    seen: frozenset[int] = frozenset()  # the `row_hash` of each text that it learned from
    # By `row_hash`: each label's probability, as the model gave it before it learned that text.
    held_out: dict[int, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tokenizer", self.tokenizer.with_words(self.vocabulary))

    @property
    def has_offsets(self) -> bool:
        return self.network.config.has_offsets

    @property
    def ignore(self) -> tuple[str, ...]:
        """The phrases that it takes out of whatever it reads."""
        return self.tokenizer.ignored

    def predict(
        self, texts: Texts, offsets: Offsets = "all", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """A row a text: text, label, p_<label> for each label, note and read_as.

        The note says if the answer is a guess, and read_as lists the spellings that were corrected.
        """
        listed, index = arguments.checked_texts(self.tokenizer, texts)
        change = Intervention(checked_offsets(offsets))
        parts = []
        for chunk in in_chunks(len(listed), progress):
            read = [self.tokenizer.corrected(text) for text in listed[chunk]]
            rows = [self.vocabulary.encode(words) for words, _ in read]
            logits = all_logits(self.network, rows, change).double().numpy()
            parts.append(self._answers(listed[chunk], read, rows, logits))
        return pd.concat(parts).set_axis(index)

    def reasons(
        self, texts: Texts, offsets: Offsets = "all", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """Every text's reasons that have words, each text's largest first.

        The columns are `row`, the text's label in the index, and then those of `Trace.reasons`.
        """
        listed, index = arguments.checked_texts(self.tokenizer, texts)
        _, reasons = self.answers_and_reasons(listed, offsets, progress)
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
        listed, index = arguments.checked_texts(self.tokenizer, texts)
        answers, reasons = self.answers_and_reasons(listed, offsets, progress, top)
        return with_top_reasons(answers, reasons, top).set_axis(index)

    def firings(
        self, texts: Texts, layer: str = "conv1", *, progress: Progress | None = None
    ) -> pd.DataFrame:
        """What the reasons are made of: a row for each firing in `layer` that reaches an answer.

        The columns are row, layer, filter, position, activation, effect, towards, tokens and
        pattern. An earlier layer's effect is its part of the firings that it feeds.
        """
        listed, index = arguments.checked_texts(self.tokenizer, texts)
        layer = arguments.checked_layer(self.network, layer)
        found = []
        for chunk in in_chunks(len(listed), progress):
            typed = [self.read(text) for text in listed[chunk]]
            rows = [
                (chunk.start + row, *tables.firing_row(firing, typed[row], self.labels))
                for row, firing in self._firings(typed, layer)
            ]
            found.append(tables.table_of(rows, {"row": "int64"} | tables.FIRING_COLUMNS))
        table = pd.concat(found).sort_values("row", kind="stable", ignore_index=True)
        return table.assign(row=index[table["row"]].to_flat_index())

    def activations(self, texts: Texts, layer: str = "conv1") -> pd.DataFrame:
        """A row a text, and a column a filter: its highest activation."""
        listed, index = arguments.checked_texts(self.tokenizer, texts)
        layer = arguments.checked_layer(self.network, layer)
        peaks = np.empty((len(listed), self.network.convs[layer].filters))
        for chunk in in_chunks(len(listed)):
            for record in self.records(listed[chunk]):
                peaks[chunk][record.rows] = record.convs[layer].activation.max(1)
        return pd.DataFrame(peaks, index).rename_axis(columns="filter")

    def trace(
        self, text: str, offsets: Offsets = "all", mute: Iterable[tuple[str, int]] = ()
    ) -> Trace:
        """`mute` lists filters to turn off, such as [("conv1", 3)]."""
        muted = arguments.checked_filters(self.network, mute)
        change = Intervention(checked_offsets(offsets), muted, ledger=True)
        typed = self.read(arguments.checked_text(text))
        if not typed.located:
            raise TfvisError("The text is empty.")
        rows = self.vocabulary.encode(typed.read_as)
        known = [row != UNKNOWN for row in rows]
        rerun = partial(record_batches, self.network, [rows])
        return Trace(self.name, self.labels, typed, known, rerun, change)

    def shapes(self) -> pd.DataFrame:
        """A row a static tap: layer, filter, tap, base, initial, offset, location."""
        layers = self.network.convs.items()
        return bank_shapes((name, *bank) for name, own in layers for bank in own.numbered_banks())

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        """Writes the checkpoint that `load` opens. Only `overwrite` lets it replace another."""
        if not isinstance(folder, str | PathLike) or folder == "":
            raise TfvisError(f"Name a folder to save the model in, not {folder!r}.")
        files = {
            folders.WEIGHTS: safetensors.torch.save(checkpoint.stored_weights(self.network)),
            folders.HISTORY: safetensors.torch.save(self.history | self._of_rows()),
            # One line, so that no conversion of line ends can change its checksum.
            folders.VOCABULARY: json.dumps(self.vocabulary.words).encode(),
        }
        manifest = checkpoint.Manifest(
            tokenizer_version=self.tokenizer.version,
            labels=self.labels,
            network=self.network.config,
            ignore=self.ignore,
            spellings=self.spellings,
            recipe=self.recipe,
            metrics=self.metrics,
            sha256={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        )
        files[folders.CONFIG] = (manifest.model_dump_json(indent=2) + "\n").encode()
        if self.atlas:
            files[folders.ATLAS] = self.atlas.model_dump_json().encode()
        folders.write_folder(Path(folder), files, overwrite)

    # For the rest of tfvis. These do not check their arguments.

    def read(self, text: str) -> TypedText:
        """The text's tokens, which the `tokens` of a reason count."""
        return TypedText(text, self.tokenizer.locate(text))

    def row_hash(self, text: str) -> int:
        """The same for all copies of a text, whatever the model corrects or ignores."""
        return text_hash(TOKENIZERS[self.tokenizer.version].split(text))

    def chances(self, words: Iterable[Sequence[str]], offsets: Offsets = "all") -> np.ndarray:
        """(texts, classes) of probabilities, for texts that are already split into words."""
        rows = [self.vocabulary.encode(text) for text in words]
        return all_logits(self.network, rows, Intervention(offsets)).double().softmax(1).numpy()

    def records(self, texts: Iterable[str], **changes: Any) -> Iterator[Record]:
        """Passes over the texts, in batches. `changes` are fields of `Intervention`."""
        typed = [self.read(text) for text in texts]
        return self._records(typed, self._encoded(typed), Intervention(**changes))

    def answers_and_reasons(
        self,
        texts: list[str],
        offsets: Offsets = "all",
        progress: Progress | None = None,
        top: int | None = None,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`predict`'s table and `reasons`' table, from one pass. Rows count the texts from 0."""
        change = Intervention(checked_offsets(offsets), ledger=True)
        chunks = in_chunks(len(texts), progress)
        parts = [self._explained(texts[chunk], chunk.start, change, top) for chunk in chunks]
        answers, reasons = zip(*parts, strict=True)
        return pd.concat(answers, ignore_index=True), pd.concat(reasons, ignore_index=True)

    def _encoded(self, typed: Sequence[TypedText]) -> list[list[int]]:
        return [self.vocabulary.encode(text.read_as) for text in typed]

    def _records(
        self, typed: Sequence[TypedText], rows: list[list[int]], change: Intervention
    ) -> Iterator[Record]:
        for record in record_batches(self.network, rows, change):
            yield replace(record, texts=[typed[row] for row in record.rows])

    def _ledgers(
        self, typed: list[TypedText], rows: list[list[int]], change: Intervention
    ) -> Iterator[tuple[int, np.ndarray, list[Reason]]]:
        """Each text's row, logits and reasons, in no order."""

        def run_hidden(edits: Sequence[Edit]) -> Iterator[Record]:
            return record_batches(self.network, rows, replace(change, unknown=edits))

        for record in self._records(typed, rows, change):
            reasons = find_reasons(record, run_hidden)
            yield from zip(record.rows, record.logits, reasons, strict=True)

    @_collector_paused()
    def _explained(
        self, texts: list[str], first_row: int, change: Intervention, top: int | None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        typed = [self.read(text) for text in texts]
        rows = self._encoded(typed)
        logits, found = np.empty((len(texts), len(self.labels))), []
        for row, own_logits, reasons in self._ledgers(typed, rows, change):
            logits[row] = own_logits
            for reason in [each for each in reasons if each.tokens and each.effect][:top]:
                found.append((first_row + row, *tables.reason_row(reason, typed[row], self.labels)))
        found.sort(key=itemgetter(0))
        read = [(text.read_as, text.located) for text in typed]
        answers = self._answers(texts, read, rows, logits)
        return answers, tables.table_of(found, {"row": "int64"} | tables.REASON_COLUMNS)

    def _answers(
        self,
        texts: list[str],
        read: Sequence[tuple[list[str], Sequence[Token]]],
        rows: list[list[int]],
        logits: np.ndarray,
    ) -> pd.DataFrame:
        logits[[not text for text in rows]] = np.nan
        notes = map(_note, (words for words, _ in read), rows)
        corrections = map(tables.corrections, texts, (tokens for _, tokens in read))
        return tables.answer_table(texts, self.labels, logits).assign(
            note=pd.array(list(notes), "str"), read_as=pd.array(list(corrections), "str")
        )

    def _firings(self, typed: list[TypedText], layer: str) -> Iterator[tuple[int, Firing]]:
        rows, change = self._encoded(typed), Intervention(ledger=True)
        if layer == list(self.network.convs)[-1]:
            for row, _, reasons in self._ledgers(typed, rows, change):
                yield from ((row, firing) for reason in reasons for firing in reason.firings)
        else:
            for record in self._records(typed, rows, change):
                yield from firings_in(record, layer)

    def _of_rows(self) -> dict[str, Tensor]:
        """Hashes are sorted, so that they say nothing of the file's order."""
        held_out, words = sorted(self.held_out), enumerate(self.vocabulary.words)
        values: tuple[np.ndarray, ...] = (
            np.array(sorted(self.seen), np.int64),
            np.array(held_out, np.int64),
            np.array([self.held_out[row] for row in held_out], np.float32),
            np.array([row for row, word in words if word in self.own_words], np.int64),
        )
        named = zip(_OF_ROWS, values, strict=True)
        return {name: torch.from_numpy(value) for name, value in named if len(value)}

    def __getstate__(self) -> dict[str, Any]:
        """The tokenizer goes by its version, as in a checkpoint."""
        return vars(self) | {"tokenizer": (self.tokenizer.version, self.ignore)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version, ignore = state["tokenizer"]
        vars(self).update(state, tokenizer=TOKENIZERS[version].ignoring(ignore))
        self.__post_init__()

    def __repr__(self) -> str:
        return f"<Model {self.name}: {', '.join(self.labels)}>"


def load(name_or_folder: str | Path, *, with_atlas: bool = True) -> Model:
    """A shipped or trained model by its name, or any checkpoint by its folder."""
    folder = folders.locate(name_or_folder)
    manifest = checkpoint.read_manifest(folder)
    vocabulary = Vocabulary(
        json.loads(checkpoint.read_verified(folder / folders.VOCABULARY, manifest))
    )
    history = safetensors.torch.load(checkpoint.read_verified(folder / folders.HISTORY, manifest))
    network = checkpoint.read_network(folder, manifest)
    nothing = torch.empty(0, dtype=torch.int64)
    seen, held_out, chances, own_rows = (history.pop(name, nothing) for name in _OF_ROWS)
    own_words = frozenset(vocabulary.words[row] for row in own_rows.tolist())
    if manifest.format_version < 3:
        own_words = checkpoint.unrecorded_own_words(manifest.recipe, vocabulary.words)
    return Model(
        Path(name_or_folder).resolve().name,
        network,
        TOKENIZERS[manifest.tokenizer_version].ignoring(manifest.ignore),
        vocabulary,
        manifest.labels,
        manifest.recipe,
        manifest.metrics,
        history,
        checkpoint.read_atlas(folder, network) if with_atlas else None,
        manifest.spellings,
        own_words,
        frozenset(seen.tolist()),
        dict(zip(held_out.tolist(), chances.double().numpy(), strict=True)),
    )


def with_top_reasons(answers: pd.DataFrame, reasons: pd.DataFrame, top: int) -> pd.DataFrame:
    """Adds reason_1, effect_1 and so on. The reasons' `row` is a label in the answers' index."""
    ranks, columns = reasons.groupby("row").cumcount(), {}
    for rank in range(top):
        ranked = reasons[ranks == rank].set_index("row").reindex(answers.index)
        columns[f"reason_{rank + 1}"] = ranked["pattern"].fillna("")
        columns[f"effect_{rank + 1}"] = ranked["effect"]
    return answers.assign(**columns)


def text_hash(tokens: Sequence[str]) -> int:
    """Lets a model recognise the rows that it was trained on, without keeping them."""
    digest = hashlib.blake2b(" ".join(tokens).encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _note(words: Sequence[str], rows: list[int]) -> str:
    if UNKNOWN in rows and tables.is_mostly_unknown(words, [row != UNKNOWN for row in rows]):
        return tables.MOSTLY_UNKNOWN
    return ""
