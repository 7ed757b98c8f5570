"""Gets labels in any script, and emoji, through Vega and the PNG and PDF renderer."""

import json
from base64 import b64encode

import regex
import vl_convert

from tfvis.charts.style import Spec

PPI = 288
_EMOJI_FONTS = "Noto Color Emoji, Apple Color Emoji, Segoe UI Emoji"
_OTHER_FONTS = "DejaVu Sans, Arial, sans-serif"
_PICTURE = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}--[©®™]]"
_EMOJI = rf"(?={_PICTURE}|[\d#*©®™]\ufe0f)\X"
_LETTER = r"[^\p{Latin}\p{Common}\p{Inherited}]"
_RUN = regex.compile(
    rf"(?<emoji>(?:{_EMOJI})+)|\p{{So}}"
    rf"|{_LETTER}(?:[\p{{Inherited}}\p{{Z}},.!?،؟\d]*+{_LETTER})*\p{{M}}*",
    regex.V1,
)
_WIDE = regex.compile(rf"{_EMOJI}|[\U00010000-\U0010ffff]", regex.V1)
_STAND_INS = range(0x3400, 0x4DC0)  # rare Chinese characters, about as wide as an emoji
_LABEL = regex.compile(r"<text [^>]*[^/]>.*?</text>", regex.DOTALL)
_LINE = regex.compile(r'(<(?:text|tspan)[^>]*?(?: dy="([\d.]+)")?>)([^<]+)')


def to_svg(spec: Spec) -> str:
    """Vega fails if it shortens a label in the middle of an emoji, so it lays out stand-ins."""
    text = json.dumps(spec, ensure_ascii=False)
    free = (character for character in map(chr, _STAND_INS) if character not in text)
    stand_ins = dict(zip(dict.fromkeys(_WIDE.findall(text)), free, strict=False))
    narrow = _WIDE.sub(lambda found: stand_ins.get(found[0], "\ufffd"), text)
    svg = vl_convert.vegalite_to_svg(json.loads(narrow), allowed_base_urls=[])
    return svg.translate({ord(stand_in): wide for wide, stand_in in stand_ins.items()})


def with_fonts(svg: str) -> str:
    """Makes each run of another script a piece of its own.

    The renderer looks for a second font for a whole piece at once, and gives up if that font joins
    characters, as it does for 👎🏽.
    """
    return _LABEL.sub(lambda label: _in_runs(label[0]), svg)


def with_emoji_as_picture(svg: str) -> str:
    """A PDF cannot embed a colour font, so the labels that use one become one clear overlay."""
    labels = {label for label in _LABEL.findall(svg) if _EMOJI_FONTS in label}
    if not labels:
        return svg
    overlay = svg.replace("<svg ", '<svg visibility="hidden" ', 1)
    overlay = overlay.replace("<defs>", '<defs visibility="visible">')  # or it would clip all away
    for label in labels:
        overlay = overlay.replace(label, f'<g visibility="visible">{label}</g>')
        svg = svg.replace(label, "")
    picture = b64encode(vl_convert.svg_to_png(overlay, ppi=PPI)).decode()
    image = f'<image width="100%" height="100%" href="data:image/png;base64,{picture}"/>'
    return f"{svg.removesuffix('</svg>')}{image}</svg>"


def _in_runs(label: str) -> str:
    """A `y` starts a new piece. Each is aligned alone, so only text that runs from its left can."""
    can_split, y = 'text-anchor="start"' in label, 0.0

    def line(found: regex.Match[str]) -> str:
        nonlocal y
        y += float(found[2] or 0)
        piece = f' y="{y:g}"' if can_split else ""

        def run(text: regex.Match[str]) -> str:
            fonts = _EMOJI_FONTS if text["emoji"] else _OTHER_FONTS
            font = f'font-family="{fonts}" font-style="normal"'
            return f"</tspan><tspan{piece} {font}>{text[0]}</tspan><tspan{piece}>"

        runs, count = _RUN.subn(run, found[3])
        return f"{found[1]}<tspan>{runs}</tspan>" if count else found[0]

    return _LINE.sub(line, label)
