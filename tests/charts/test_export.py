"""Whatever can be typed comes out the same in all three kinds of file."""

import io
import re
import runpy
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from PIL import Image, ImageFilter

from tfvis import TfvisError, charts
from tfvis.charts.fonts import with_fonts

TEXTS = [
    "👍 good 👎🏽 👨‍👩‍👧‍👦",
    "这部电影 good فيلم جيد",
    "\x01 " + "𝐛𝐨𝐥𝐝" * 9 + " 😀 good" * 12,  # words so long that Vega shortens them
]


def pixels(png, size=None):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    size = size or (picture.width // 4, picture.height // 4)
    blurred = picture.resize(size, Image.LANCZOS).filter(ImageFilter.GaussianBlur(3))
    return np.asarray(blurred, float), size


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm is not installed")
@pytest.mark.parametrize(
    ("text", "chart_of"),
    [
        (TEXTS[0], lambda trace: charts.network_spec(trace.network())),
        (TEXTS[1], lambda trace: charts.reasons_chart(trace.account())),
        (TEXTS[2], lambda trace: charts.sampling_spec([trace.view()])),
    ],
)
def test_the_pdf_looks_like_the_png_and_the_svg_holds_the_text(known_model, text, chart_of):
    chart = chart_of(known_model.trace(text))
    svg, png, pdf = (charts.render(chart, kind, [text]) for kind in charts.FORMATS)
    assert text.split()[-1] in "".join(ElementTree.fromstring(svg).itertext())
    command = ["pdftoppm", "-png", "-r", "288"]
    rendered = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout
    expected, size = pixels(png)
    assert abs(pixels(rendered, size)[0] - expected).max() < 30


@pytest.mark.parametrize("anchor", ["start", "end"])
@pytest.mark.parametrize("emoji", ["👎🏽", "❤️", "🇫🇷"])
def test_joined_emoji_keep_their_colour_among_words(emoji, anchor):
    label = f'<text text-anchor="{anchor}" transform="translate(150,20)">not {emoji} at all</text>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="30">{label}</svg>'
    picture = Image.open(io.BytesIO(vl_convert.svg_to_png(with_fonts(svg)))).convert("RGB")
    assert np.ptp(np.asarray(picture), axis=2).max() > 40  # a missing glyph's box is black


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_charts_are_saved(random_model, tmp_path, kind, start):
    charts.save(charts.shapes_chart(random_model().shapes()), tmp_path / f"shapes.{kind}")
    assert (tmp_path / f"shapes.{kind}").read_bytes().startswith(start)
    with pytest.raises(TfvisError, match="already exists"):
        charts.save(charts.shapes_chart(random_model().shapes()), tmp_path / f"shapes.{kind}")


def test_an_export_is_white_and_captioned(known_model):
    chart = charts.sampling_chart(known_model.trace("not so good", "static").view(filter=0))
    svg = charts.render(chart, "svg")
    assert ElementTree.fromstring(svg)[0].get("fill") == "white"
    assert b"known, conv1, filter 0, dynamic offsets off" in svg
    with pytest.raises(TfvisError, match="svg, png, pdf"):
        charts.render(chart, "gif")


def test_a_chart_is_valid_vega_lite(known_model):
    trace = known_model.trace("not so good")
    for chart in (charts.sampling_chart(trace.view()), charts.network_chart(trace.network())):
        assert chart.to_dict(validate=True)["datasets"]["words"][0]["word"] == "not"


def test_the_readmes_picture_is_of_the_default_model(root):
    made = charts.render(runpy.run_path(root / "docs/images/tap.py")["picture"](), "svg")
    kept = (root / "docs/images/tap.svg").read_bytes()
    made, kept = ("|".join(ElementTree.fromstring(svg).itertext()) for svg in (made, kept))
    made, kept = (re.sub(r"[\d.]+", "", words) for words in (made, kept))
    assert kept == made, "Draw it again: python docs/images/tap.py"
