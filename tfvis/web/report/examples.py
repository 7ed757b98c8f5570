"""The report's sentences, with their words marked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
from markupsafe import Markup

from tfvis.charts import Mark, class_colour, marked_sentence
from tfvis.corpus import Evaluation, Exploration

if TYPE_CHECKING:
    from tfvis.text.typed import TypedText

_PATTERNS, _PATTERNS_OF_MANY, _FEW_CLASSES = 8, 3, 12
_MISTAKES, _REASONS = 20, 3
_LONGEST_WHOLE = 500  # characters
_BYTES_OF_EXAMPLES = 2_500_000  # shared among the classes, but each gets one example


class Pattern(NamedTuple):
    words: str
    effect: float
    texts: int
    examples: list[tuple[int, Markup]]  # a row and its sentence: the strongest, then a typical one


class Mistake(NamedTuple):
    row: int
    truth: str
    label: str
    confidence: float
    sentence: Markup
    reasons: list[tuple[str, float, str]]  # words, effect, and the class that they speak for


def patterns_by_class(found: Exploration) -> dict[str, list[Pattern]]:
    labels = found.model.labels
    count = _PATTERNS if len(labels) <= _FEW_CLASSES else _PATTERNS_OF_MANY
    leading = found.patterns().groupby("label").head(count)
    reasons = found.reasons[found.reasons["pattern"].isin(leading["pattern"])]
    uses = reasons.sort_values("effect", key=abs, ascending=False).groupby(["towards", "pattern"])
    by_class: dict[str, list[Pattern]] = {label: [] for label in labels}
    room = dict.fromkeys(labels, _BYTES_OF_EXAMPLES // len(labels))
    for label, words, effect, texts in leading.itertuples(index=False):
        examples = []
        for row, sentence in _examples(found, uses.get_group((label, words))):
            if room[label] > 0:
                room[label] -= len(sentence.encode())
                examples.append((row, sentence))
        by_class[label].append(Pattern(words, effect, texts, examples))
    return {label: patterns for label, patterns in by_class.items() if patterns}


def worst_mistakes(found: Exploration, evaluation: Evaluation) -> list[Mistake]:
    """Each with the reasons that weigh its answer against its true label."""
    model, mistakes = found.model, []
    worst = evaluation.mistakes().head(_MISTAKES)[["truth", "label", "confidence"]]
    for row, truth, label, confidence in worst.itertuples():
        trace = model.trace(found.rows.texts[row])
        reasons = trace.reasons(label, versus=truth)
        reasons = reasons[reasons["tokens"].map(bool)].head(_REASONS)
        marks, named = dict[int, Mark](), []
        for words, tokens, effect in reasons[["pattern", "tokens", "effect"]].to_numpy():
            towards = label if effect > 0 else truth
            marks = dict.fromkeys(tokens, Mark(class_colour(model.labels, towards))) | marks
            named.append((words, abs(effect), towards))
        mistakes.append(Mistake(row, truth, label, confidence, _marked(trace.typed, marks), named))
    return mistakes


def _examples(found: Exploration, uses: pd.DataFrame) -> Iterator[tuple[int, Markup]]:
    texts = found.rows.texts
    chosen = uses.iloc[[0, len(uses) // 2]]
    chosen = chosen[~texts[chosen["row"]].duplicated().to_numpy()]
    for row, tokens, towards, skip in chosen[["row", "tokens", "towards", "skip"]].to_numpy():
        marks = dict.fromkeys(tokens, Mark(class_colour(found.model.labels, towards)))
        yield row, _marked(found.model.read(texts[row]), marks, tokens if skip else ())


def _marked(typed: "TypedText", marks: Mapping[int, Mark], arc: Sequence[int] = ()) -> Markup:
    """The whole text, or of a long one the places that have marks."""
    whole = len(typed.located) if len(typed.text) <= _LONGEST_WHOLE else 12
    return Markup(marked_sentence(typed, marks, arc, whole))
