"""Where filters' taps read, and what they scored, at chosen places of a record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tfvis.networks.record import ConvRecord, Record

NO_WORD = -1
LEAST_MOVE = 0.5  # positions, for a dynamic tap to count as moved


@dataclass(frozen=True)
class Taps:
    """A list of *placements*, each one filter at one position of one text.

    A placement whose activation is above zero is a *firing*.
    """

    layer: str
    # (placements,)
    text: np.ndarray
    filter: np.ndarray
    output: np.ndarray
    position: np.ndarray  # the regular position of the filter's centre tap
    activation: np.ndarray
    bias: np.ndarray  # counted once for each word table whose ReLU is open
    # (placements, taps)
    base: np.ndarray
    offset: np.ndarray
    # (placements, taps, 2): the inputs on either side of a tap, and what each gives it (Eq. 5-6)
    sides: np.ndarray
    parts: np.ndarray

    def only(self, chosen: np.ndarray) -> "Taps":
        """The placements that a mask or a list of indices chooses."""
        arrays = {name: value for name, value in vars(self).items() if name != "layer"}
        return Taps(self.layer, **{name: value[chosen] for name, value in arrays.items()})

    @property
    def location(self) -> np.ndarray:
        return np.asarray(self.base + self.offset)

    @property
    def score(self) -> np.ndarray:
        """With the bias, these add up to the activation."""
        return np.asarray(self.parts[..., 0] + self.parts[..., 1])


def read_taps(
    record: Record,
    layer: str,
    text: np.ndarray,
    filter: np.ndarray,
    output: np.ndarray,
    *,
    past_relu: bool = True,
) -> Taps:
    """With `past_relu`, a word table whose ReLU is shut gives no score and no bias."""
    conv = record.convs[layer]
    activation = conv.activation[text, output, filter]
    counts = np.ones((len(conv.sums), len(text)), bool)  # (tables, placements)
    if past_relu:
        counts = (conv.sums[:, text, output, filter] > 0) & (activation > 0)
    base = conv.positions[output][:, None] + conv.spacing[filter]
    offset = conv.offsets[text, output, :, filter]
    sides, weights = interpolation(base, offset, conv.scores.shape[2])
    tap = np.arange(base.shape[1])[:, None]
    place = np.ravel_multi_index(
        (text[:, None, None], sides, tap, filter[:, None, None]), conv.scores.shape[1:]
    )
    parts = np.zeros_like(weights)
    for scores, counted in zip(conv.scores, counts, strict=True):
        parts += scores.take(place) * weights * counted[:, None, None]
    return Taps(
        layer=layer,
        text=text,
        filter=filter,
        output=output,
        position=conv.positions[output],
        activation=activation,
        bias=conv.bias[filter] * counts.sum(0),
        base=base,
        offset=offset,
        sides=sides,
        parts=parts,
    )


def taps_at(record: Record, layer: str, places: Sequence[tuple[int, int]]) -> Taps:
    """By filter and position, in a record of one text."""
    filters = np.array([filter for filter, _ in places])
    outputs = record.convs[layer].positions.searchsorted([position for _, position in places])
    return read_taps(record, layer, np.zeros_like(filters), filters, outputs)


def interpolation(
    base: np.ndarray, offset: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Eq. 6 at base + offset: the two neighbours and their weights, on a new last axis.

    A neighbour that lies outside has no weight, and stands at the nearest end.
    """
    whole = np.floor(offset)
    left, fraction = base + whole.astype(int), offset - whole
    sides = np.stack([left, left + 1], -1)
    inside = sides.clip(0, length - 1)
    return inside, np.where(inside == sides, np.stack([1 - fraction, fraction], -1), 0)


def peak_outputs(conv: ConvRecord, texts: slice | np.ndarray = slice(None)) -> np.ndarray:
    """(texts, filters). A silent filter's peak is the place where it came closest to firing."""
    activation = conv.activation[texts]
    return np.where(activation > 0, activation, conv.sums[:, texts].max(0)).argmax(1)


def peak_taps(record: Record, layer: str) -> Taps:
    """Every filter at its peak in every text: all the first text's filters, then the next's."""
    outputs = peak_outputs(record.convs[layer])
    text, filter = np.indices(outputs.shape).reshape(2, -1)
    return read_taps(record, layer, text, filter, outputs.ravel())
