"""Figure 5's Vega-Lite specification, without its data. The live page draws with it too.

It is redrawn at every keystroke, so it has no scales to work out, and is the same for every text.
Where the words do not fit they slant, and where even that fails, the chart closes in on the taps.
"""

from tfvis.charts.palette import ACTIVATION, GREY, INK, TAP
from tfvis.charts.style import HOLLOW, Spec, expr, key_layer, label, mark, template, tooltips

MATTERS = 0.25  # of the largest score among a filter's taps
_UPRIGHT, _SLANTED = 5.5, 3.7  # the fewest pixels that a character of the axis can have
_ROOMY = 7  # rows that are pulled apart differ only in the gap, so they give up their ends for this
_LINE = "M-1,0H1M0,-1M0,1"  # as tall as the other symbols, so that their labels line up
_KEY = [
    ("a tap's regular place", "circle", GREY),
    ("where it reads", "square", TAP),
    ("it scores against", HOLLOW, TAP),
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


_LEVEL = _y("ground - rise * datum.activation / frame.highest")


def _backdrop() -> list[Spec]:
    """The padding, the filter's regular span, and the line on which the words stand."""
    layers = []
    for start, end in (("datum.before", "datum.start"), ("datum.end", "datum.after")):
        start, end = _inside(start), _inside(end)
        wash = {"x": _x(start), "x2": _x(end), "y": _y("heads"), "y2": _y("ground")}
        middle = {"x": _x(f"({start} + {end}) / 2"), "y": _y("ground + 12")}
        text = f"({end} - {start}) * letter > 44 && !slanted ? 'padding' : ''"
        layers.append(mark("sentences", "rect", wash, fill=GREY, fillOpacity=0.1))
        layers.append(label("sentences", middle, text, color=GREY, fontSize=11))
    ground = {"x": _x(_inside("datum.start")), "x2": _x(_inside("datum.end")), "y": _y("ground")}
    layers.append(mark("sentences", "rule", ground | {"y2": ground["y"]}, color=GREY, opacity=0.5))
    span = {"x": _x(_inside("datum.first")), "x2": _x(_inside("datum.last")), "y": _y("rings")}
    span["y2"] = span["y"]
    return [
        *layers,
        mark("sentences", "rule", span, color=GREY, opacity=0.2, strokeWidth=14, strokeCap="round"),
    ]


def _taps() -> list[Spec]:
    """A tap that scores against its filter is a hollow column."""
    start, read = _x(_inside("datum.start")), _x("datum.x")
    half = "max(0.5, datum.weight * column)"
    strength = expr(f"!({_is_shown('datum.x')}) ? 0 : datum.leads ? 1 : 0.28")
    tooltip = tooltips(
        reads="reads",
        score="score:+.1f",
        sum="all taps",
        tap="tap",
        kind="kind",
        base="regular position",
        offset="offset:+.2f",
    )
    column = {"x": f"{read} - {half}", "x2": f"{read} + {half}"}
    column |= {"y": _y("heads"), "y2": _y("ground")}
    # A figure stands beside a hollow column that is too narrow to hold it.
    aside = f"(datum.score > 0 || {half} > 14 ? 0 : ({read} < 40 ? 1 : -1) * ({half} + 14))"
    slope = f"atan2(heads - rings, {read} - {start})"
    return [
        mark(
            "taps",
            "rect",
            column,
            tooltip,
            fill=TAP,
            fillOpacity=expr("datum.score > 0 ? 0.45 : 0.001"),
            stroke=TAP,
            strokeWidth=expr("datum.score > 0 ? 0 : datum.leads ? 2 : 1"),
            opacity=strength,
        ),
        mark(
            "taps",
            "rule",
            {"x": start, "x2": read, "y": _y("rings"), "y2": _y("heads")},
            color=TAP,
            strokeWidth=expr("datum.leads ? 2 : 1"),
            opacity=strength,
        ),
        mark(
            "taps",
            "point",
            {"x": f"{read} - 5 * cos({slope})", "y": _y(f"heads - 5 * sin({slope})")},
            shape="triangle-right",
            angle=expr(f"{slope} * 180 / PI"),
            filled=True,
            color=TAP,
            size=110,
            opacity=expr("datum.leads ? 1 : 0"),
        ),
        mark(
            "taps",
            "point",
            {"x": start, "y": _y("rings")},
            tooltip,
            color=expr(f"datum.leads ? '{TAP}' : '{GREY}'"),
            size=55,
            opacity=expr(f"{_is_shown('datum.start')} ? 1 : 0"),
        ),
        label(
            "taps",
            {"x": f"{read} + {aside}", "y": _y("heads + 10 + datum.line * 12")},
            "datum.label",
            fontSize=11,
        ),
    ]


def _activation() -> list[Spec]:
    """Rows that are pulled apart leave the eye to their taps, and only give the figure."""
    drawn = expr("frame.aligned ? 0 : 1")
    curve = mark("words", "line", {"x": _x("datum.x"), "y": _LEVEL}, color=ACTIVATION)
    curve["mark"] |= {"strokeWidth": 2.5, "strokeJoin": "round", "opacity": drawn}
    curve["encoding"]["detail"] = {"field": "row"}
    dot = {"x": _x("datum.x"), "y": _LEVEL}
    side = f"({dot['x']} > width - 70 ? -1 : 1)"
    figure = {
        "x": f"frame.aligned ? (gutter ? 1 : width - 2) : {dot['x']} + {side} * (column + 4)",
        "y": f"frame.aligned ? {_y('(gutter ? rings + 19 : 9)')} : {_LEVEL} - 7",
    }
    amount = "(frame.aligned ? 'activation ' : '') + format(datum.activation, '.1f')"
    return [
        curve,
        mark("sentences", "circle", dot, color=ACTIVATION, opacity=drawn, size=90),
        label(
            "sentences",
            figure,
            f"datum.activation > 0 ? {amount} : 'silent'",
            color=ACTIVATION,
            fontSize=12,
            fontWeight=expr("frame.aligned ? 'normal' : 'bold'"),
            align=expr(f"(frame.aligned ? gutter : {side} > 0) ? 'left' : 'right'"),
        ),
    ]


def _words() -> list[Spec]:
    """A picked word has a frame or, if it slants, a bar over it. A click reports the word."""
    is_key, is_shown = "(datum.read || datum.picked)", _is_shown("datum.x", "datum.half")
    x = _x("datum.x")
    reach = "min(datum.half * letter, datum.half * font * 0.56 + 3)"
    picked = {"x": f"{x} - {reach}", "x2": f"{x} + {reach}", "y": _y("ground + 3")}
    picked["y2"] = _y("ground + (slanted ? 7 : font + 11)")
    cell = {"x": _x(_inside("datum.x - datum.half")), "x2": _x(_inside("datum.x + datum.half"))}
    cell |= {"y": _y("ground - 12"), "y2": _y("pitch")}
    return [
        mark(
            "words",
            "rect",
            picked,
            fill=TAP,
            fillOpacity=0.16,
            stroke=TAP,
            strokeWidth=1.5,
            cornerRadius=4,
            opacity=expr("datum.picked ? 1 : 0"),
        ),
        label(
            "words",
            {"x": x, "y": _y("ground + (slanted ? 11 : font / 2 + 7.5)")},
            f"!({is_shown}) ? '' : {is_key} || letter > 2.5 ? datum.word : '·'",
            color=expr(f"datum.picked && slanted ? '{TAP}' : datum.known ? '{INK}' : '{GREY}'"),
            fontSize=expr(f"!slanted ? font : {is_key} ? 12 : min(11, letter * 3.2)"),
            fontWeight=expr(f"{is_key} ? 'bold' : 'normal'"),
            fontStyle=expr("datum.known ? 'normal' : 'italic'"),
            angle=expr("slanted ? -60 : 0"),
            align=expr("slanted ? 'right' : 'center'"),
            limit=expr(f"slanted && !{is_key} ? (foot - 13) * 1.15 : 0"),
            aria=True,
        ),
        label(
            "words",
            {"x": f"{x} < width / 2 ? max(5, gutter) : width - 5", "y": _y("ground + 12")},
            f"{is_shown} ? '' : '…'",
            color=GREY,
        ),
        mark(
            "words",
            "rect",
            cell,
            tooltips(word="word", activation="activation:.2f"),
            fill=GREY,
            fillOpacity=0.001,
            cursor="pointer",
        ),
    ]


def _headings() -> list[Spec]:
    """Beside their rows or, on a narrow chart, over them."""
    heading = {"x": "1", "y": _y("(gutter ? rings + 2 : 9)")}
    note = {"x": "gutter ? 1 : width - (frame.aligned ? 88 : 2)"}
    note["y"] = _y("(gutter ? rings + 34 : 9)")
    return [
        label(
            "sentences",
            heading,
            "datum.heading",
            fontSize=13,
            fontWeight="bold",
            align="left",
            aria=True,
        ),
        label(
            "sentences",
            note,
            "gutter ? split(datum.note, '\\n') : replace(datum.note, '\\n', ' · ')",
            opacity=0.75,
            fontSize=12,
            align=expr("gutter ? 'left' : 'right'"),
            limit=expr("gutter || width - 96 * frame.aligned - 7 * length(datum.heading)"),
        ),
    ]


def _key() -> Spec:
    return key_layer(_KEY, shown="frame.aligned ? 3 : 4")


SAMPLING_TEMPLATE = template(
    "One filter's activation along the text, and where its taps read",
    _SIZES,
    [*_backdrop(), *_taps(), *_activation(), *_headings(), _key(), *_words()],
    picks=["row", "token", "position"],
)
