"""A text with marks on its words, as HTML. Its styles are inline, so it needs no style sheet."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from tfvis.charts.style import TAP
from tfvis.charts.words import clipped
from tfvis.text.typed import TypedText

WHOLE_TEXT = 45  # tokens; of a longer text, only the places of its marks are shown
CONTEXT = 4  # tokens on each side of such a place
_ARC = (
    f"border-top:2px solid {TAP};border-radius:50% 50% 0 0/0.7em 0.7em 0 0;"
    "padding-top:0.45em;line-height:2.3"
)


class Mark(NamedTuple):
    colour: str = TAP
    sign: str = ""  # printed after the marked words


def marked_sentence(
    typed: TypedText, marks: Mapping[int, Mark], arc: Sequence[int] = (), whole: int = WHOLE_TEXT
) -> str:
    """The text as typed, with `marks` on its tokens and an arc over the two tokens in `arc`.

    Of a text with more than `whole` tokens, only the marked places are shown.
    """
    marks = {half: mark for token, mark in marks.items() for half in typed.with_verbs([token])}
    ends = typed.with_verbs(arc)
    under_arc = range(ends[0], ends[-1] + 1) if ends else range(0)
    count = len(typed.located)
    shown = list(range(min(count, whole)))
    if count > whole and marks:
        near = {token + step for token in marks for step in range(-CONTEXT, CONTEXT + 1)}
        shown = sorted(token for token in near.union(under_arc) if 0 <= token < count)
    spaces = {token: _space(typed, before, token) for before, token in pairwise([-1, *shown])}
    html = ""
    for (mark, _), tokens in groupby(shown, lambda token: (marks.get(token), token in under_arc)):
        first, *others = run = list(tokens)
        words = clipped(typed.words[first])
        words += "".join(spaces[token] + clipped(typed.words[token]) for token in others)
        html += spaces[first]
        if under_arc and first == under_arc[0]:
            html += f'<span class="arc" style="{_ARC}">'
        html += _marked(words, mark) if mark else escape(words)
        if under_arc and run[-1] == under_arc[-1]:
            html += "</span>"
    if shown and shown[-1] < count - 1:
        html += " [ … ]"
    return f'<span dir="auto" style="overflow-wrap:anywhere">{html}</span>'


def _space(typed: TypedText, before: int, token: int) -> str:
    if token > before + 1:
        return " [ … ] "
    return " " if token and typed.located[before].end < typed.located[token].start else ""


def _marked(words: str, mark: Mark) -> str:
    colour = mark.colour
    style = f"color:inherit;font-weight:600;background:{colour}47;border-bottom:2px solid {colour}"
    return f'<mark data-sign="{mark.sign}" style="{style}">{escape(words)}</mark>'
