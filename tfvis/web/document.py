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
from typing import Any

from tfvis.charts.figure5.layout import FULL
from tfvis.charts.figure5.template import sampling_template
from tfvis.charts.palette import class_colour
from tfvis.charts.reasons.html import STYLE
from tfvis.errors import TfvisError
from tfvis.model import Model
from tfvis.networks.architectures import MCCNN
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL
from tfvis.web.exhibits import atlas_cards, card_html, two_clauses
from tfvis.web.lesson import slides
from tfvis.web.own_words import is_from_a_file, without_own_words
from tfvis.web.rules import colour_variables, shared_rules
from tfvis.web.tokenizer import described_tokenizer
from tfvis.web.weights import pack

OPENING_TEXT = "The characters are not, for one moment, boring."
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


def live_page(
    model: Model, twin: Model | None = None, text: str | None = None, own_words: bool = False
) -> str:
    """The page opens on `text`, unless its address says otherwise.

    Without `own_words`, it holds none of the words that the model took from a user's file.
    """
    _check(model)
    text = text or OPENING_TEXT
    model.tokenizer.locate(text)  # refuses a text that is too long
    has_lesson = model.name == DEFAULT_MODEL and not is_from_a_file(model)
    left_out = 0 if own_words else len(model.own_words)
    if not own_words:
        model, twin = without_own_words(model), twin and without_own_words(twin)
    exhibits = {
        "text": text,
        "leftOut": left_out,
        "figure5": sampling_template(FULL),
        "scope": two_clauses(model, twin),
        "atlas": atlas_cards(model),
        "lesson": [slide._asdict() for slide in slides()] if has_lesson else [],
    }
    return _document([model, twin] if twin else [model], exhibits, card_html(model), _vega())


def tour_page(model: Model, own_words: bool = False) -> str:
    """The tour alone, for a frame in the app, which sends it its settings. See view/host.js."""
    _check(model)
    left_out = 0 if own_words else len(model.own_words)
    exhibits = {"text": OPENING_TEXT, "leftOut": left_out, "lesson": [], "isHosted": True}
    return _document([model if own_words else without_own_words(model)], exhibits, "", "")


def _check(model: Model) -> None:
    if problem := why_not_exportable(model):
        raise TfvisError(problem)


def _document(models: list[Model], exhibits: dict[str, Any], card: str, vega: str) -> str:
    """The first model is the page's own, and a second is its twin."""
    model = models[0]
    words, networks, tables = pack(models)
    shared = {
        "labels": model.labels,
        "tokenizer": described_tokenizer(model.tokenizer),
        "colours": [class_colour(model.labels, label) for label in model.labels],
        "ignore": model.ignore,
        "words": words,
    }
    contents = json.dumps({"shared": shared, "networks": networks, **exhibits}).encode()
    blocks = [_data_block("contents", zlib.compress(contents))]
    blocks += [_data_block(name, _compressed_table(table)) for name, table in tables.items()]
    styles = [colour_variables(), *map(_read, sorted(_HERE.glob("styles/*.css"))), STYLE]
    notices = [_HERE / "notices.txt", _HERE.parent / "text/spelling/NOTICE.txt"]
    scripts = {"guard": _read(_HERE / "view/guard.js"), "vega": vega, "script": _joined_modules()}
    return Template(_read(_HERE / "page.html")).substitute(
        scripts,
        hashes=" ".join(map(_policy_hash, scripts.values())),
        name=escape(model.name),
        style="".join(styles),
        card=card,
        notices=escape("\n".join(map(_read, notices))),
        rules=json.dumps(shared_rules()).replace("<", "\\u003c"),
        blocks="\n".join(blocks),
    )


@cache
def _vega() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _joined_modules() -> str:
    """One module, with each file after those that it imports. They share their top-level names."""
    imports: dict[Path, list[Path]] = {}
    waiting = [(_HERE / "view/main.js").resolve()]
    while waiting:
        path = waiting.pop()
        imports[path] = [(path.parent / name).resolve() for name in _IMPORT.findall(_read(path))]
        waiting += [each for each in imports[path] if each not in imports]
    in_order = TopologicalSorter(imports).static_order()
    return "".join(_IMPORT.sub("", _read(path)) for path in in_order)


def _compressed_table(table: bytes) -> bytes:
    """It repeats nothing but zeros, so a search for repeats would only make it larger."""
    is_sparse = table.count(0) > 0.9 * len(table)
    packer = zlib.compressobj(strategy=zlib.Z_RLE if is_sparse else zlib.Z_HUFFMAN_ONLY)
    return packer.compress(table) + packer.flush()


def _data_block(name: str, compressed: bytes) -> str:
    """Base64 cannot end a script element, whatever the labels, the words and the text hold."""
    return f'<script type="application/zlib" id="{name}">{b64encode(compressed).decode()}</script>'


def _policy_hash(script: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _read(path: Path) -> str:
    return path.read_text("utf-8")
