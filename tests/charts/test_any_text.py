"""Whatever can be typed comes out the same in all three kinds of file."""

import io
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from PIL import Image, ImageFilter

from tfvis import charts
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
@pytest.mark.parametrize("text", TEXTS)
def test_the_pdf_looks_like_the_png_and_the_svg_holds_the_text(known_model, text):
    trace = known_model.trace(text)
    for chart in (charts.sampling_spec([trace.view()]), charts.reasons_spec(trace.account())):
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
