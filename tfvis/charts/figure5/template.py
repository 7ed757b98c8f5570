"""Figure 5's Vega-Lite specification, without its data.

It is redrawn at every keystroke. So it has no scales to work out, and no mark that can stick out
of the plot, which would make Vega lay the chart out twice and change its height.
"""

from functools import cache
from typing import Any

import altair as alt

from tfvis.charts.figure5.layout import MATTERS, WORD_LINE, Bands
from tfvis.charts.palette import ACTIVATION, GREY, INK, TAP
from tfvis.charts.style import FIT_WIDTH, Spec, key, to_spec

_LEFT, _RIGHT = 30, 4  # margins, in pixels
_SLOT = f"((width - {_LEFT + _RIGHT}) / datum.slots)"  # pixels a position
_CHARACTER = 0.56  # its width, as a part of the font's size
_LINE = "M-1,0H1M0,-1M0,1"  # as tall as the other symbols, so that their labels line up
# Every figure draws all three, so the key need not change as the text does.
_KEY = [
    ("a tap's regular place", "circle", GREY),
    ("where it reads: wider counts for more", "square", TAP),
    ("the filter's activation", _LINE, ACTIVATION),
]
_TAP_TOOLTIP = [
    alt.Tooltip("reads:N"),
    alt.Tooltip("score:Q", format="+.1f"),
    alt.Tooltip("sum:N", title="all taps"),
    alt.Tooltip("tap:Q"),
    alt.Tooltip("kind:N"),
    alt.Tooltip("base:Q", title="regular position"),
    alt.Tooltip("offset:Q", format="+.2f"),
]
_QUIET: dict[str, Any] = {"tooltip": None, "aria": False}


@cache
def sampling_template(bands: Bands) -> Spec:
    layers = [*_padding(bands), *_backdrop(bands), *_taps(bands), *_curve(bands), _words(bands)]
    layers += _notes(bands)
    layers.append(key(_KEY))
    chart = alt.layer(*layers).properties(
        autosize=FIT_WIDTH,
        height=bands.bottom,
        description="One filter's activation along the text, and where its taps read",
    )
    return to_spec(chart) | {"config": {"view": {"stroke": None}}}


def _part(name: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(name))


def _across(place: str) -> str:
    """A position's distance from the left, in pixels."""
    slots = f"({place} - datum.left)"
    return f"({_LEFT} + (datum.flipped ? datum.slots - {slots} : {slots}) * {_SLOT})"


def _down(bands: Bands, pixels: int | str) -> str:
    return f"datum.row * {bands.bottom} + {pixels}"


def _at(**channels: int | str) -> dict[str, Any]:
    return {name: alt.value(alt.ExprRef(str(place))) for name, place in channels.items()}


def _padding(bands: Bands) -> list[alt.Chart]:
    """The zeros before the words and after them."""
    sides = (
        _part("sentences")
        .transform_fold(["before", "after"])
        .transform_filter("datum.value > 0")
        .transform_calculate(edge="datum.key == 'after' ? datum.end : datum.start - datum.value")
    )
    wash = sides.mark_rect(fill=GREY, fillOpacity=0.1, **_QUIET).encode(
        **_at(x=_across("datum.edge"), x2=_across("datum.edge + datum.value")),
        **_at(y=_down(bands, bands.plot_top), y2=_down(bands, bands.baseline)),
    )
    text = alt.ExprRef(f"datum.value * {_SLOT} > 46 ? 'padding' : ''")
    label = sides.mark_text(text=text, color=GREY, fontSize=11, **_QUIET).encode(
        **_at(x=_across("datum.edge + datum.value / 2"), y=_down(bands, bands.baseline + 13))
    )
    return [wash, label]


