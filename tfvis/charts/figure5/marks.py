"""Figure 5: one filter's activation along a sentence, and where its taps read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import altair as alt
import pandas as pd

from tfvis.charts.figure5.layout import COMPACT, FULL, STACKED, Row, lay_out
from tfvis.charts.figure5.template import sampling_template
from tfvis.charts.style import Spec, captioned

if TYPE_CHECKING:
    from tfvis.explain.views.filter_view import FilterView

# In print, in pixels
_WORD_SLOT, _CHUNK_SLOT = 40, 84
_NARROWEST, _WIDEST = 620, 800


def sampling_chart(*views: FilterView) -> alt.LayerChart:
    """Figure 5 for one `trace.view()`, or for several stacked."""
    spec = sampling_spec(views)
    spec |= spec.pop("usermeta")["print"]
    captions = [view.caption for view in views] + [note for view in views for note in view.notes]
    return captioned(spec, list(dict.fromkeys(captions)))


def sampling_spec(views: Sequence[FilterView], compact: bool = False) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost: only the data is made anew."""
    if not views:
        raise ValueError("A sampling chart needs at least one view.")
    bands = COMPACT if compact else FULL if len(views) == 1 else STACKED
    if any(view.chunked for view in views):
        bands = bands.for_chunks()
    marks = lay_out(views, bands)
    return sampling_template(bands) | {
        "datasets": marks,
        "height": len(views) * bands.bottom,
        "usermeta": {"print": {"width": _printed_width(marks)}},
    }


def _printed_width(marks: dict[str, list[Row]]) -> int:
    slot = _CHUNK_SLOT if any(word["chunked"] for word in marks["words"]) else _WORD_SLOT
    return int(min(max(slot * marks["sentences"][0]["slots"], _NARROWEST), _WIDEST))


def sampling_numbers(views: Sequence[FilterView]) -> pd.DataFrame:
    """What the chart draws: a row for each position's activation, then one for each tap."""
    parts = []
    for sentence, view in enumerate(views, 1):
        words = view.units.set_index("position")["words"].map(" ".join)
        curve = view.curve.assign(drawn_at=view.curve["position"] + view.shift)
        curve["words"] = curve["drawn_at"].map(words)
        taps = view.taps.assign(position=view.position, activation=view.activation, bias=view.bias)
        rows = pd.concat([curve, taps.astype({"tap": "Int64", "base": "Int64"})])
        rows.insert(0, "filter", view.filter)
        rows.insert(0, "layer", view.layer)
        rows.insert(0, "sentence", sentence)
        parts.append(rows.assign(model=view.model, switches=view.switches, answer=view.prediction))
    return pd.concat(parts, ignore_index=True)
