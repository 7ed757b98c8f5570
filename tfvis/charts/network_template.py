"""The Vega-Lite specification of the network's picture, without its data."""

from functools import lru_cache

from tfvis.charts import style
from tfvis.charts.style import ACTIVATION, GREY, INK, TAP, Spec, expr, label, mark, tooltips

CARD = 44  # a box's height, in pixels
_SIZES = {
    "frame": "data('frame')[0] || {depth: 300, letter: 1, longest: 0}",
    "wide": "width >= 640",
    "gutter": "wide ? 96 : 44",
    "room": "width - gutter - 2",
    "letter": "room * frame.letter",
    "slanted": "letter < 5.3",
    "font": "slanted ? 12 : min(letter / 0.5, 18)",
    "top": "slanted ? 16 + 6.2 * max(8, frame.longest) : 32",
    "height": "top + frame.depth",
}


def _x(share: str) -> str:
    return f"(gutter + room * (frame.flipped ? 1 - ({share}) : {share}))"


def _y(pixels: str) -> str:
    return f"top + {pixels}"


def _box(half: str, top: str, bottom: str) -> tuple[str, ...]:
    return _x(f"datum.x - {half}"), _y(top), _x(f"datum.x + {half}"), _y(bottom)


def _stages() -> list[Spec]:
    """Each row's name, and a band behind a pooling layer."""
    band = ("0", _y("datum.y - datum.depth / 2 + 3"), "width", _y("datum.y + datum.depth / 2"))
    lines = "split(datum.name, '\\n')"
    name = ("wide ? 6 : 2", _y(f"datum.y + (wide && datum.job ? 0 : 7) - 7 * length({lines})"))
    job = ("6", _y(f"datum.y + 1 + 7 * length({lines})"))
    left: Spec = {"align": "left", "limit": expr("gutter - 2")}
    return [
        mark("stages", "rect", band, fill=GREY, opacity=expr("datum.depth ? 0.08 : 0")),
        label("stages", name, lines, fontSize=expr("wide ? 13 : 11"), fontWeight="bold", **left),
        label("stages", job, "wide ? datum.job : ''", opacity=0.7, **left),
    ]


def _ribbons() -> list[Spec]:
    """The lines between the rows, and each box's own through the pooling under it."""
    half, drop = "max(datum.half * room, 0.4)", "(datum.bottom - datum.top)"
    shift = f"({_x('datum.end')} - {_x('datum.start')})"
    # The outer edge of a bend turns later than the inner one, so that a line keeps its width.
    lag = f"clamp({half} * 0.7, 0, {drop} * 0.16) * clamp({shift} / {drop}, -1, 1)"
    late, early = f"{drop} / 2 + {lag}", f"{drop} / 2 - {lag}"
    outline = [
        *("'M'", f"-{half}", "0"),
        *("'C'", f"-{half}", late, f"{shift} - {half}", late, f"{shift} - {half}", drop),
        *("'H'", f"{shift} + {half}"),
        *("'C'", f"{shift} + {half}", early, half, early, half, "0", "'Z'"),
    ]
    ribbons = mark(
        "ribbons",
        "point",
        (_x("datum.start"), _y("datum.top")),
        tooltips(source="from", target="to", effect="effect:+.2f"),
        shape=expr(f"join([{', '.join(outline)}], ' ')"),
        size=4,  # at which a shape's numbers are pixels
        filled=True,
        color=expr("datum.colour"),
        opacity=expr("datum.opacity"),
    )
    stem = _box("max(datum.stem, 1 / room)", f"datum.y + {CARD}", "datum.foot")
    strength = expr("datum.kind == 'firing' && datum.lit ? 0.45 : 0.13")
    return [ribbons, mark("cards", "rect", stem, fill=expr("datum.colour"), opacity=strength)]


