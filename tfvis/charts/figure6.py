"""Figure 6: learned static locations against the regular grid, a small panel a filter."""

import math
from typing import Any

import altair as alt
import pandas as pd

from tfvis.charts.style import DOT, FIT_WIDTH, GREY, INK, TAP, key, tooltips

_PANEL_HEIGHT = 96
_LIFT = 26  # regular positions stand above the axis, so that taps which cross can be followed
_GUTTER = 1.5
_SMALL = {"height": 170, "margin": dict.fromkeys("lrtb", 4), "dragmode": False}


def shapes_chart(
    shapes: pd.DataFrame, columns: int = 4, *, axis_of: pd.DataFrame | None = None
) -> alt.LayerChart:
    """A panel for each filter in a table like `model.shapes()`, in the table's order.

    A `panel` column, if there is one, gives the titles. The axis also fits the table `axis_of`.
    """
    if shapes.empty:
        raise ValueError("There are no static taps to draw.")
    taps = shapes.assign(location=shapes["base"] + shapes["offset"])
    if "panel" not in taps:
        taps["panel"] = taps["layer"] + ", filter " + taps["filter"].astype(str)
    fitted = pd.concat([shapes, axis_of])
    reach = max(3, math.ceil(max((fitted["base"] + fitted["offset"]).abs())))
    number = taps.groupby("panel", sort=False).ngroup()
    taps["middle"] = number % columns * (2 * reach + _GUTTER)
    taps["y"] = number // columns * _PANEL_HEIGHT + 58
    taps["above"] = taps["y"] - _LIFT
    taps = taps.assign(start=taps["middle"] + taps["base"], x=taps["middle"] + taps["location"])
    panels = taps.drop_duplicates("panel")[["panel", "middle", "y"]]
    ticks = panels.merge(pd.DataFrame({"tick": range(-reach, reach + 1)}), how="cross")
    ticks["x"] = ticks["middle"] + ticks["tick"]

    grid = alt.Chart(ticks).encode(_plain_x("x"), _pixels("y"))
    numbers = grid.mark_text(dy=14, color=GREY, fontSize=11).encode(text="tick:Q")
    tooltip: Any = tooltips(panel="panel", tap="tap", base="regular position", offset="offset:+.2f")
    learned = alt.Chart(taps).encode(_pixels("y"), tooltip=tooltip)
    regular = learned.encode(_plain_x("start"), _pixels("above"))
    chart = alt.LayerChart(
        layer=[
            grid.mark_line(color=GREY, strokeWidth=1, opacity=0.6).encode(detail="panel:N"),
            grid.mark_tick(color=GREY, size=7, thickness=1, orient="vertical"),
            numbers.transform_filter(f"datum.tick % {math.ceil(reach / 3)} == 0"),
            alt.Chart(panels)
            .mark_text(dy=-16 - _LIFT, color=INK, fontSize=12)
            .encode(_plain_x("middle"), _pixels("y"), text="panel:N"),
            regular.mark_rule(color=TAP).encode(x2="x:Q", y2="y:Q"),
            regular.mark_point(color=GREY, size=60, opacity=1),
            learned.mark_circle(color=TAP, size=80, opacity=1).encode(_plain_x("x")),
            key(
                [("a tap's regular place", "circle", GREY), ("where it learned to read", DOT, TAP)]
            ),
        ]
    )
    return chart.properties(
        width=170 * min(columns, len(panels)),
        height=int(taps["y"].max()) + 26,
        autosize=FIT_WIDTH,
        view=alt.ViewBackground(stroke=None),
    )


def path_figure(path: pd.DataFrame) -> Any:
    """A Plotly figure of static taps' locations through training, over their regular ones."""
    import plotly.express as px  # slow to import, and only one page needs it

    figure = px.line(path, "epoch", "location", line_group="tap", color_discrete_sequence=[TAP])
    for base in path["base"].unique():
        figure.add_hline(base, line_dash="dot", line_color=GREY, line_width=1)
    return figure.update_layout(_SMALL, yaxis_showgrid=False)


def moves_figure(moves: pd.DataFrame) -> Any:
    """A Plotly figure from tap, offset and share: how often each dynamic tap moved how far."""
    import plotly.express as px

    figure = px.scatter(moves, "offset", "tap", size="share", hover_data={"share": ":.0%"})
    figure.update_traces(marker_color=TAP).update_yaxes(type="category", autorange="reversed")
    return figure.update_layout(_SMALL, xaxis_title="offset: a larger dot is more often")


def _pixels(field: str) -> alt.Y:
    """A y position that is already in pixels from the top."""
    return alt.Y(f"{field}:Q", scale=None, axis=None)


def _plain_x(field: str) -> alt.X:
    return alt.X(f"{field}:Q", scale=alt.Scale(nice=False, zero=False), axis=None)
