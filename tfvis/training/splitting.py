"""A user's rows as distinct texts: some to learn from, and some held out to measure with."""

import random
from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import dataclass

from tfvis.errors import TfvisError
from tfvis.networks.checkpoint.contents import text_hash
from tfvis.tables.own import OwnTexts, tokens_or_problem
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import TOKENIZERS, Tokenizer

MAX_CLASSES = 500
_MIN_TEXTS_A_CLASS = 3
_HELD_OUT_SHARE, _DEV_SHARE = 0.2, 0.15


@dataclass(frozen=True)
class DistinctTexts:
    labels: tuple[str, ...]
    rows: dict[int, Labelled]  # by the text's hash, in the file's order
    copies: int  # rows that repeat an earlier text
    unusable: int  # rows with no label, or no word to read


def distinct_texts(own: OwnTexts, tokenizer: Tokenizer) -> DistinctTexts:
    """Copies of a text become one row, with their commonest label."""
    plain, first, unusable = TOKENIZERS[tokenizer.version], dict[int, str](), 0
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for text, label, problem in zip(own.texts, own.required_labels(), own.problems, strict=True):
        tokens, _ = tokens_or_problem(text, problem, plain)
        if not (tokens and label) or (tokenizer.ignored and not tokenizer.split(text)):
            unusable += 1
            continue
        first.setdefault(key := text_hash(tokens), text)
        votes[key][label] += 1
    chosen = {key: counts.most_common(1)[0][0] for key, counts in votes.items()}
    sizes = Counter(chosen.values())
    labels = tuple(sorted({label for counts in votes.values() for label in counts}))
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise TfvisError(f"Training needs 2 to {MAX_CLASSES} labels; the file has {len(labels):,}.")
    if (fewest := sizes[rarest := min(labels, key=sizes.__getitem__)]) < _MIN_TEXTS_A_CLASS:
        raise TfvisError(
            f"The label {rarest!r} has {fewest} distinct text(s); each needs {_MIN_TEXTS_A_CLASS} "
            "or more. Merge it with another label, or leave it out.",
            flag="--map",
        )
    number = {label: index for index, label in enumerate(labels)}
    rows = {key: Labelled(text, number[chosen[key]]) for key, text in first.items()}
    return DistinctTexts(labels, rows, len(own.texts) - unusable - len(rows), unusable)


def split(texts: DistinctTexts, seed: int, seen: Set[int], with_dev: bool) -> Dataset:
    """Texts that a starting model has `seen` cannot measure the new one, so none is held out."""
    rest = dict(texts.rows)
    unseen = {key: row for key, row in rest.items() if key not in seen}
    test = [rest.pop(key) for key in _drawn(unseen, _HELD_OUT_SHARE, f"test {seed}", spare=2)]
    dev = [rest.pop(key) for key in _drawn(rest, _DEV_SHARE, f"dev {seed}", spare=1) if with_dev]
    return Dataset(texts.labels, list(rest.values()), dev, test)


def _drawn(rows: dict[int, Labelled], share: float, seed: str, spare: int) -> list[int]:
    """A text's own hash draws it, so that no corrected label or added row changes the others' lot.

    A small class still gives one text, and keeps `spare`.
    """
    lots: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for key, row in rows.items():
        lots[row.label].append((random.Random(f"{seed} {key}").random(), key))
    drawn = set()
    for own in lots.values():
        count = min(max(1, sum(lot < share for lot, _ in own)), max(0, len(own) - spare))
        drawn |= {key for _, key in sorted(own)[:count]}
    return [key for key in rows if key in drawn]
