"""The parts of the page that no typing changes, worked out once by the app's own code."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from tfvis.cards import card
from tfvis.charts import gap_chart, to_spec
from tfvis.corpus.atlas import browse
from tfvis.model import Model, load
from tfvis.negation import GAPS, TWO_PLAIN_LAYERS, scope_report, typical_pair
from tfvis.networks.checkpoint.atlas_file import STRONG_EFFECT, AtlasEntry

_MOST_PATTERNS = 5


def two_clauses(model: Model, twin: Model | None) -> dict[str, Any] | None:
    """The scope task's sentences at each gap, and its results. Only sentiment models have one."""
    report = scope_report(model, twin, _deeper_model())
    if report is None:
        return None
    models = [model] if twin is None else [model, twin]
    return {
        "ends": [model.labels.index(label) for label in report.ends],
        "pairs": [{"gap": gap, "sentences": typical_pair(gap, *models)} for gap in GAPS],
        "chart": to_spec(gap_chart(report.by_gap, "accuracy", "sentences right")),
        "findings": report.findings,
    }


@cache
def _deeper_model() -> Model:
    return load(TWO_PLAIN_LAYERS)


def atlas_cards(model: Model) -> dict[str, Any] | None:
    """A card for each filter, the greatest effect first."""
    if model.atlas is None:
        return None
    entries = sorted(model.atlas.filters, key=lambda e: e.effect or e.fires, reverse=True)
    return {
        "rule": browse.matters_rule(model.atlas),
        "cards": [_card(model, each) for each in entries],
    }


def _card(model: Model, entry: AtlasEntry) -> dict[str, Any]:
    return {
        "filter": entry.filter,
        "matters": entry.matters,
        "fires": entry.fires,
        "favours": model.labels.index(entry.favours) if entry.favours in model.labels else None,
        "moves": {tap: list(counts.items()) for tap, counts in entry.offsets.items()},
        "words": [word for best in entry.words.values() for word, _ in best],
        "patterns": _patterns(model, entry),
    }


def _patterns(model: Model, entry: AtlasEntry) -> list[tuple[str, str]]:
    """Words and example. Those that stay strong when they are tried alone come first."""
    examples = {each.words: each.example for each in [*entry.typical, *entry.strongest]}
    tried = model.activations(list(examples.values()))[entry.filter].tolist()
    say = model.network.say()[entry.filter]
    effects = dict(zip(examples, (float(say.max() - say.min()) * a for a in tried), strict=True))
    firing = [words for words in examples if effects[words] > 0]
    firing.sort(key=lambda words: effects[words] < STRONG_EFFECT)
    return [(words, examples[words]) for words in firing[:_MOST_PATTERNS]]


def card_html(model: Model) -> str:
    return str(MarkdownIt("js-default").disable(["link", "image", "autolink"]).render(card(model)))
