"""Charts as files that are ready to print, made with no network and no browser."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import vl_convert

from tfvis.charts.style import AnyChart, Spec, to_spec
from tfvis.errors import TfvisError
from tfvis.files import write_atomically

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_WIDTH = 480  # pixels; in a column of 8.5 cm, 12 px type comes to 6 pt
_CAPTION_CHARACTERS = 76


def save(chart: AnyChart | Spec, path: str | Path, caption: str | Sequence[str] = ()) -> None:
    """Write a chart as SVG, PNG or PDF, by the path's ending."""
    path = Path(path)
    write_atomically(path, render(chart, path.suffix.lower().lstrip("."), caption))


def render(chart: AnyChart | Spec, kind: str, caption: str | Sequence[str] = ()) -> bytes:
    if kind not in FORMATS:
        raise TfvisError(f"A chart can be saved as {', '.join(FORMATS)}, not {kind!r}.")
    spec = _for_print(to_spec(chart), [caption] if isinstance(caption, str) else caption)
    if kind == "svg":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    if kind == "png":
        return vl_convert.vegalite_to_png(spec, ppi=288, allowed_base_urls=[])
    return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])


def _for_print(spec: Spec, caption: Sequence[str]) -> Spec:
    fonts = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}
    config = {"axis": fonts, "legend": fonts, "view": {"stroke": None}}
    printed = spec | {"background": "white", "padding": 10, "config": config, "autosize": "pad"}
    if "mark" in spec or "layer" in spec:
        printed.setdefault("width", _WIDTH)
    if caption:
        lines = [line for text in caption for line in textwrap.wrap(text, _CAPTION_CHARACTERS)]
        style = {"orient": "bottom", "anchor": "start", "fontSize": 12, "fontWeight": "normal"}
        printed["title"] = {"text": lines, "offset": 10} | style
    return printed
