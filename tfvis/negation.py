"""Pulling two words apart, to see whether a filter's tap follows. Negation is the classic case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.pairs import Pair
from tfvis.explain.trace import Trace
from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.text.typed import TypedText

FILLERS: tuple[str, ...] = (
    "really",
    "in fact",
    ", in fact,",
    ", to be quite fair,",
    ", when all is said and done,",
)
MOST_FILLERS, LONGEST_FILLER = 8, 200  # characters
LEAST_SHARE = 0.03  # of a joint effect, for a filter to count as having a part in it


@dataclass(frozen=True)
class Preset:
    name: str
    text: str
    first: str
    second: str
    leans: str | None  # the right answer at every gap, if there is one
    fillers: tuple[str, ...] = FILLERS
    source: str = "ours"  # or "the paper"

    def tokens(self, model: Model) -> tuple[int, int]:
        """Where its two words stand in the text, as that model cuts it up."""
        words = model.read(self.text).tokens
        if self.first not in words or self.second not in words:
            raise TfvisError(f"This model ignores “{self.first}” or “{self.second}”.")
        return words.index(self.first), words.index(self.second)


_GOOD = Preset("not … good", "The film is not good.", "not", "good", "negative")
# The same words, with opposite answers: only a model that ties “not” to its word gets both.
_PRAISE = "The plot is not dull, and the cast is charming."
_BLAME = "The plot is dull, and the cast is not charming."
PRESETS = (
    _GOOD,
    Preset("not … bad", "The food was not bad.", "not", "bad", "positive"),
    replace(
        _GOOD,
        name="not so / not even / not nearly as good",
        fillers=("so", "even", "nearly as"),
        source="the paper",
    ),
    Preset(
        "but … ADJECTIVE",
        "It is slow, but effective.",
        "but",
        "effective",
        "positive",
        ("very", "it is", "it is also very"),
        "the paper",
    ),
    Preset(
        "more … than",
        "It is more fun than the book.",
        "more",
        "than",
        "positive",
        ("simple", "warmth and", "life, wit and"),
        "the paper",
    ),
    Preset(
        "never … again",
        "I will never go again.",
        "never",
        "again",
        "negative",
        ("ever", "want to", "pay money to", "let my friends make me"),
    ),
    Preset("two clauses: not … dull", _PRAISE, "not", "dull", "positive"),
    Preset("two clauses: not … charming", _BLAME, "not", "charming", "negative"),
)


@dataclass(frozen=True)
class Pulled:
    """The text with one filler between the two words. All rows of one pull share a filter."""

    gap: int  # tokens between the two
    text: str
    trace: Trace
    pair: Pair
    filter: int
    position: int  # at which to draw that filter
    reads_both: bool  # the words act together, and that filter has a part by reading both


def opening_pair(trace: Trace) -> Pair | None:
    """The pair that a page opens with: a skip capture, or else the main reasons' words.

    Those are the ends of the first reason, or a word from each of the first two. They count only
    if they do act together, as "not good" does.
    """
    if captured := next((reason.pair for reason in trace.ledger if reason.skip), None):
        return trace.pair(captured.first, captured.second)
    reasons = [reason.tokens for reason in trace.shown_reasons]
    words = reasons[0] if reasons and len(reasons[0]) > 1 else sum(reasons[:2], ())
    if len(set(words)) < 2:
        return None
    pair = trace.pair(min(words), max(words))
    return pair if pair.together else None


def pull_apart(
    model: Model,
    text: str,
    first: int,
    second: int,
    fillers: Sequence[str] = FILLERS,
    offsets: Offsets = "all",
    mute: Sequence[tuple[str, int]] = (),
) -> list[Pulled]:
    """The text as typed, then with each filler after the first word, the smallest gap first.

    Every joint effect counts towards the side that the text as typed takes.
    """
    bare = model.trace(text, offsets, mute)
    bare = bare.towards(bare.side)
    pair = bare.pair(first, second)
    traces, pairs = [bare], [pair]
    for filler in _checked(fillers):
        filled, shift = _filled(bare.typed, pair, filler)
        trace = model.trace(filled, offsets, mute).towards(bare.side)
        places = {token.start: index for index, token in enumerate(trace.typed.located)}
        one = places.get(bare.typed.located[pair.first].start)
        other = places.get(bare.typed.located[pair.second].start + shift)
        if one is None or other is None:
            raise TfvisError(f"With “{filler}”, the model no longer reads the two words.")
        traces.append(trace)
        pairs.append(trace.pair(one, other))

    # The filter that reads both words; or else the one with the largest part, or the most active.
    shares = np.array([_shares(each) for each in pairs])
    reading = (shares >= LEAST_SHARE) & np.array([each.links.reads_both for each in pairs])
    totals = (shares * reading if reading.any() else shares).sum(0)
    filter = int(totals.argmax()) if totals.any() else bare.view().filter
    rows = []
    for trace, pair, reads in zip(traces, pairs, reading[:, filter].tolist(), strict=True):
        gap, position = pair.second - pair.first - 1, int(pair.links.position[filter])
        rows.append(Pulled(gap, trace.typed.text, trace, pair, filter, position, reads))
    return sorted(rows, key=lambda row: row.gap)


def joint_table(rows: Sequence[Pulled], twin: Model | None = None) -> pd.DataFrame:
    """gap, model and joint: the joint effect at each gap, and the twin's on the same class."""
    found = [(row.gap, row.trace.name, row.pair.joint) for row in rows]
    if twin:
        for row in rows:
            pair = twin.trace(row.text).pair(row.pair.first, row.pair.second, row.trace.side)
            found.append((row.gap, twin.name, pair.joint))
    return pd.DataFrame(found, columns=["gap", "model", "joint"])


