"""Whether two words act together, and through which filters.

The network runs with both words, with an unknown word in the place of each, and of both. Their
*joint effect* is f(both) − f(first alone) − f(second alone) + f(neither), which is zero for words
that merely add up. The same sum of a first-layer filter's effects is that filter's part of it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tfvis.explain.captures import LEAST_MOVE
from tfvis.explain.firings import first_layer_effects
from tfvis.explain.taps import peak_outputs
from tfvis.networks.record import ConvRecord, Edit, Record

REAL_JOINT_EFFECT = 0.5  # log-odds, for two words to act together
LEAST_PART = 0.001  # log-odds: a smaller part is rounding
LOCAL_SHARE = 0.5  # of a filter's part, which must arise at one position for it to read both
READERS_SHARE = 0.1  # of the joint effect, which the filters that read both words must bring
SIGNS = np.array([1, -1, -1, 1], np.float32)  # both, the first alone, the second alone, neither

RunHidden = Callable[[Sequence[Edit]], Iterable[Record]]


class Links(NamedTuple):
    """An entry for each filter that reads the words."""

    layer: np.ndarray
    filter: np.ndarray
    joint: np.ndarray  # its part of the joint effect
    reads_both: np.ndarray  # that part arises at one position, where it has a tap on each word
    moved: np.ndarray  # a dynamic tap moved to reach one of the words
    position: np.ndarray  # that position, or else the filter's peak


_NO_LINKS = Links(*(np.empty(0, kind) for kind in (str, int, float, bool, bool, int)))


@dataclass(frozen=True)
class Pair:
    """What two words of a text do together."""

    first: int
    second: int
    margins: tuple[float, ...]  # with both words, the first alone, the second alone and neither
    joint: float
    links: Links
    together: bool  # the joint effect is large enough, and is no mere overlap
    linked: bool  # filters that read both words bring the joint effect
    skip: bool  # a skip capture: those do so across a gap, with a moved tap
    # The filter to draw, if the words act together, and its part.
    layer: str | None = None
    filter: int | None = None
    position: int | None = None
    part: float = 0.0
    verdict: str = ""  # all this in plain words, from `Trace.pair`


class Question(NamedTuple):
    """Two tokens of one of a record's texts, the earlier first."""

    text: int
    first: int
    second: int


class _Pass(NamedTuple):
    margin: float
    layers: dict[str, tuple[np.ndarray, np.ndarray]]  # activations and effects: (outputs, filters)


def answer_pairs(
    record: Record, questions: Sequence[Question], run_hidden: RunHidden
) -> list[Pair]:
    if not questions:
        return []
    edits = [
        Edit(record.rows[text], hidden, record.contrast[text])
        for text, first, second in questions
        for hidden in ((second,), (first,), (first, second))
    ]
    whole, edited = _passes(record), dict[int, _Pass]()
    for each in run_hidden(edits):
        edited.update(zip(each.rows, _passes(each), strict=True))
    return [
        _pair(record, question, [whole[question.text], *(edited[3 * number + n] for n in range(3))])
        for number, question in enumerate(questions)
    ]


def verdict_on(pair: Pair, words: Sequence[str], towards: str, is_deep: bool) -> str:
    """`towards` is the class that the joint effect speaks for."""
    both, size = f"“{words[0]}” and “{words[1]}”", abs(pair.joint)
    if size < REAL_JOINT_EFFECT:
        shown = min(size, REAL_JOINT_EFFECT - 0.01)  # so that rounding never reaches the bar
        return f"{both} do not act together: their joint effect is only {shown:.2f}."
    if not pair.together:
        return (
            f"{both} do not act together: they push the same way and compete for the same "
            f"filters, so the two bring {size:.1f} less than their sum."
        )
    acting = f"{both} act together, by {size:.1f} towards {towards}"
    if not pair.linked:
        how = "They meet in a later layer" if is_deep else "One draws filters away from the other"
        return f"{acting}, but little of that comes from a filter that reads both. {how}."
    reading = f"Filter {pair.filter} reads both and brings {abs(pair.part):.1f}"
    if pair.skip:
        reading += ", with a tap that moved across the gap: a skip capture"
    return f"{acting}. {reading}."


