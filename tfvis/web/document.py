"""Puts a model, the JavaScript and Vega into one HTML file."""

import hashlib
import json
import re
import zlib
from base64 import b64encode
from functools import cache
from graphlib import TopologicalSorter
from html import escape
from pathlib import Path
from string import Template

import vl_convert

from tfvis.charts.figure5.layout import FULL
from tfvis.charts.figure5.template import sampling_template
from tfvis.errors import TfvisError
from tfvis.model import Model
from tfvis.networks.architectures import MCCNN
from tfvis.web.exhibits import card_html, growing_gaps, shape_charts
from tfvis.web.rules import shared_rules
from tfvis.web.weights import described_network, packed_tables

OPENING_TEXT = "The characters are not, for one moment, boring."
WHAT_IT_HOLDS = (
    "The file holds the whole model: its vocabulary, which has words from the training texts "
    "(names too, if they had any), its labels and its card. Anyone who has the file can read them."
)
_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";$', re.MULTILINE)


def why_not_exportable(model: Model) -> str:
    """Empty if the model can be made into a page."""
    if isinstance(model.network, MCCNN):
        return ""
    return (
        f"{model.name} is a {model.network.config.architecture.upper()}, which a page cannot run. "
        "Any MCCNN can be exported: sentiment-tf-mccnn, sst2-tf-mccnn, their plain twins, or one "
        "that you trained."
    )


def page_html(model: Model, twin: Model | None = None, text: str = OPENING_TEXT) -> str:
    """The page opens on `text`, unless its address says otherwise."""
    if not isinstance(model.network, MCCNN):
        raise TfvisError(why_not_exportable(model))
    model.tokenizer.locate(text)  # refuses a text that is too long
    contents = {
        "model": described_network(model.network)
        | {
            "labels": model.labels,
            "tokenizer": model.tokenizer.version,
            "words": model.vocabulary.words,
        },
        "text": text,
        "figure5": sampling_template(FULL),
        "gaps": growing_gaps(model, twin),
        "shapes": shape_charts(model),
    }
    blocks = [_data_block("contents", json.dumps(contents).encode(), zlib.Z_DEFAULT_STRATEGY)]
    for name, content in packed_tables(model.network).items():
        blocks.append(_data_block(name, content, zlib.Z_HUFFMAN_ONLY))  # they hold no repeats
    scripts = {"vega": _vega(), "script": _joined_modules()}
    return Template(_read(_HERE / "page.html")).substitute(
        scripts,
        hashes=" ".join(map(_policy_hash, scripts.values())),
        name=escape(model.name),
        style=_read(_HERE / "page.css") + _read(_HERE.parent / "charts/reasons/account.css"),
        card=card_html(model),
        notices=escape(_read(_HERE / "notices.txt")),
        rules=json.dumps(shared_rules()).replace("<", "\\u003c"),
        blocks="\n".join(blocks),
    )


@cache
def _vega() -> str:
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _joined_modules() -> str:
    """One module, with each file after those that it imports. They share their top-level names."""
    sources = {path.resolve(): _read(path) for path in sorted(_HERE.glob("*/*.js"))}
    imports = {
        path: [(path.parent / name).resolve() for name in _IMPORT.findall(source)]
        for path, source in sources.items()
    }
    in_order = TopologicalSorter(imports).static_order()
    return "".join(_IMPORT.sub("", sources[path]) for path in in_order)


def _data_block(name: str, content: bytes, strategy: int) -> str:
    """Base64 cannot end a script element, whatever the labels, the words and the text hold."""
    packer = zlib.compressobj(strategy=strategy)
    packed = b64encode(packer.compress(content) + packer.flush()).decode()
    return f'<script type="application/zlib" id="{name}">{packed}</script>'


def _policy_hash(script: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _read(path: Path) -> str:
    return path.read_text("utf-8")
