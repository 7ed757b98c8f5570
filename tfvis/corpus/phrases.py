"""The repeated phrase, such as a signature, of which a pattern is a part."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tfvis.text.tokens import is_word
from tfvis.text.typed import TypedText

_FEWEST_TEXTS, _SMALLEST_SHARE = 3, 1 / 3  # of the pattern's texts, that must have the phrase
_NEARLY_ALL = 0.9
_LONGEST = 400  # tokens


class _Place(NamedTuple):
    typed: TypedText
    start: int
    end: int

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(self.typed.tokens[self.start : self.end])


def repeated_phrase(uses: Sequence[tuple[TypedText, Sequence[int]]]) -> str | None:
    """Of the phrases that hold a pattern, the one that makes up the most words of its texts.

    `uses` has different texts, each with the pattern's tokens. None means that no phrase beats the
    pattern itself.
    """
    fewest = max(_FEWEST_TEXTS, _SMALLEST_SHARE * len(uses))
    spans = [(typed, typed.with_verbs(tokens)) for typed, tokens in uses]
    places = _commonest([_Place(typed, span[0], span[-1] + 1) for typed, span in spans])
    own_words = sum(len(span) for _, span in spans)
    best, most_words = None, own_words
    while len(places) >= fewest and len(places[0].tokens) <= _LONGEST:
        words = len(places) * sum(map(is_word, places[0].tokens))
        # A phrase that leaves the pattern standing in many texts has to be much longer than it.
        if words > most_words and (len(places) >= _NEARLY_ALL * len(uses) or words > 2 * own_words):
            best, most_words = places[0], words
        left = [each._replace(start=each.start - 1) for each in places if each.start]
        right = [
            each._replace(end=each.end + 1) for each in places if each.end < len(each.typed.tokens)
        ]
        places = max(_commonest(left), _commonest(right), key=len)
    if best is None:
        return None
    words_in = [token for token in best.typed.located[best.start : best.end] if is_word(token.form)]
    return " ".join(best.typed.text[words_in[0].start : words_in[-1].end].split())


def _commonest(places: list[_Place]) -> list[_Place]:
    counts = Counter(each.tokens for each in places)
    winner = max(counts, key=counts.__getitem__, default=None)
    return [each for each in places if each.tokens == winner]
