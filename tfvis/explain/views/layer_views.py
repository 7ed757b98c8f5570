"""What lies around a filter's view: the whole text, the layer's other filters, and its pooling."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tfvis.explain.views.filter_view import filter_view
from tfvis.pictures import FilterView

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace


@dataclass(frozen=True)
class PoolingView:
    """Positions are those of the convolution before it, as Figure 5 draws them."""

    layer: str
    channel: int
    filters: range  # those whose activations are added up to make the channel
    curve: pd.DataFrame  # position, activation
    samples: pd.DataFrame  # chunk, sample, kind, base, offset, location, value, winner


def whole_text(trace: Trace, view: FilterView) -> pd.DataFrame:
    """position, activation and words, for the view's filter all along the text."""
    positions, activations = trace.activations(view.layer, view.filter)
    units = enumerate(trace.units(view.layer))
    words = {i: " ".join(trace.typed.words[unit.start : unit.stop]) for i, unit in units}
    positions = positions + view.shift  # as in Figure 5
    table = pd.DataFrame({"position": positions, "activation": activations})
    return table.assign(words=[words.get(position, "(padding)") for position in positions])


def view_of_same_text(trace: Trace, view: FilterView, layer: str) -> FilterView:
    """A view of `layer` whose window holds the place that `view` is centred on."""
    if layer == view.layer:
        return view
    own = trace.units(view.layer)
    token = min(own[min(max(0, view.position), len(own) - 1)].start, view.token_count - 1)
    position = next(i for i, unit in enumerate(trace.units(layer)) if token in unit)
    return filter_view(trace, layer, position=position)


def layer_map(trace: Trace, layer: str, window: pd.Series) -> pd.DataFrame:
    """filter, position and activation, for all filters at the positions in `window`."""
    conv = trace.layer(layer)
    drawn = np.isfinite(conv.sums[0, 0]) & np.isin(conv.positions, window)[:, None]
    filter, output = np.nonzero(drawn.T)
    return pd.DataFrame(
        {
            "filter": filter,
            "position": conv.positions[output],
            "activation": conv.activation[0, output, filter],
        }
    )


def pooling_view(trace: Trace, view: FilterView) -> PoolingView | None:
    """The chunks that the view's window touches. None if no chunk pooling follows its layer."""
    pools = trace.record.pools
    name = next((name for name, pool in pools.items() if pool.source == view.layer), None)
    if name is None:
        return None
    pool, first = pools[name], trace.layer(view.layer).positions[0]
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
