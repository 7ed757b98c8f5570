"""The report's sentences, with their words marked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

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
    label: str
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


def patterns_by_class(found: Exploration) -> Iterator[Pattern]:
    labels = found.model.labels
    count = _PATTERNS if len(labels) <= _FEW_CLASSES else _PATTERNS_OF_MANY
    leading = found.patterns().groupby("label").head(count)
    reasons = found.reasons[found.reasons["pattern"].isin(leading["pattern"])]
    uses = reasons.sort_values("effect", key=abs, ascending=False).groupby(["towards", "pattern"])
    for label in labels:
        room, colour = _BYTES_OF_EXAMPLES // len(labels), Mark(class_colour(labels, label))
        for _, words, effect, texts in leading[leading["label"] == label].itertuples(index=False):
            own, examples = uses.get_group((label, words)), dict[str, tuple[int, Markup]]()
            for row, tokens, skip in own.iloc[[0, len(own) // 2]][["row", "tokens", "skip"]].values:
                text = found.rows.texts[row]
                if room > 0 and text not in examples:
                    marks = dict.fromkeys(tokens, colour)
                    sentence = _marked(found.model.read(text), marks, tokens if skip else ())
                    examples[text] = (row, sentence)
                    room -= len(sentence.encode())
            yield Pattern(label, words, effect, texts, list(examples.values()))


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


def _marked(typed: "TypedText", marks: Mapping[int, Mark], arc: Sequence[int] = ()) -> Markup:
    """The whole text, or of a long one the places that have marks."""
    whole = len(typed.located) if len(typed.text) <= _LONGEST_WHOLE else 12
    return Markup(marked_sentence(typed, marks, arc, whole))
