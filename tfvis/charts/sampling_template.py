"""Figure 5's Vega-Lite specification, without its data. The live page draws with it too.

It is redrawn at every keystroke, so it has no scales to work out, and is the same for every text.
Where the words do not fit they slant, and where even that fails, the chart closes in on the taps.
"""

from tfvis.charts import style
from tfvis.charts.style import ACTIVATION, GREY, INK, TAP, Spec, expr, label, mark, tooltips

MATTERS = 0.25  # of the largest score among a filter's taps
_UPRIGHT, _SLANTED = 5.5, 3.7  # the fewest pixels that a character of the axis can have
_ROOMY = 7  # rows that are pulled apart differ only in the gap, so they give up their ends for this
_LINE = "M-1,0H1M0,-1M0,1"  # as tall as the other symbols, so that their labels line up
_KEY = [
    ("a tap's regular place", "circle", GREY),
    ("where it reads", "square", TAP),
    ("it scores against", style.HOLLOW, TAP),
    ("the filter's activation", _LINE, ACTIVATION),
]
_SIZES = {
    # Streamlit draws a chart once before its data arrives.
    "frame": "data('frame')[0] || {rows: 1, pitch: 310, low: 0, high: 1, near: 0, far: 1}",
    "gutter": "frame.aligned && width >= 560 ? 104 : 0",
    "headroom": "frame.headed && !gutter ? 18 : 0",
    "whole": "frame.high - frame.low",
    "focus": "frame.far - frame.near",
    "slanted": f"(frame.aligned ? focus : whole) * {_UPRIGHT} > width - gutter - 16",
    "margin": "gutter + 8 + (slanted ? max(8, frame.longest) * 1.6 : 0)",
    "room": "width - margin - 8",
    "least": f"slanted ? {_SLANTED} : frame.aligned ? {_ROOMY} : {_UPRIGHT}",
    "shown": "clamp(room / least, focus, whole)",
    "letter": "room / shown",
    "left": "clamp((frame.near + frame.far - shown) / 2, frame.low, frame.high - shown)",
    "font": "slanted ? 12 : min(letter / 0.52, frame.rows > 1 ? 16 : 22)",
    "column": "clamp(letter * 1.5, 6, 22)",
    "foot": "slanted ? 22 + 6.2 * max(8, frame.longest) : font + 16",
    "pitch": "headroom + max(frame.pitch, foot + (frame.aligned ? 54 : 126))",
    "height": "frame.rows * pitch",
    "rings": "headroom + 10",
    "ground": "pitch - foot",
    "heads": "rings + clamp((ground - rings) * 0.3, 20, 64)",
    "rise": "ground - heads - 42",
}


def _x(characters: str) -> str:
    along = f"({characters} - left)"
    return f"(margin + letter * (frame.flipped ? shown - {along} : {along}))"


def _y(pixels: str) -> str:
    return f"datum.row * pitch + {pixels}"


def _inside(characters: str) -> str:
    return f"clamp({characters}, left, left + shown)"


def _is_shown(characters: str, half: str = "0") -> str:
    return f"abs({characters} - left - shown / 2) + {half} <= shown / 2 + 0.4"


def _backdrop() -> list[Spec]:
    """The padding, the line on which the words stand, and the filter's regular span."""
    layers, ground, rings = [], _y("ground"), _y("rings")
    for start, end in (("datum.before", "datum.start"), ("datum.end", "datum.after")):
        start, end = _inside(start), _inside(end)
        wash = (_x(start), _y("heads"), _x(end), ground)
        middle = (_x(f"({start} + {end}) / 2"), _y("ground + 12"))
        text = f"({end} - {start}) * letter > 44 && !slanted ? 'padding' : ''"
        layers.append(mark("sentences", "rect", wash, fill=GREY, fillOpacity=0.1))
        layers.append(label("sentences", middle, text, color=GREY, fontSize=11))
    line = (_x(_inside("datum.start")), ground, _x(_inside("datum.end")), ground)
    span = (_x(_inside("datum.first")), rings, _x(_inside("datum.last")), rings)
    return [
        *layers,
        mark("sentences", "rule", line, color=GREY, opacity=0.5),
        mark("sentences", "rule", span, color=GREY, opacity=0.2, strokeWidth=14, strokeCap="round"),
    ]


def _taps() -> list[Spec]:
    """A ring, an arrow, and a column, which is hollow if the tap scores against its filter."""
    ring, read = (_x(_inside("datum.start")), _y("rings")), _x("datum.x")
    half, arrow = "max(0.5, datum.weight * column)", (*ring, read, _y("heads"))
    strength = expr(f"!({_is_shown('datum.x')}) ? 0 : datum.leads ? 1 : 0.28")
    tooltip = tooltips(reads="reads", score="score:+.1f", sum="all taps", tap="tap", kind="kind")
    tooltip += tooltips(base="regular position", offset="offset:+.2f")
    column = mark(
        "taps",
        "rect",
        (f"{read} - {half}", _y("heads"), f"{read} + {half}", _y("ground")),
        tooltip,
        fill=TAP,
        fillOpacity=expr("datum.score > 0 ? 0.45 : 0.001"),
        stroke=TAP,
        strokeWidth=expr("datum.score > 0 ? 0 : datum.leads ? 2 : 1"),
        opacity=strength,
    )
    # A figure stands beside a hollow column that is too narrow to hold it.
    aside = f"(datum.score > 0 || {half} > 14 ? 0 : ({read} < 40 ? 1 : -1) * ({half} + 14))"
    figure = (f"{read} + {aside}", _y("heads + 10 + datum.line * 12"))
    thickness, colour = expr("datum.leads ? 2 : 1"), expr(f"datum.leads ? '{TAP}' : '{GREY}'")
    has_ring = expr(f"{_is_shown('datum.start')} ? 1 : 0")
    return [
        column,
        mark("taps", "rule", arrow, color=TAP, strokeWidth=thickness, opacity=strength),
        style.arrowhead("taps", arrow, "datum.leads"),
        mark("taps", "point", ring, tooltip, color=colour, size=55, opacity=has_ring),
        label("taps", figure, "datum.label", fontSize=11),
    ]


