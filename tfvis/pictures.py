"""The plain data that `explain` makes from a trace, and `charts` draws."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import pandas as pd

from tfvis.text.typed import TypedText


@dataclass(frozen=True)
class FilterView:
    """One filter at one position of one text: what Figure 5 shows.

    A *position* counts the layer's inputs from 0: tokens in a first layer, pooled chunks after it.
    A *place* counts tokens in any layer, and may lie between two of them, or in the padding.
    """

    model: str
    layer: str
    filter: int
    switches: str
    is_off: bool  # this filter is among what is switched off
    prediction: str
    position: int  # of the filter's centre tap
    positions: list[int]  # all those that it could have
    at_peak: bool
    place: int  # the token that this firing leans on most
    activation: float
    bias: float  # with the taps' scores it adds up to the activation, if the filter fires
    read: tuple[int, ...]  # the tokens that it scored
    pattern: str  # the same, spelled
    picked: tuple[int, ...]  # the tokens that the user asked about
    words: pd.DataFrame  # those drawn: token, word, known, and the position that is centred nearest
    curve: pd.DataFrame  # position, activation, place: each position whose place is drawn
    # tap, kind, base, offset, location, score, reads (in words), regular (the place of
    # `base`) and places (those that it read)
    taps: pd.DataFrame
    token_count: int  # in the whole text
    notes: list[str]  # what a reader of the figure needs to be told

    @property
    def sum(self) -> str:
        """Such as "14.1 + 8.0 − 18.7 (bias) = 3.4". The bias takes the rounding."""
        if self.is_off:
            return "the filter is turned off"
        if self.activation <= 0:
            return "the scores and the bias come to zero or less"
        scores = [round(score, 1) for score in self.taps["score"].tolist()]
        bias = round(self.activation, 1) - sum(scores)
        terms = " ".join(f"{term:+z.1f}" for term in (*scores, bias)).removeprefix("+")
        return f"{terms.replace('+', '+ ').replace('-', '− ')} (bias) = {self.activation:.1f}"


@dataclass(frozen=True)
class Account:
    """An answer, as a few rows whose effects add up to its margin."""

    model: str
    switches: str  # such as "dynamic offsets off"
    labels: tuple[str, ...]
    label: str  # the answer, or the label that was asked about
    probability: float  # of that label
    side: str  # the class that effects count towards: the label, or if it is neutral, an end
    rival: str  # the class that they count against, or "the others" for their mean
    margin: float
    band: float | None  # the answer is neutral while the margin is within ± this
    doubt: str  # why the answer is neutral, or why the model has little to go on, or ""
    typed: TypedText
    # `Trace.reasons`' columns. The reasons for the side come first, then those against it, then
    # the rest and the baseline.
    rows: pd.DataFrame

    @property
    def reasons(self) -> list[tuple[int, ...]]:
        """The tokens of each row that is a reason."""
        return self.rows["tokens"].tolist()[:-2]

    @property
    def digits(self) -> int:
        """The fewest decimals that show on which side of the band's edge the margin lies."""
        if not self.band:
            return 1
        apart = (n for n in range(1, 5) if round(abs(self.margin), n) != round(self.band, n))
        return next(apart, 5)

    @property
    def way(self) -> int:
        return direction(self.labels, self.side, self.rival)

    def figures(self, digits: int) -> list[float]:
        """The rows' effects and the margin. “The rest” takes the rounding, so that they add up."""
        figures = [round(each, digits) for each in (*self.rows["effect"].tolist(), self.margin)]
        figures[-3] = round(figures[-3] + figures[-1] - sum(figures[:-1]), digits)
        return figures


def direction(labels: Sequence[str], side: str, rival: str) -> int:
    """The sign that is printed on an effect towards `side`.

    Negative is minus beside positive, whatever the answer is. So is the first of only two classes.
    """
    is_first_of_two = len(labels) == 2 and side == labels[0] and rival != "negative"
    return -1 if is_first_of_two or (side, rival) == ("negative", "positive") else 1


class Sample(NamedTuple):
    """The sample of a pooling layer that took a firing."""

    chunk: int
    size: int  # samples in a chunk
    sample: int  # its regular place in the chunk, from 0
    kind: str
    offset: float  # in positions


@dataclass(eq=False)
class Node:
    """A word, a firing, all the rest of a row, or the answer."""

    kind: Literal["word", "firing", "rest", "answer"]
    row: int  # the words are row 0, and the answer is the last
    layer: str = ""
    filter: int = -1
    position: int = 0
    place: int = -1  # the token over which it is drawn
    tokens: tuple[int, ...] = ()  # the words that its reason names
    pattern: str = ""  # the words that it scored
    activation: float = 0.0
    effect: float = 0.0
    sample: Sample | None = None
    reasons: set[int] = field(default_factory=set)  # those of the account on whose path it lies


class Flow(NamedTuple):
    source: Node
    target: Node
    effect: float  # the part of the margin that goes this way


class Stage(NamedTuple):
    """A row of firings."""

    layers: list[str]  # several, if they read the words side by side
    pool: str  # the chunk pooling that follows, or ""


@dataclass(frozen=True)
class NetworkView:
    """The way from the words to the answer.

    What flows into a node flows out of it, and what flows into the answer is the account's margin.
    """

    account: Account
    known: Sequence[bool]
    stages: list[Stage]
    flows: list[Flow]
    notes: list[str]  # a line or two on each layer
