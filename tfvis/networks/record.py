"""What one forward pass did, as NumPy arrays and plain values. Imports no torch.

Every picture is drawn from a record, so any network that can make one gets them all.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tfvis.text.typed import TypedText, nameable_tokens, word_numbers

if TYPE_CHECKING:
    from tfvis.nn.sampling import Offsets

WORDS = "the words"  # the source of a layer that reads word vectors, one position a token


class Edit(NamedTuple):
    row: int  # of the text
    tokens: tuple[int, ...]
    contrast: np.ndarray | None = None  # (classes,): the whole text's, which the edit must keep


@dataclass(frozen=True)
class Intervention:
    """How a pass is to differ from the ordinary one."""

    offsets: "Offsets" = "all"
    mute: Set[tuple[str, int]] = frozenset()  # (layer, filter): its activation becomes zero
    ledger: bool = False  # also take the gradient of the margin, which `contrast` describes
    label: int | None = None  # by default, each text's predicted one
    versus: int | None = None  # by default, the mean of the others
    # Run once for each edit. The records' rows then count the edits.
    deleted: Sequence[Edit] = ()  # without its tokens; only the logits are recorded
    unknown: Sequence[Edit] = ()  # with unknown words in their places, so that gaps stay


@dataclass(frozen=True)
class ConvRecord:
    """A convolution. Filters narrower than the widest end in taps of kind "", which score 0.

    An *input* is a position that the layer reads. An *output* is a place where a filter stands.
    A *table* is a word table; each has its own ReLU, and their activations add up (Eq. 10).
    """

    source: str | None  # the layer that feeds it, WORDS, or None if that is not known
    spans: np.ndarray | None  # (inputs, 2): each one's first token and one past its last, if known
    kind: np.ndarray  # (filters, taps): "static", "dynamic" or "fixed"
    spacing: np.ndarray  # (filters, taps): each tap's regular distance from the centre tap
    weight: np.ndarray  # (filters, taps, channels)
    bias: np.ndarray  # (filters,)
    positions: np.ndarray  # (outputs,): the input under the centre tap, which may be outside
    scores: np.ndarray  # (tables, texts, inputs, taps, filters): what a tap would score there
    offsets: np.ndarray  # (texts, outputs, taps, filters)
    sums: np.ndarray  # (tables, texts, outputs, filters), before the ReLU; -inf outside the text
    activation: np.ndarray  # (texts, outputs, filters)
    # Like `activation`, in a ledger, and only where no later convolution comes before the logits.
    gradient: np.ndarray | None = None
    # Like `activation`, in anyone's network, for a layer that reads the words: its effects along
    # every path, through later filters too.
    whole_effects: np.ndarray | None = None
    votes: np.ndarray | None = None  # (filters, classes): what a unit of activation adds to a logit
    # In anyone's network, for a layer that does not read the words itself. From outputs and
    # filters, it gives (placements, tokens): the score that each owes to each token.
    credit: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None

    @property
    def filters(self) -> int:
        return len(self.kind)

    @property
    def direct_effects(self) -> np.ndarray:
        """Each activation's effect along the paths that pass no later convolution."""
        return self.activation * (0 if self.gradient is None else self.gradient)

    @property
    def reads_words(self) -> bool:
        return self.source == WORDS


@dataclass(frozen=True)
class PoolRecord:
    """Chunk-max pooling. A channel is the sum of `folded` neighbouring filters of its source."""

    source: str
    folded: int
    kind: np.ndarray  # (samples,)
    offsets: np.ndarray  # (texts, chunks, samples, channels)
    samples: np.ndarray  # (texts, chunks, samples, channels), the values read


@dataclass(frozen=True)
class Record:
    """A batch of texts. Layers are in the order in which they ran."""

    lengths: np.ndarray  # (texts,), in tokens
    logits: np.ndarray  # (texts, classes); no classes if the network is not a classifier
    convs: dict[str, ConvRecord] = field(default_factory=dict)
    pools: dict[str, PoolRecord] = field(default_factory=dict)
    # (texts, classes), in a ledger: the margin is the sum of the logits times these.
    contrast: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))
    has_band: bool = False  # the logits are (−s/2, t, s/2)
    rows: list[int] = field(default_factory=list)  # of its texts, among all that were given
    texts: list[TypedText] = field(default_factory=list)

    @cached_property
    def nameable(self) -> np.ndarray:
        return nameable_tokens(self.texts)

    @cached_property
    def word_numbers(self) -> np.ndarray:
        return word_numbers(self.texts)


Rerun = Callable[[Intervention], Iterable[Record]]


def contrast_of(logits: np.ndarray, change: Intervention, has_band: bool = False) -> np.ndarray:
    """(texts, classes): 1 for the label, and −1 shared among the classes that it is compared with.

    On a scale with a neutral band, one end is compared with the other, even if neutral wins.
    """
    classes = np.eye(logits.shape[1])
    labels = logits.argmax(1) if change.label is None else np.full(len(logits), change.label)
    if change.versus is not None:
        return np.asarray(classes[labels] - classes[change.versus])
    if has_band:
        ends = np.where(labels == 1, 2 * (logits[:, 2] >= logits[:, 0]), labels)
        return np.asarray(classes[ends] - classes[2 - ends])
    return np.asarray(classes[labels] - (1 - classes[labels]) / (len(classes) - 1))


def token_spans(length: int) -> np.ndarray:
    """The spans of a layer that reads the words."""
    return np.arange(length)[:, None] + np.arange(2)


def chunk_spans(source: ConvRecord, size: int) -> np.ndarray | None:
    """A pooled position stands for the tokens on which its chunk's filters are centred."""
    if source.spans is None:
        return None
    edges = np.append(source.spans[:, 0], source.spans[-1, 1])
    first = source.positions[::size]
    past = first + size
    return edges[np.stack([first, past], 1).clip(0, len(source.spans))]