def _activation() -> list[Spec]:
    """Rows that are pulled apart leave the eye to their taps, and only give the figure."""
    x, level = _x("datum.x"), _y("ground - rise * datum.activation / frame.highest")
    red: Spec = {"color": ACTIVATION, "opacity": expr("frame.aligned ? 0 : 1")}
    curve = mark("words", "line", (x, level), strokeWidth=2.5, strokeJoin="round", **red)
    curve["encoding"]["detail"] = {"field": "row"}
    side = f"({x} > width - 70 ? -1 : 1)"
    across = f"frame.aligned ? (gutter ? 1 : width - 2) : {x} + {side} * (column + 4)"
    down = f"frame.aligned ? {_y('(gutter ? rings + 19 : 9)')} : {level} - 7"
    amount = "(frame.aligned ? 'activation ' : '') + format(datum.activation, '.1f')"
    figure = label(
        "sentences",
        (across, down),
        f"datum.activation > 0 ? {amount} : 'silent'",
        color=ACTIVATION,
        fontSize=12,
        fontWeight=expr("frame.aligned ? 'normal' : 'bold'"),
        align=expr(f"(frame.aligned ? gutter : {side} > 0) ? 'left' : 'right'"),
    )
    return [curve, mark("sentences", "circle", (x, level), size=90, **red), figure]


def _words() -> list[Spec]:
    """A picked word has a frame or, if it slants, a bar over it. A click reports the word."""
    is_key, is_shown = "(datum.read || datum.picked)", _is_shown("datum.x", "datum.half")
    x, reach = _x("datum.x"), "min(datum.half * letter, datum.half * font * 0.56 + 3)"
    foot = _y("ground + (slanted ? 7 : font + 11)")
    frame = (f"{x} - {reach}", _y("ground + 3"), f"{x} + {reach}", foot)
    blue: Spec = {"fill": TAP, "fillOpacity": 0.16, "stroke": TAP, "strokeWidth": 1.5}
    start, end = (_x(_inside(f"datum.x {sign} datum.half")) for sign in "-+")
    cell = (start, _y("ground - 12"), end, _y("pitch"))
    edge = (f"{x} < width / 2 ? max(5, gutter) : width - 5", _y("ground + 12"))
    tooltip = tooltips(word="word", activation="activation:.2f")
    return [
        mark("words", "rect", frame, cornerRadius=4, opacity=expr("datum.picked ? 1 : 0"), **blue),
        label(
            "words",
            (x, _y("ground + (slanted ? 11 : font / 2 + 7.5)")),
            f"!({is_shown}) ? '' : {is_key} || letter > 2.5 ? datum.word : '·'",
            color=expr(f"datum.picked && slanted ? '{TAP}' : datum.known ? '{INK}' : '{GREY}'"),
            fontSize=expr(f"!slanted ? font : {is_key} ? 12 : min(11, letter * 3.2)"),
            angle=expr("slanted ? -60 : 0"),
            align=expr("slanted ? 'right' : 'center'"),
            limit=expr(f"slanted && !{is_key} ? (foot - 13) * 1.15 : 0"),
            **style.word_looks(is_key),
        ),
        label("words", edge, f"{is_shown} ? '' : '…'", color=GREY),
        mark("words", "rect", cell, tooltip, fill=GREY, fillOpacity=0.001, cursor="pointer"),
    ]


def _headings() -> list[Spec]:
    """Beside their rows or, on a narrow chart, over them."""
    bold: Spec = {"fontSize": 13, "fontWeight": "bold", "align": "left", "aria": True}
    heading = label("sentences", ("1", _y("(gutter ? rings + 2 : 9)")), "datum.heading", **bold)
    note = label(
        "sentences",
        ("gutter ? 1 : width - (frame.aligned ? 88 : 2)", _y("(gutter ? rings + 34 : 9)")),
        "gutter ? split(datum.note, '\\n') : replace(datum.note, '\\n', ' · ')",
        opacity=0.75,
        fontSize=12,
        align=expr("gutter ? 'left' : 'right'"),
        limit=expr("gutter || width - 96 * frame.aligned - 7 * length(datum.heading)"),
    )
    return [heading, note, style.key_layer(_KEY, shown="frame.aligned ? 3 : 4")]


SAMPLING_TEMPLATE = style.template(
    "One filter's activation along the text, and where its taps read",
    _SIZES,
    [*_backdrop(), *_taps(), *_activation(), *_headings(), *_words()],
    picks=["row", "token", "position"],
)