def summary(rows: Sequence[Pulled], leans: str | None = None) -> str:
    """What the stacked figure shows. Given the right answer, it also says where the model fails."""
    together, filter = sum(row.pair.together for row in rows), rows[0].filter
    reading = [row for row in rows if row.reads_both]
    if not together:
        line = "These words do not act together at any gap."
    elif not reading:
        line = (
            f"The words act together in {together} of {len(rows)} rows, "
            "but not through a filter that reads both."
        )
    else:
        # A tap that moves for one gap alone has not been seen to follow.
        follows = sum(bool(row.gap and row.pair.links.moved[filter]) for row in reading) > 1
        line = (
            f"Filter {filter} reads both words in {len(reading)} of {len(rows)} rows, "
            f"up to a gap of {reading[-1].gap}{', with a tap that moves to follow' * follows}."
        )
    if leans not in rows[0].trace.labels:
        return line
    wrong = [row for row in rows if row.trace.probabilities.idxmax() != leans]
    if not wrong:
        return f"{line} The answer is {leans} in every row, as it should be."
    return f"{line} The model fails in {len(wrong)} of {len(rows)} rows: it should say {leans}."


def _checked(fillers: Sequence[str]) -> list[str]:
    tidy = list(filter(None, dict.fromkeys(" ".join(each.split()) for each in fillers)))
    if len(tidy) > MOST_FILLERS or any(len(each) > LONGEST_FILLER for each in tidy):
        raise TfvisError(f"The limit is {MOST_FILLERS} fillers of {LONGEST_FILLER} characters.")
    return tidy


def _filled(typed: TypedText, pair: Pair, filler: str) -> tuple[str, int]:
    """The text with the filler in it, and how many characters that moves the second word."""
    text, start = typed.text, typed.located[pair.second].start
    at = typed.located[pair.first].end
    at += len(re.split(r"[\s,.;:!?]", text[at:start])[0])  # never inside a word such as "don't"
    if text[at:].startswith(","):
        filler = filler.removesuffix(",")
    before = "" if filler.startswith(",") else " "
    inserted = before + filler + (" " if at == start else "")
    return text[:at] + inserted + text[at:], len(inserted)


def _shares(pair: Pair) -> np.ndarray:
    """Each filter's share of the joint effect, if the two words do act together."""
    parts = np.asarray(pair.links.joint)
    return (parts / pair.joint).clip(min=0) if pair.together else np.zeros_like(parts)