def _backdrop(bands: Bands) -> list[alt.Chart]:
    cells = (
        _part("curve")
        .mark_rect(fill=GREY, fillOpacity=0.001, cursor="pointer", aria=False)
        .encode(
            **_at(x=_across("datum.place - 0.5"), x2=_across("datum.place + 0.5")),
            **_at(y=_down(bands, bands.plot_top), y2=_down(bands, bands.baseline + 24)),
            tooltip=[
                alt.Tooltip("activation:Q", format=".2f"),
                alt.Tooltip("position:Q", title="with the filter's centre at"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["row", "position"], toggle=False))
    )
    levels = _part("sentences").transform_calculate(zero="0").transform_fold(["zero", "highest"])
    level, middle = _height(bands, "datum.value"), _down(bands, bands.filter)
    label = alt.ExprRef("datum.value ? format(datum.value, datum.value < 100 ? '.1f' : 'd') : '0'")
    return [
        cells,
        levels.mark_rule(
            color=GREY, opacity=alt.ExprRef("datum.value ? 0.15 : 0.5"), **_QUIET
        ).encode(**_at(x=_LEFT, x2=f"width - {_RIGHT}", y=level, y2=level)),
        levels.mark_text(text=label, align="right", color=ACTIVATION, fontSize=11, **_QUIET).encode(
            **_at(x=_LEFT - 4, y=level)
        ),
        _part("sentences")
        .mark_rule(color=GREY, opacity=0.2, strokeWidth=16, strokeCap="round", clip=True, **_QUIET)
        .encode(**_at(x=_across("datum.first"), x2=_across("datum.last"), y=middle, y2=middle)),
    ]


def _height(bands: Bands, activation: str) -> str:
    rise = f"{activation} / datum.highest * {bands.baseline - bands.plot_top}"
    return _down(bands, f"{bands.baseline} - {rise}")


def _taps(bands: Bands) -> list[alt.Chart]:
    """A tap that scores against its filter is a hollow column."""
    taps = _part("taps").encode(tooltip=_TAP_TOOLTIP)
    start, read = _across("datum.base"), _across("datum.location")
    top, head = _down(bands, bands.filter), _down(bands, bands.heads)
    half = f"max(0.5, datum.weight * clamp({_SLOT} * 0.3, 4, 20))"
    strength = alt.ExprRef(f"0.2 + 0.8 * min(1, datum.weight / {2 * MATTERS})")
    slope = f"atan2({bands.heads - bands.filter}, {read} - {start}) * 180 / PI"
    common: dict[str, Any] = {"color": TAP, "opacity": strength, "aria": False, "clip": True}
    return [
        taps.mark_rect(
            fillOpacity=alt.ExprRef("datum.score > 0 ? 0.55 : 0.001"),
            stroke=TAP,
            strokeWidth=alt.ExprRef("datum.score > 0 ? 0 : 1"),
            **common,
        ).encode(
            **_at(x=f"{read} - {half}", x2=f"{read} + {half}"),
            **_at(y=head, y2=_down(bands, bands.baseline)),
        ),
        taps.mark_rule(strokeWidth=alt.ExprRef("1 + datum.weight"), **common).encode(
            **_at(x=start, x2=read, y=top, y2=head)
        ),
        taps.mark_point(
            shape="triangle-right",
            angle=alt.ExprRef(slope),
            filled=True,
            size=alt.ExprRef(f"datum.weight < {MATTERS} ? 0 : 90"),
            **common,
        ).encode(**_at(x=read, y=head)),
        taps.mark_point(color=GREY, size=60, opacity=1, aria=False, clip=True).encode(
            **_at(x=start, y=top)
        ),
        taps.mark_text(color=INK, fontSize=11, clip=True, aria=False).encode(
            **_at(x=read, y=f"{head} + 13 + datum.tap % 2 * {(bands.plot_top - bands.heads) // 3}"),
            text="label:N",
        ),
    ]


def _curve(bands: Bands) -> list[alt.Chart]:
    place = _at(x=_across("datum.place"), y=_height(bands, "datum.activation"))
    curve = _part("curve").encode(**place)
    return [
        curve.mark_line(color=ACTIVATION, strokeWidth=2.5, **_QUIET).encode(detail="row:N"),
        curve.transform_filter("datum.chosen").mark_circle(
            color=ACTIVATION, opacity=1, size=110, **_QUIET
        ),
    ]


def _words(bands: Bands) -> alt.Chart:
    """Words that do not fit side by side slant, and are cut short at the foot of their row."""
    fitting_font = f"({_SLOT} / datum.characters / {_CHARACTER})"
    slanted = f"(!datum.chunked && {fitting_font} < 10.5)"
    sine = f"clamp(14 / {_SLOT}, 0.3, 1)"  # of the least slant at which neighbours do not touch
    room = bands.bottom - bands.baseline - 13
    x = _across("datum.position")
    words = _part("words").mark_text(
        color=alt.ExprRef(f"datum.known ? '{INK}' : '{GREY}'"),
        baseline="middle",
        fontSize=alt.ExprRef(
            f"datum.chunked ? 12 : {slanted} ? min(12, {_SLOT}) : min(18, {fitting_font})"
        ),
        angle=alt.ExprRef(f"{slanted} ? -asin({sine}) * 180 / PI : 0"),
        align=alt.ExprRef(f"{slanted} ? 'right' : 'center'"),
        dx=alt.ExprRef(f"{slanted} ? 6 : 0"),
        limit=alt.ExprRef(
            f"datum.chunked ? {_SLOT} - 2 : {slanted} ? min({room} / {sine}, "
            f"{x} / sqrt(1.001 - pow({sine}, 2))) + 4 : 2 * min({x}, width - {x})"
        ),
        fontWeight=alt.ExprRef("datum.read ? 'bold' : 'normal'"),
        fontStyle=alt.ExprRef("datum.known ? 'normal' : 'italic'"),
        tooltip=None,
        clip=True,
    )
    line = _down(bands, f"{bands.baseline + 13} + datum.line * {WORD_LINE}")
    chart: alt.Chart = words.encode(**_at(x=x, y=line), text="word:N")
    return chart


def _notes(bands: Bands) -> list[alt.Chart]:
    """A row with no heading shares its top line with the filter, so its note takes the far side."""
    sentences, y = _part("sentences"), _down(bands, 8)
    style: dict[str, Any] = {"color": INK, "fontSize": 13, "tooltip": None}
    on_left = f"!datum.heading && {_across('datum.last')} > width * 0.6"
    note = sentences.mark_text(align=alt.ExprRef(f"{on_left} ? 'left' : 'right'"), **style)
    return [
        sentences.mark_text(align="left", **style).encode(**_at(x=_LEFT, y=y), text="heading:N"),
        note.encode(**_at(x=f"{on_left} ? {_LEFT} : width - {_RIGHT}", y=y), text="note:N"),
    ]
