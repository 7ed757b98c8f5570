"""Texts through a checkpoint, as the records that explanation reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tfvis.errors import TfvisError
from tfvis.explain.ledger import Reason, find_reasons
from tfvis.explain.reading import Reading
from tfvis.explain.typed import TypedText, nameable_tokens
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.record import Intervention, Record
from tfvis.networks.recording import record_batches, record_text


def read_text(model: Checkpoint, text: str, **changes: Any) -> Reading:
    """`changes` are fields of `Intervention`, such as `offsets`."""
    typed = TypedText(text, model.tokenizer.locate(text))
    if not typed.located:
        raise TfvisError("The text is empty.")
    known = [token in model.vocabulary for token in typed.tokens]
    rerun = partial(record_text, model.network, model.vocabulary.encode(typed.tokens))
    change = replace(Intervention(ledger=True), **changes)
    return Reading(model.name, model.labels, typed, known, rerun, change)


@dataclass(frozen=True)
class ReadBatch:
    indices: list[int]  # of its texts, among those given
    texts: list[TypedText]
    record: Record

    @cached_property
    def nameable(self) -> np.ndarray:
        return nameable_tokens([text.tokens for text in self.texts])

    @cached_property
    def reasons(self) -> list[list[Reason]]:
        return find_reasons(self.record, self.texts)


def read_batches(model: Checkpoint, texts: Sequence[str], **changes: Any) -> Iterator[ReadBatch]:
    """All the texts, in batches of like length. Reasons and effects need `ledger=True`."""
    typed = [TypedText(text, model.tokenizer.locate(text)) for text in texts]
    rows = [model.vocabulary.encode(text.tokens) for text in typed]
    for indices, record in record_batches(model.network, rows, Intervention(**changes)):
        yield ReadBatch(indices, [typed[index] for index in indices], record)
