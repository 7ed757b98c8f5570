"""Figure 5's Vega-Lite specification, without its data.

It is redrawn at every keystroke. So it has no scales to work out, and no mark that can stick out
of the plot, which would make Vega lay the chart out twice and change its height.
"""

from functools import cache
from typing import Any

import altair as alt

from tfvis.charts.figure5.layout import WORD_LINE, Bands
from tfvis.charts.style import AMBER, BLUE, FIT_WIDTH, GREY, INK, RED, Spec, key, to_spec

_LEFT, _RIGHT = 30, 4  # margins, in pixels
_SLOT = f"((width - {_LEFT + _RIGHT}) / datum.slots)"  # pixels a position
_CHARACTER = 0.56  # its width, as a part of the font's size
_LINE = "M-1,0H1M0,-1M0,1"  # as tall as the other symbols, so that their labels line up
KEY = {
    "activation": ("activation", _LINE, RED),
    "regular": ("regular position", "circle", GREY),
    "dynamic": ("dynamic tap", "square", BLUE),
    "static": ("static tap", "triangle-down", INK),
    "fixed": ("fixed tap", "triangle-down", GREY),
    "unknown": ("unknown word", "diamond", AMBER),
}
_TUTORIAL = "Each tap scores one place. Scores + bias = activation."
_TUTORIAL_WITHOUT_BIAS = "Each tap reads one place. The number is its score."
_TAP_TOOLTIP = [
    alt.Tooltip("tap:Q"),
    alt.Tooltip("kind:N"),
    alt.Tooltip("base:Q", title="regular position"),
    alt.Tooltip("offset:Q", format="+.2f"),
    alt.Tooltip("location:Q", title="read at", format=".2f"),
    alt.Tooltip("reads:N"),
    alt.Tooltip("score:Q", format="+.2f"),
]


@cache
def sampling_template(
    bands: Bands, entries: tuple[str, ...] = tuple(KEY), tutorial: bool = True
) -> Spec:
    """`entries` are those of the key, if it has one."""
    layers = [*_backdrop(bands), *_taps(bands), *_curve(bands), _scores(bands), *_words(bands)]
    layers += _notes(bands)
    if entries:
        hint = _TUTORIAL if bands.headed else _TUTORIAL_WITHOUT_BIAS  # the heading holds the bias
        layers.append(key([KEY[entry] for entry in entries], hint if tutorial else None))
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


