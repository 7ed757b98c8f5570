"""A user's rows as some to learn from, and some held out to measure with. Copies stay together."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from tfvis.corpus.scored import reading
from tfvis.model import Model
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import Tokenizer

_HELD_OUT_SHARE, _DEV_SHARE = 0.2, 0.15

Copies = list[Labelled]


def distinct(rows: Iterable[Labelled], tokenizer: Tokenizer) -> list[Labelled]:
    """Rows with the same words become one, with their commonest label."""
    as_typed = tokenizer.with_words(None)
    return [_as_one(each) for each in _grouped(rows, lambda text: (*as_typed.split(text),))]


def split(
    rows: list[Labelled], model: Model, start: Model | None, seed: int, with_dev: bool
) -> Dataset:
    """Texts that `model` reads alike fall on one side, and count once in dev and in test.

    Those that `start` has learned cannot measure the new model, so none of them is held out.
    """
    groups = _grouped(rows, lambda text: reading(model, text))
    rest = {min(model.row_hash(row.text) for row in copies): copies for copies in groups}
    unseen = {key: copies for key, copies in rest.items() if not _has_learned(start, copies)}
    test = [rest.pop(key) for key in _drawn(unseen, _HELD_OUT_SHARE, f"test {seed}", spare=2)]
    dev = [rest.pop(key) for key in _drawn(rest, _DEV_SHARE, f"dev {seed}", spare=1) if with_dev]
    train = distinct((row for copies in rest.values() for row in copies), model.tokenizer)
    return Dataset(model.labels, train, [*map(_as_one, dev)], [*map(_as_one, test)])


def _grouped(rows: Iterable[Labelled], key: Callable[[str], Hashable]) -> Iterable[Copies]:
    groups: dict[Hashable, Copies] = defaultdict(list)
    for row in rows:
        groups[key(row.text)].append(row)
    return groups.values()


def _as_one(copies: Copies) -> Labelled:
    return Labelled(copies[0].text, Counter(row.label for row in copies).most_common(1)[0][0])


def _has_learned(model: Model | None, copies: Copies) -> bool:
    if model is None or not model.seen:
        return False
    return any({model.row_hash(text), reading(model, text)} & model.seen for text, _ in copies)


def _drawn(groups: dict[int, Copies], share: float, seed: str, spare: int) -> list[int]:
    """A text's hash as typed draws it, so that no corrected label, added row or ignored phrase
    changes the others' lot. A small class still gives one text, and keeps `spare`.
    """
    lots: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for key, copies in groups.items():
        lots[_as_one(copies).label].append((random.Random(f"{seed} {key}").random(), key))
    drawn = set()
    for own in lots.values():
        count = min(max(1, sum(lot < share for lot, _ in own)), max(0, len(own) - spare))
        drawn |= {key for _, key in sorted(own)[:count]}
    return [key for key in groups if key in drawn]
