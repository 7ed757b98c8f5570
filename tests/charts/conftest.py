import random
import re
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
import vl_convert

from tfvis import charts


class Label(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    is_bold: bool


@pytest.fixture(scope="session")
def printed():
    """The labels that Vega draws for a chart of a given width."""

    def labels(chart, width=900):
        svg = vl_convert.vegalite_to_svg(charts.to_spec(chart) | {"width": width})
        found = []
        for node in ElementTree.fromstring(svg).findall(".//{*}text"):
            x, y = map(float, re.search(r"\((.*?),(.*?)\)", node.get("transform")).groups())
            size, is_bold = float(node.get("font-size")[:-2]), node.get("font-weight") == "bold"
            found.append(Label("".join(node.itertext()), x, y, size, is_bold))
        return [label for label in found if label.text]

    return labels


@pytest.fixture
def long_texts(texts):
    chance, words = random.Random(1), texts[-1].split()
    return [" ".join(chance.choices(words, k=count)) for count in (26, 60, 130, 200, 200)]