def _backdrop(bands: Bands) -> list[alt.Chart]:
    cells = (
        _part("curve")
        .mark_rect(fill=GREY, fillOpacity=0.001, cursor="pointer", aria=False)
        .encode(
            **_at(x=_across("datum.position - 0.5"), x2=_across("datum.position + 0.5")),
            **_at(y=_down(bands, bands.plot_top), y2=_down(bands, bands.baseline + 24)),
            tooltip=[
                alt.Tooltip("centre:N", title="filter centred on"),
                alt.Tooltip("position:Q"),
                alt.Tooltip("activation:Q", format=".3f"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["row", "position"], toggle=False))
    )
    levels = _part("sentences").transform_calculate(zero="0").transform_fold(["zero", "highest"])
    level, middle = _height(bands, "datum.value"), _down(bands, bands.filter)
    label = alt.ExprRef("datum.value ? format(datum.value, datum.value < 100 ? '.1f' : 'd') : '0'")
    quiet: dict[str, Any] = {"tooltip": None, "aria": False}
    return [
        cells,
        levels.mark_rule(color=GREY, opacity=0.35, **quiet).encode(
            **_at(x=_LEFT, x2=f"width - {_RIGHT}", y=level, y2=level)
        ),
        levels.mark_text(text=label, align="right", color=RED, fontSize=11, **quiet).encode(
            **_at(x=_LEFT - 4, y=level)
        ),
        _part("sentences")
        .mark_rule(color=GREY, opacity=0.2, strokeWidth=16, strokeCap="round", clip=True, **quiet)
        .encode(**_at(x=_across("datum.first"), x2=_across("datum.last"), y=middle, y2=middle)),
    ]


def _height(bands: Bands, activation: str) -> str:
    rise = f"{activation} / datum.highest * {bands.baseline - bands.plot_top}"
    return _down(bands, f"{bands.baseline} - {rise}")


def _taps(bands: Bands) -> list[alt.Chart]:
    def by_kind(dynamic: object, other: object) -> alt.ExprRef:
        return alt.ExprRef(f"datum.kind == 'dynamic' ? {dynamic} : {other}")

    taps = _part("taps").encode(tooltip=_TAP_TOOLTIP)
    colour = by_kind(f"'{BLUE}'", f"datum.kind == 'static' ? '{INK}' : '{GREY}'")
    strength = "0.35 + 0.65 * min(1, datum.share * 3)"
    start, read = _across("datum.base"), _across("datum.location")
    top, head = _down(bands, bands.filter), _down(bands, bands.heads)
    slope = f"atan2({bands.heads - bands.filter}, {read} - {start}) * 180 / PI"
    below_score = _down(bands, f"(datum.kind == 'dynamic' ? {bands.heads} : {bands.plot_top})")
    common: dict[str, Any] = {"aria": False, "clip": True}
    return [
        taps.mark_rule(
            color=colour,
            strokeWidth=by_kind(f"clamp({_SLOT} * 0.5, 6, 30)", 1),
            strokeDash=by_kind([1, 0], [2, 3]),
            opacity=by_kind("0.18 + 0.5 * min(1, datum.share * 2)", strength),
            **common,
        ).encode(**_at(x=read, x2=read, y=below_score, y2=_down(bands, bands.baseline))),
        taps.mark_rule(
            color=colour, strokeWidth=1.6, opacity=alt.ExprRef(strength), **common
        ).encode(**_at(x=start, x2=read, y=top, y2=head)),
        taps.mark_point(
            shape="triangle-right",
            angle=by_kind(slope, 90),
            filled=True,
            size=by_kind(80, 110),
            color=colour,
            opacity=by_kind(1, strength),
            **common,
        ).encode(**_at(x=read, y=head)),
        taps.mark_point(color=GREY, size=60, strokeWidth=1.8, opacity=1, **common).encode(
            **_at(x=start, y=top)
        ),
    ]


def _scores(bands: Bands) -> alt.Chart:
    """Scores that would touch go down in steps, so the same ones are printed at every width."""
    in_order: dict[str, Any] = {"sort": [alt.SortField("location")], "groupby": ["row"]}
    apart = f"(datum.location - datum.before) * {_SLOT} > (datum.size + datum.size_before) / 2"
    score = "format(abs(datum.score) < 0.05 ? 0 : datum.score, '+.1f')"
    step = "(datum.step - 1) % 3 * (datum.worded ? 23 : 11)"
    chart: alt.Chart = (
        _part("taps")
        .transform_filter(f"datum.share >= {bands.least_share} || datum.carries")
        .transform_calculate(size=f"max(29, length(datum.carries) * 11 * {_CHARACTER})")
        .transform_window(before="lag(location)", size_before="lag(size)", **in_order)
        .transform_calculate(apart=f"{apart} ? 1 : 0", words="length(datum.carries)")
        .transform_window(crowd="sum(apart)", ignorePeers=True, **in_order)
        .transform_window(
            step="row_number()",
            worded="max(words)",
            sort=in_order["sort"],
            groupby=["row", "crowd"],
        )
        .mark_text(
            text=alt.ExprRef(f"datum.carries ? [{score}, datum.carries] : {score}"),
            color=INK,
            fontSize=11,
            lineHeight=11,
            clip=True,
            aria=False,
        )
        .encode(
            **_at(x=_across("datum.location"), y=_down(bands, f"{bands.heads + 14} + {step}")),
            tooltip=_TAP_TOOLTIP,
        )
    )
    return chart


def _curve(bands: Bands) -> list[alt.Chart]:
    place = _at(x=_across("datum.position"), y=_height(bands, "datum.activation"))
    curve = _part("curve").encode(**place)
    size = alt.ExprRef("datum.chosen ? 130 : 18")
    return [
        curve.mark_line(color=RED, strokeWidth=2, tooltip=None, aria=False).encode(detail="row:N"),
        curve.transform_filter("datum.chosen || datum.activation > 0").mark_circle(
            color=RED, opacity=1, size=size, tooltip=None, aria=False
        ),
    ]


def _words(bands: Bands) -> list[alt.Chart]:
    """Words that do not fit side by side slant, and are cut short at the foot of their row."""
    fitting_font = f"({_SLOT} / datum.characters / {_CHARACTER})"
    slanted = f"(!datum.chunked && {fitting_font} < 10.5)"
    sine = f"clamp(14 / {_SLOT}, 0.3, 1)"  # of the least slant at which neighbours do not touch
    room = bands.bottom - bands.baseline - 13
    x = _across("datum.position")
    words = _part("words").mark_text(
        color=INK,
        baseline="middle",
        fontSize=alt.ExprRef(
            f"datum.chunked ? 12 : {slanted} ? min(12, {_SLOT}) : min(16, {fitting_font})"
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
    unknown = (
        _part("words")
        .transform_filter("!datum.known")
        .mark_point(shape="diamond", filled=True, color=AMBER, size=90, opacity=1, aria=False)
    )
    line = _down(bands, f"{bands.baseline + 13} + datum.line * {WORD_LINE}")
    return [
        words.encode(**_at(x=x, y=line), text="word:N"),
        unknown.encode(
            **_at(x=x, y=_down(bands, bands.baseline)), tooltip=alt.value("unknown to the model")
        ),
    ]


def _notes(bands: Bands) -> list[alt.Chart]:
    """A row with no heading shares its top line with the filter, so its note takes the far side."""
    sentences, y = _part("sentences"), _down(bands, 8)
    style: dict[str, Any] = {"color": INK, "fontSize": 13, "tooltip": None}
    on_left = "false" if bands.headed else f"{_across('datum.last')} > width * 0.6"
    note = sentences.mark_text(align=alt.ExprRef(f"{on_left} ? 'left' : 'right'"), **style).encode(
        **_at(x=f"{on_left} ? {_LEFT} : width - {_RIGHT}", y=y), text="note:N"
    )
    if not bands.headed:
        return [note]
    room = alt.ExprRef(f"width - {_LEFT + _RIGHT} - length(datum.note) * 13 * {_CHARACTER}")
    heading = sentences.mark_text(align="left", limit=room, **style)
    return [heading.encode(**_at(x=_LEFT, y=y), text="heading:N"), note]
