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

from markdown_it import MarkdownIt

from tfvis.cards import card
from tfvis.charts.account import ACCOUNT_STYLE
from tfvis.charts.joint import joint_template
from tfvis.charts.sampling_template import SAMPLING_TEMPLATE
from tfvis.charts.style import ACTIVATION, GREY, TAP
from tfvis.corpus.atlas import shape_svgs
from tfvis.errors import TfvisError
from tfvis.folders import DEFAULT_MODEL
from tfvis.model import Model
from tfvis.networks.architectures import MCCNN
from tfvis.web import exhibits, wording
from tfvis.web.own_words import is_from_a_file, what_a_page_lacks, without_own_words
from tfvis.web.weights import pack

_HERE = Path(__file__).parent
_NOTICES = ("../NOTICE.txt", "../text/spelling/NOTICE.txt", "vega-licences.txt")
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

    Without `own_words`, it holds no word, pattern or phrase that came from a user's rows.
    """
    text = text or wording.EXAMPLES[0]
    model.tokenizer.locate(text)  # refuses a text that is too long
    return _document([model, twin] if twin else [model], text, own_words, is_hosted=False)


def tour_page(model: Model, own_words: bool = False) -> str:
    """The tour alone, for a frame in the app, which sends it its settings."""
    return _document([model], "", own_words, is_hosted=True)


def _document(models: list[Model], text: str, own_words: bool, is_hosted: bool) -> str:
    """The first model is the page's own, and a second is its twin."""
    if problem := why_not_exportable(models[0]):
        raise TfvisError(problem)
    has_lesson = models[0].name == DEFAULT_MODEL and not (is_hosted or is_from_a_file(models[0]))
    left_out = "" if own_words else what_a_page_lacks(models[0])
    models = models if own_words else list(map(without_own_words, models))
    model = models[0]
    shared, networks, tables = pack(models)
    contents = {
        "shared": shared,
        "networks": networks,
        "text": text,
        "isHosted": is_hosted,
        "leftOut": left_out,
        "examples": wording.EXAMPLES,
        "fillers": exhibits.STOCK_FILLERS,
        "presets": exhibits.presets(model),
        "cards": exhibits.atlas_cards(model),
        "shapes": shape_svgs(model, "conv1"),
        "lesson": exhibits.slides() if has_lesson else [],
        "figure5": SAMPLING_TEMPLATE,
        "joints": joint_template(),
    }
    blocks = [_data_block("contents", zlib.compress(json.dumps(contents).encode()))]
    blocks += [_data_block(name, _compressed_table(table)) for name, table in tables.items()]
    colours = f":root {{ --tap: {TAP}; --activation: {ACTIVATION}; --grey: {GREY} }}\n"
    scripts = {"guard": _read("views/guard.js"), "script": _joined_modules()}
    scripts["vega"] = "" if is_hosted else _vega()
    terms = {
        term: f"<b>{term.capitalize()}:</b> {escape(means)}."
        for term, means in wording.TERMS.items()
    }
    return Template(_read("page.html")).substitute(
        scripts,
        hashes=" ".join(map(_policy_hash, scripts.values())),
        product=wording.NAME,
        purpose=wording.PURPOSE,
        citation=wording.CITATION,
        first_terms=" ".join(map(terms.pop, ("filter", "tap"))),
        later_terms=" ".join(terms.values()),
        name=escape(model.name),
        style=colours + _read("page.css") + _read("tour/tour.css") + ACCOUNT_STYLE,
        card=MarkdownIt("js-default").disable(["link", "image", "autolink"]).render(card(model)),
        notices=escape("\n".join(map(_read, _NOTICES))),
        blocks="\n".join(blocks),
    )


@cache
def _vega() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")


def _joined_modules() -> str:
    """One module, with each file after those that it imports. They share their top-level names."""
    imports: dict[Path, list[Path]] = {}
    waiting = [(_HERE / "views/main.js").resolve()]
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


def _read(path: Path | str) -> str:
    return (_HERE / path).read_text("utf-8")
