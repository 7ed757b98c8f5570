"""Whether two words act together, and through which filters.

The network runs with both words, with an unknown word in the place of each, and of both. Their
*joint effect* is f(both) − f(first alone) − f(second alone) + f(neither), which is zero for words
that merely add up. The same sum of a first-layer filter's effects is that filter's part of it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tfvis.explain.firings import effects_by_firing
from tfvis.explain.taps import LEAST_MOVE, peak_outputs
from tfvis.networks.record import Edit, Record

REAL_JOINT_EFFECT = 0.5  # log-odds, for two words to act together
LEAST_PART = 0.001  # log-odds: a smaller part is rounding
LOCAL_SHARE = 0.5  # of a filter's part, which must arise at one position for it to read both
READERS_SHARE = 0.1  # of the joint effect, which the filters that read both words must bring
SIGNS = np.array([1, -1, -1, 1], np.float32)  # both, the first alone, the second alone, neither

Question = tuple[int, int, int]  # one of a record's texts, and two of its tokens, in order
RunHidden = Callable[[Sequence[Edit]], Iterable[Record]]


class Links(NamedTuple):
    """An entry for each filter that reads the words."""

    filter: np.ndarray
    joint: np.ndarray  # its part of the joint effect
    reads_both: np.ndarray  # that part arises at one position, where it has a tap on each word
    moved: np.ndarray  # a dynamic tap moved to reach one of the words
    position: np.ndarray  # that position, or else the filter's peak
    layer: np.ndarray


@dataclass(frozen=True)
class Pair:
    """What two words of a text do together."""

    first: int
    second: int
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


def answer_pairs(
    record: Record, questions: Sequence[Question], run_hidden: RunHidden
) -> list[Pair]:
    if not questions:
        return []
    margins, layers = _four_passes(record, questions, run_hidden)
    by_layer = [_links(record, name, questions, passes) for name, passes in layers.items()]
    nothing = [np.empty((len(questions), 0))] * len(Links._fields)
    columns = [np.hstack(column) for column in zip(*by_layer, strict=True)] or nothing
    return [
        _pair(record, question, own, Links(*links))
        for question, own, *links in zip(questions, margins.T.tolist(), *columns, strict=True)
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


def _four_passes(
    record: Record, questions: Sequence[Question], run_hidden: RunHidden
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The margins, as (4, questions), and for each layer that reads the words, its activations and
    its effects, as (2, 4 × questions, outputs, filters)."""
    edits = [
        Edit(record.rows[text], tuple(tokens[hidden]), record.contrast[text])
        for hidden in (slice(1, 2), slice(0, 1), slice(0, 2))
        for text, *tokens in questions
    ]
    count, texts = len(questions), [text for text, _, _ in questions]
    margins = np.tile((record.logits * record.contrast).sum(1)[texts], 4)
    room = ((0, 0), (0, len(edits)), (0, 0), (0, 0))
    layers = {name: np.pad(own[:, texts], room) for name, own in _first_layers(record)}
    for run in run_hidden(edits):
        places = np.add(run.rows, count)
        margins[places] = (run.logits * run.contrast).sum(1)
        for name, own in _first_layers(run):
            if (kept := layers.get(name)) is not None:  # Batches differ in padding.
                kept[:, places, : own.shape[2]] = own[:, :, : kept.shape[2]]
    return margins.reshape(4, count), layers


def _first_layers(record: Record) -> Iterator[tuple[str, np.ndarray]]:
    """Their activations and their effects, which the record of anyone's network has already."""
    for name, effects in effects_by_firing(record).items():
        if (conv := record.convs[name]).reads_words:
            whole = effects if conv.whole_effects is None else conv.whole_effects
            yield name, np.stack([conv.activation, whole], dtype=np.float32)


def _pair(record: Record, question: Question, margins: list[float], links: Links) -> Pair:
    (text, first, second), joint = question, float(SIGNS @ margins)
    together = abs(joint) >= REAL_JOINT_EFFECT + _overlap(margins, joint)
    if not together or not len(links.filter):
        return Pair(first, second, joint, links, together, False, False)
    shares = (links.joint / joint).clip(min=0)
    reading = shares * links.reads_both
    numbers = record.word_numbers[text]
    crossing = reading * links.moved * (numbers[second] - numbers[first] > 1)
    linked, skip = (bool(each.sum() >= READERS_SHARE) for each in (reading, crossing))
    best = (crossing if skip else reading if linked else shares).argmax()
    filter, part, _, _, position, layer = (column[best].item() for column in links)
    return Pair(first, second, joint, links, True, linked, skip, layer, filter, position, part)


def _overlap(margins: Sequence[float], joint: float) -> float:
    """How much of the joint effect may only mean that the two words say the same thing.

    Two words of praise compete for the same filters, so one can lose all that it would do alone.
    """
    _, first, second, neither = margins
    against = -1 if joint > 0 else 1
    return max(0.0, min(against * (first - neither), against * (second - neither)))


def _links(record: Record, layer: str, questions: Sequence[Question], passes: np.ndarray) -> Links:
    """Each entry is (questions, filters)."""
    conv, (texts, *words) = record.convs[layer], np.transpose(questions)
    activations, effects = passes.reshape(2, 4, len(texts), -1, conv.filters)
    parts = np.tensordot(SIGNS, effects.sum(2, dtype=float), 1)

    # Two words that only compete for a filter's maximum have no joint effect at any one position.
    worth = effects.sum(0) / (activations * (effects != 0)).sum(0).clip(min=1e-12)
    local = np.sign(parts)[:, None] * worth * np.tensordot(SIGNS, activations, 1)
    is_local = (abs(parts) >= LEAST_PART) & (local.max(1) >= LOCAL_SHARE * abs(parts))
    outputs = np.where(is_local, local.argmax(1), peak_outputs(conv, texts))

    # A tap is on a word if it is within half a word. Of several, the one that scores most counts.
    filters, positions = np.indices(parts.shape)[1], conv.positions[outputs]
    offset = conv.offsets[texts[:, None], outputs, :, filters]  # (questions, filters, taps)
    location = positions[..., None] + conv.spacing + offset
    is_on = (abs(location - np.array(words)[..., None, None]) <= 0.5) & (conv.kind != "")
    scores = np.where(is_on, abs(conv.scores[:, texts, words].sum(0)).mT, -1)
    has_moved = is_on & (conv.kind == "dynamic") & (abs(offset) >= LEAST_MOVE)
    moved = np.take_along_axis(has_moved, scores.argmax(3)[..., None], 3).max((0, 3))
    reads_both = is_local & is_on.any(3).all(0)
    return Links(filters, parts, reads_both, moved, positions, np.full(parts.shape, layer))
