"""Charts as files that are ready to print, made with no network and no browser."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

import regex
import vl_convert

from tfvis.charts.style import AnyChart, Spec, caption_lines, to_spec
from tfvis.errors import TfvisError
from tfvis.files import write_file

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_WIDTH = 480  # pixels; in a column of 8.5 cm, 12 px type comes to 6 pt
_PPI = 288
# Labels are measured in the first font, and the next two have its widths. An SVG's viewer that has
# none of them uses a wider one, for which the legend and the margins leave room.
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_LEGEND_GAP = 36
_MARGINS = {"left": 24, "right": 24, "top": 10, "bottom": 10}
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Component}--\p{ASCII}]", regex.V1)


def save(
    chart: AnyChart | Spec,
    path: str | Path,
    caption: str | Sequence[str] = (),
    overwrite: bool = False,
) -> None:
    """Write a chart as SVG, PNG or PDF, by the path's ending."""
    path = Path(path)
    write_file(path, render(chart, path.suffix.lower().lstrip("."), caption), overwrite)


def render(chart: AnyChart | Spec, kind: str, caption: str | Sequence[str] = ()) -> bytes:
    if kind not in FORMATS:
        raise TfvisError(f"A chart can be saved as {', '.join(FORMATS)}, not {kind!r}.")
    spec = _for_print(to_spec(chart), [caption] if isinstance(caption, str) else caption)
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    if kind == "svg":
        return svg.encode()
    if kind == "png":
        return vl_convert.svg_to_png(svg, ppi=_PPI)
    return vl_convert.svg_to_pdf(_with_emoji_as_picture(svg))


def _for_print(spec: Spec, caption: Sequence[str]) -> Spec:
    """The chart keeps its own width, if it has one. Under `usermeta` it may ask for changes."""
    spec = spec | spec.get("usermeta", {}).get("print", {})
    fonts = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}
    config = {
        "font": _FONT,
        "axis": fonts,
        "legend": fonts | {"columnPadding": _LEGEND_GAP},
        "view": {"stroke": None, "continuousWidth": _WIDTH},
    }
    printed = spec | {
        "background": "white",
        "padding": _MARGINS,
        "config": config,
        "autosize": "pad",
    }
    if "mark" in spec or "layer" in spec:
        printed.setdefault("width", _WIDTH)
    if not caption:
        return printed
    style = {"orient": "bottom", "anchor": "start", "fontSize": 12, "fontWeight": "normal"}
    return printed | {"title": {"text": caption_lines(caption), "offset": 10} | style}


def _with_emoji_as_picture(svg: str) -> str:
    """A PDF cannot embed a colour font, so labels with emoji become one clear overlay."""
    labels = set(filter(_EMOJI.search, regex.findall(r"<text .*?</text>", svg)))
    if not labels:
        return svg
    overlay = svg.replace("<svg ", '<svg visibility="hidden" ', 1)
    for label in labels:
        overlay = overlay.replace(label, f'<g visibility="visible">{label}</g>')
        svg = svg.replace(label, "")
    picture = b64encode(vl_convert.svg_to_png(overlay, ppi=_PPI)).decode()
    image = f'<image width="100%" height="100%" href="data:image/png;base64,{picture}"/>'
    return f"{svg.removesuffix('</svg>')}{image}</svg>"
