"""What lies around a filter's view: the whole text, the layer's other filters, and its pooling."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.explain.reading import Reading
from tfvis.explain.views.filter_view import FilterView, filter_view


@dataclass(frozen=True)
class PoolingView:
    """Positions are those of the convolution before it, as Figure 5 draws them."""

    layer: str
    channel: int
    filters: range  # those whose activations are added up to make the channel
    curve: pd.DataFrame  # position, activation
    samples: pd.DataFrame  # chunk, sample, kind, base, offset, location, value, winner


def whole_text(reading: Reading, view: FilterView) -> pd.DataFrame:
    """position, activation and words, for the view's filter all along the text."""
    positions, activations = reading.activations(view.layer, view.filter)
    units = enumerate(reading.units(view.layer))
    words = {i: " ".join(reading.typed.words[unit.start : unit.stop]) for i, unit in units}
    table = pd.DataFrame({"position": positions, "activation": activations})
    return table.assign(words=[words.get(position, "(padding)") for position in positions])


def view_of_same_text(reading: Reading, view: FilterView, layer: str) -> FilterView:
    """A view of `layer` whose window holds the place that `view` is centred on."""
    if layer == view.layer:
        return view
    own = reading.units(view.layer)
    token = min(own[min(max(0, view.position), len(own) - 1)].start, view.token_count - 1)
    position = next(i for i, unit in enumerate(reading.units(layer)) if token in unit)
    return filter_view(reading, layer, position=position)


def layer_map(reading: Reading, layer: str, window: pd.Series) -> pd.DataFrame:
    """filter, position and activation, for all filters at the positions in `window`."""
    conv = reading.layer(layer)
    drawn = np.isfinite(conv.sums[0, 0]) & np.isin(conv.positions, window)[:, None]
    filter, output = np.nonzero(drawn.T)
    return pd.DataFrame(
        {
            "filter": filter,
            "position": conv.positions[output],
            "activation": conv.activation[0, output, filter],
        }
    )


def pooling_view(reading: Reading, view: FilterView) -> PoolingView | None:
    """The chunks that the view's window touches. None if no chunk pooling follows its layer."""
    pools = reading.record.pools
    name = next((name for name, pool in pools.items() if pool.source == view.layer), None)
    if name is None:
        return None
    pool, first = pools[name], reading.layer(view.layer).positions[0]
    channel = view.filter // pool.folded
    values = pool.samples[0, :, :, channel].astype(float)
    offsets = pool.offsets[0, :, :, channel].astype(float).ravel()
    chunk, sample = np.indices(values.shape).reshape(2, -1)
    base = first + chunk * len(pool.kind) + sample
    samples = pd.DataFrame(
        {
            "chunk": chunk,
            "sample": sample,
            "kind": pool.kind[sample],
            "base": base,
            "offset": offsets,
            "location": base + offsets,
            "value": values.ravel(),
            "winner": (sample == values.argmax(1)[chunk]) & (values.ravel() > 0),
        }
    )
    samples = samples[np.isin(chunk, chunk[np.isin(base, view.curve["position"])])]
    activation = pool.input[0, :, channel].astype(float)
    curve = pd.DataFrame({"position": first + np.arange(len(activation)), "activation": activation})
    reach = samples[["base", "location"]].to_numpy()
    curve = curve[curve["position"].between(reach.min() - 1, reach.max() + 1)]
    filters = range(channel * pool.folded, (channel + 1) * pool.folded)
    return PoolingView(name, channel, filters, curve, samples)