def _chunks() -> list[Spec]:
    """As in Figure 5: a grey bar for the regular span, a ring, and an arrow to where it read."""
    y, ring, read = _y("datum.y"), _x("datum.ring"), _x("datum.x")
    bar, arrow = (_x("datum.start"), f"{y} - 5", _x("datum.end"), f"{y} + 5"), (ring, y, read, y)
    tooltip = tooltips(chunk="chunk", sample="sample", kind="kind", offset="moved by:+.2f")
    return [
        mark("chunks", "rect", bar, tooltip, fill=GREY, opacity=0.4, cornerRadius=5),
        mark("chunks", "rule", arrow, color=TAP, strokeWidth=2),
        style.arrowhead("chunks", arrow, f"abs({read} - {ring}) > 6"),
        mark("chunks", "point", (ring, y), tooltip, color=TAP, size=40, opacity=1),
    ]


def _words() -> Spec:
    return label(
        "words",
        (_x("datum.x"), _y("(slanted ? -6 : -14)")),
        "datum.key || letter > 2.8 ? datum.word : '·'",
        color=expr(f"datum.known ? '{INK}' : '{GREY}'"),
        fontSize=expr("slanted && !datum.key ? clamp(letter * 3.2, 9, 11) : font"),
        angle=expr("slanted ? -65 : 0"),
        align=expr("slanted ? 'left' : 'center'"),
        limit=expr("slanted && !datum.key ? top - 6 : 0"),
        **style.word_looks("datum.key"),
    )


def _cards() -> list[Spec]:
    """A name, the words where there is room, and a figure. Only the firings take a click."""
    box, has_words = _box("datum.half", "datum.y", f"datum.y + {CARD}"), "wide && datum.pattern"
    strength = expr("datum.lit || datum.chosen || datum.kind != 'firing' ? 1 : 0.5")

    def line(down: str, text: str, size: str, **looks: object) -> Spec:
        place = (_x("datum.x"), _y(f"datum.y + ({down})"))
        return label(
            "cards", place, text, fontSize=expr(size), opacity=strength, aria=True, **looks
        )

    name, size = "wide ? datum.name : datum.short", "datum.kind == 'answer' ? 14 : wide ? 12 : 11"
    limit = expr("2 * datum.half * room - 4")
    tooltip = tooltips(
        pattern="reads", figure="effect", activation="activation:.2f", title="firing"
    )
    clickable = mark("cards", "rect", box, tooltip, fill=GREY, fillOpacity=0.001, cursor="pointer")
    return [
        mark(
            "cards",
            "rect",
            box,
            fill=expr("datum.colour"),
            fillOpacity=0.18,
            stroke=expr(f"datum.chosen ? '{ACTIVATION}' : datum.colour"),
            strokeWidth=expr("datum.chosen ? 3 : 1"),
            cornerRadius=4,
            opacity=strength,
        ),
        line(f"{has_words} ? 10 : 15", name, size, fontWeight="bold"),
        line("23", f"{has_words} ? datum.pattern : ''", "11", fontStyle="italic", limit=limit),
        line(f"{has_words} ? 36 : 30", "datum.figure", "wide || datum.kind == 'answer' ? 12 : 9.5"),
        clickable | {"transform": [{"filter": "datum.kind == 'firing'"}]},
    ]


@lru_cache(maxsize=32)
def network_template(*sides: tuple[str, str]) -> Spec:
    """`sides` has the label and the colour of each of the two classes."""
    entries = [(f"for {name}", "square", colour) for name, colour in sorted(sides)]
    entries += [("a chunk, unmoved", "square", f"{GREY}70"), ("its winning sample", "circle", TAP)]
    key = style.key_layer(entries, shown="length(data('chunks')) ? 4 : 2")
    return style.template(
        "The firings that carry the answer, from the words through each layer",
        _SIZES,
        [*_stages(), *_ribbons(), *_chunks(), _words(), key, *_cards()],
        picks=["layer", "filter", "position"],
    )
