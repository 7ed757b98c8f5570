"""What one channel of a pooling layer sampled, and which sample won each chunk."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.explain.filter_view import FilterView
from tfvis.explain.reading import Reading
from tfvis.explain.taps import first_position


@dataclass(frozen=True)
class PoolingView:
    """Positions are those of the convolution before it, as Figure 5 draws them."""

    layer: str
    channel: int
    curve: pd.DataFrame  # position, activation
    samples: pd.DataFrame  # chunk, sample, kind, base, offset, location, value, winner


def pooling_view(reading: Reading, view: FilterView) -> PoolingView:
    """The pooling of the filter in `view`, for the chunks that its window touches."""
    name = view.layer.replace("conv", "pool")
    pool, trace = reading.model.network.pools[name], reading.result.pools[name]
    channel = view.filter // 2 if view.layer == "conv2" else view.filter  # conv2 is folded in pairs
    first = first_position(reading.bank(view.layer, view.filter).conv)
    values, offsets = (t[0, channel].double().numpy() for t in (trace.samples, trace.offsets))
    chunk, sample = np.indices(values.shape).reshape(2, -1)
    base = first + chunk * pool.kernel_size + sample
    kinds = np.where(np.isin(sample, pool.static), "static", "dynamic")
    samples = pd.DataFrame(
        {
            "chunk": chunk,
            "sample": sample,
            "kind": "fixed" if pool.predictor is None else kinds,
            "base": base,
            "offset": offsets.ravel(),
            "location": base + offsets.ravel(),
            "value": values.ravel(),
            "winner": (sample == values.argmax(1)[chunk]) & (values.ravel() > 0),
        }
    )
    samples = samples[np.isin(chunk, chunk[np.isin(base, view.curve["position"])])]
    activation = trace.input[0, channel].double().numpy()
    curve = pd.DataFrame({"position": first + np.arange(len(activation)), "activation": activation})
    reach = samples[["base", "location"]].to_numpy()
    return PoolingView(
        name, channel, curve[curve["position"].between(reach.min() - 1, reach.max() + 1)], samples
    )
