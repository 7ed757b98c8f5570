"""What all the charts share."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt

_CAPTION_CHARACTERS = 90
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
FIT_WIDTH = alt.AutoSizeParams(type="fit-x", contains="padding")  # height is the plot's own
Spec = dict[str, Any]
AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart


def key(entries: list[tuple[str, str, str]]) -> alt.Chart:
    """A legend from (label, shape, colour), for marks whose positions are set by hand."""
    labels, shapes, colours = (list(column) for column in zip(*entries, strict=True))
    widths = [round(6.2 * len(label)) + 30 for label in labels]  # pixels, with symbol and gap
    legend = alt.Legend(
        title=None,
        orient="top",
        direction="horizontal",
        columns=alt.ExprRef(f"width >= {sum(widths)} ? 0 : max(1, floor(width / {max(widths)}))"),
        labelLimit=0,
        labelFontSize=12,
        symbolOpacity=1,
        symbolSize=90,
        rowPadding=0,
        offset=4,
        padding=0,
    )
    chart: alt.Chart = (
        alt.Chart(alt.InlineData([{"entry": label} for label in labels]))
        .mark_point(opacity=0, strokeWidth=2, aria=False, tooltip=None)
        .encode(
            x=alt.value(0),
            y=alt.value(0),
            shape=alt.Shape("entry:N", scale=alt.Scale(domain=labels, range=shapes), legend=legend),
            stroke=alt.Stroke(
                "entry:N", scale=alt.Scale(domain=labels, range=colours), legend=legend
            ),
            fill=alt.Fill(
                "entry:N",
                scale=alt.Scale(
                    domain=labels,
                    range=["transparent" if s == "circle" else c for _, s, c in entries],
                ),
                legend=legend,
            ),
        )
    )
    return chart


def caption_lines(caption: Sequence[str]) -> list[str]:
    texts = (printable(" ".join(text.split())) for text in caption)
    return [line for text in texts for line in textwrap.wrap(text, _CAPTION_CHARACTERS)]


def printable(text: str) -> str:
    """An SVG cannot hold control characters."""
    return _UNPRINTABLE.sub("\ufffd", text)


def captioned(spec: Spec, caption: Sequence[str]) -> alt.LayerChart:
    chart: alt.LayerChart = alt.LayerChart.from_dict(spec, validate=False)
    title = alt.Title(caption_lines(caption), fontSize=12, fontWeight="normal", anchor="start")
    return chart.properties(title=title)


def to_spec(chart: AnyChart | Spec) -> Spec:
    if isinstance(chart, dict):
        return chart
    spec: Spec = chart.to_dict(validate=False)
    spec.pop("config", None)
    return spec
