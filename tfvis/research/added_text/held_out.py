"""Keeps dev and test sentences out of added training text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tfvis.text.tokens import LATEST_TOKENIZER, is_word

# Shorter sentences, such as "a real snooze", occur inside other text by chance.
_QUOTE_WORDS = 6


class HeldOut:
    """`tokens in held_out`: the text is a held-out sentence, or quotes one, punctuation aside."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._whole = {_words(LATEST_TOKENIZER.split(sentence)) for sentence in sentences}
        self._by_opening = defaultdict(list)
        for words in self._whole:
            if len(words) >= _QUOTE_WORDS:
                self._by_opening[words[:_QUOTE_WORDS]].append(words)

    def __contains__(self, tokens: Sequence[str]) -> bool:
        words = _words(tokens)
        return words in self._whole or any(
            words[start : start + len(sentence)] == sentence
            for start in range(len(words) - _QUOTE_WORDS + 1)
            for sentence in self._by_opening.get(words[start : start + _QUOTE_WORDS], ())
        )


def _words(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(is_word, tokens))
