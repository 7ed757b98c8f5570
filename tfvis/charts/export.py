"""Charts as files that are ready to print, made with no network and no browser."""

from collections.abc import Sequence
from pathlib import Path

import vl_convert

from tfvis.charts.fonts import PPI, to_svg, with_emoji_as_picture, with_fonts
from tfvis.charts.style import AnyChart, Spec, to_spec
from tfvis.charts.words import caption_lines
from tfvis.errors import TfvisError
from tfvis.files import write_file

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_WIDTH = 480  # pixels; in a column of 8.5 cm, 12 px type comes to 6 pt
# Labels are measured in the first font, and the next two have its widths. An SVG's viewer that has
# none of them uses a wider one, for which the legend and the margins leave room.
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_LEGEND_GAP = 36
_MARGINS = {"left": 24, "right": 24, "top": 10, "bottom": 10}
_PAGE = {"background": "white", "padding": _MARGINS, "autosize": "pad"}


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
    svg = to_svg(spec)
    if kind == "svg":
        return svg.encode()
    if kind == "png":
        return vl_convert.svg_to_png(with_fonts(svg), ppi=PPI)
    return vl_convert.svg_to_pdf(with_emoji_as_picture(with_fonts(svg)))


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
    printed = spec | _PAGE | {"config": config}
    if "mark" in spec or "layer" in spec:
        printed.setdefault("width", _WIDTH)
    if not caption:
        return printed
    style = {"orient": "bottom", "anchor": "start", "fontSize": 12, "fontWeight": "normal"}
    return printed | {"title": {"text": caption_lines(caption), "offset": 10} | style}