def _passes(record: Record) -> list[_Pass]:
    margins = (record.logits * record.contrast).sum(1).tolist()
    effects = first_layer_effects(record)
    return [
        _Pass(margin, {n: (record.convs[n].activation[text], effects[n][text]) for n in effects})
        for text, margin in enumerate(margins)
    ]


def _pair(record: Record, question: Question, passes: list[_Pass]) -> Pair:
    first, second, margins = question.first, question.second, tuple(p.margin for p in passes)
    by_layer = [_links(record, question, name, passes) for name in passes[0].layers]
    links = Links(*map(np.concatenate, zip(*by_layer or [_NO_LINKS], strict=True)))
    joint = float(SIGNS @ margins)
    together = abs(joint) >= REAL_JOINT_EFFECT + _overlap(margins, joint)
    if not together or not by_layer:
        return Pair(first, second, margins, joint, links, together, False, False)
    shares = (links.joint / joint).clip(min=0)
    reading = shares * links.reads_both
    numbers = record.word_numbers[question.text]
    crossing = reading * links.moved * (numbers[second] - numbers[first] > 1)
    linked, skip = (bool(each.sum() >= READERS_SHARE) for each in (reading, crossing))
    best = (crossing if skip else reading if linked else shares).argmax()
    layer, filter, part, _, _, position = (column[best].item() for column in links)
    return Pair(
        first, second, margins, joint, links, True, linked, skip, layer, filter, position, part
    )


def _overlap(margins: Sequence[float], joint: float) -> float:
    """How much of the joint effect may only mean that the two words say the same thing.

    Two words of praise compete for the same filters, so one can lose all that it would do alone.
    """
    _, first, second, neither = margins
    against = -np.sign(joint)
    return max(0.0, float(min(against * (first - neither), against * (second - neither))))


def _links(record: Record, question: Question, name: str, passes: list[_Pass]) -> Links:
    conv, text = record.convs[name], question.text
    filters = np.arange(conv.filters)
    activations, effects = np.zeros((2, len(passes), *conv.activation.shape[1:]), np.float32)
    for number, each in enumerate(passes):
        for kept, own in zip((activations, effects), each.layers.get(name, ()), strict=False):
            kept[number, : len(own)] = own[: len(conv.positions)]  # Batches differ in padding.
    parts = SIGNS @ effects.sum(1, dtype=float)

    # Two words that only compete for a filter's maximum have no joint effect at any one position.
    worth = effects.sum(0) / (activations * (effects != 0)).sum(0).clip(min=1e-12)
    local = np.sign(parts) * worth * (activations.T @ SIGNS).T
    is_local = (abs(parts) >= LEAST_PART) & (local.max(0) >= LOCAL_SHARE * abs(parts))
    outputs = np.where(is_local, local.argmax(0), peak_outputs(conv, slice(text, text + 1))[0])

    on_word, moved = _taps_on_words(question, conv, outputs)
    reads_both, layer = is_local & on_word.all(0), np.full(conv.filters, name)
    return Links(layer, filters, parts, reads_both, moved.any(0), conv.positions[outputs])


def _taps_on_words(
    question: Question, conv: ConvRecord, outputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Both (2, filters): whether a tap is within half a word of each, and whether it moved there.

    Of several taps on one word, the one whose score for it is largest counts.
    """
    filters, words = np.arange(conv.filters), np.array([question.first, question.second])
    offset = conv.offsets[question.text, outputs, :, filters]
    location = conv.positions[outputs, None] + conv.spacing + offset
    is_on = (abs(location - words[:, None, None]) <= 0.5) & (conv.kind != "")
    scores = abs(conv.scores[:, question.text, words].sum(0)).mT
    tap = np.where(is_on, scores, -1).argmax(2)
    has_moved = (conv.kind == "dynamic") & (abs(offset) >= LEAST_MOVE)
    return is_on.any(2), is_on.any(2) & has_moved[filters, tap]
