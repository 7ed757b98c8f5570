"""How the firings of a deeper convolution are made of the firings of the one before it.

With the offsets and the pooling's winners held still, each is a weighted sum of those, plus a bias.
A *slot* is one channel at one position of the deeper layer's input.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tfvis.explain.taps import Taps, interpolation, read_taps
from tfvis.networks.record import PoolRecord, Record


@dataclass(frozen=True)
class Feeding:
    fed: Taps
    feeders: Taps  # the earlier layer's firings that reach a slot
    slot: np.ndarray  # (feeders,)
    fraction: np.ndarray  # (feeders,): how much of its activation reaches the slot
    column: np.ndarray  # (fed,): numbers each text's placements from 0
    slopes: np.ndarray  # (texts, slots, columns): a fed placement's weight on each slot

    def back(self, values: np.ndarray) -> np.ndarray:
        """(feeders,): the gradient of Σ values × the fed placements' activations."""
        by_text = np.zeros((len(self.slopes), self.slopes.shape[2], 1), np.float32)
        by_text[self.fed.text, self.column, 0] = values
        by_slot = (self.slopes @ by_text)[..., 0]
        return np.asarray(by_slot[self.feeders.text, self.slot] * self.fraction)

    def forward(self, keys: np.ndarray, amounts: np.ndarray, size: int) -> np.ndarray:
        """(fed, size): what each fed placement receives under each key, such as a token.

        `keys` and `amounts` are (feeders, any): each feeder's activation, shared out among keys.
        """
        texts, slots, columns = self.slopes.shape
        feeder, entry = np.nonzero(amounts)
        text = self.feeders.text[feeder]
        sent = sparse.coo_array(
            (
                (amounts[feeder, entry] * self.fraction[feeder]).astype(np.float32),
                (text * size + keys[feeder, entry], text * slots + self.slot[feeder]),
            ),
            shape=(texts * size, texts * slots),
        )
        received = sent.tocsr() @ self.slopes.reshape(texts * slots, columns)
        return np.asarray(received.reshape(texts, size, columns)[self.fed.text, :, self.column])


def feeding_layer(record: Record, layer: str) -> str | None:
    """The convolution before this one, if the record knows of one."""
    source = record.convs[layer].source
    if source in record.pools:
        return record.pools[source].source
    return source if source in record.convs else None


def feeding_of(record: Record, fed: Taps, only_tap: int | None = None) -> Feeding | None:
    """`fed` must list its placements text by text. With `only_tap`, the other taps are left out."""
    earlier = feeding_layer(record, fed.layer)
    if earlier is None:
        return None
    conv, activation = record.convs[fed.layer], record.convs[earlier].activation
    channels = conv.weight.shape[2]
    if conv.source in record.pools:
        text, position, filter, output, fraction = _winners(record.pools[conv.source], activation)
        channel = filter // record.pools[conv.source].folded
    else:
        text, output, filter = np.nonzero(activation)
        position, channel, fraction = output, filter, np.ones(len(text), np.float32)
    column = np.arange(len(fed.text)) - np.searchsorted(fed.text, fed.text)
    return Feeding(
        fed=fed,
        feeders=read_taps(record, earlier, text, filter, output),
        slot=position * channels + channel,
        fraction=fraction,
        column=column,
        slopes=_slopes(record, fed, column, only_tap),
    )


def _winners(pool: PoolRecord, activation: np.ndarray) -> tuple[np.ndarray, ...]:
    """text, chunk, filter, output and fraction, for the firings that each winning sample read."""
    text, chunk, channel = np.nonzero(pool.samples.max(2))
    winner = pool.samples[text, chunk, :, channel].argmax(1)
    regular = chunk * len(pool.kind) + winner
    outputs, fractions = interpolation(
        regular, pool.offsets[text, chunk, winner, channel], activation.shape[1]
    )
    filters = channel[:, None] * pool.folded + np.arange(pool.folded)
    read = activation[text[:, None, None], outputs[:, :, None], filters[:, None]]
    row, side, fold = np.nonzero(read * fractions[:, :, None])
    return text[row], chunk[row], filters[row, fold], outputs[row, side], fractions[row, side]


def _slopes(record: Record, fed: Taps, column: np.ndarray, only_tap: int | None) -> np.ndarray:
    conv = record.convs[fed.layer]
    texts, inputs = conv.scores.shape[1:3]
    # K(p, q) = max(0, 1 - |p - q|)  (Eq. 6), as (placements, inputs, taps)
    distance = fed.location[:, None, :] - np.arange(inputs)[:, None]
    kernel = (1 - abs(distance)).clip(min=0).astype(np.float32)
    if only_tap is not None:
        kernel[..., np.arange(kernel.shape[-1]) != only_tap] = 0
    by_placement = kernel @ conv.weight[fed.filter]  # (placements, inputs, channels)
    slots = inputs * conv.weight.shape[2]
    slopes = np.zeros((texts, slots, column.max(initial=0) + 1), np.float32)
    slopes[fed.text, :, column] = by_placement.reshape(len(column), slots)
    return slopes
