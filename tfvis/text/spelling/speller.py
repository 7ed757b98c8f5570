"""Which unknown words of a text are misspelt, and which are names, rare words or not English."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import Protocol

from tfvis.text.spelling.guesses import corrected_slip, unstretched
from tfvis.text.spelling.lists import ENGLISH, FOREIGN
from tfvis.text.vocabulary import Vocabulary

LONGEST_WORD = 60
LONGEST_ACRONYM = 4
FOREIGN_SHARE = 1 / 3  # with more of its words foreign, a text is in another language
SENTENCE_BREAKS = frozenset({".", "!", "?", "...", ":"})
TITLES = frozenset("mr mrs ms dr prof st".split())  # their full stop ends no sentence
SMALL_WORDS = frozenset("a an and as at but by for in of on or the to with".split())
ADDRESS = r"@|#[a-z]|://|www\.|\.(?:com|org|net)(?![a-z])"  # or a handle, or a tag
_ADDRESS, _CHUNK = re.compile(ADDRESS, re.IGNORECASE | re.ASCII), re.compile(r"[^ \t\r\n]+")
_REMEMBERED = 2**14


class Located(Protocol):
    @property
    def form(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Speller:
    """Safe to share between threads: at worst, two of them work out the same guess."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ranks = vocabulary.rows
        self._guesses: dict[str, str] = {}

    def may_correct(self, forms: Sequence[str]) -> bool:
        """A quick test, which most texts fail."""
        return any(map(self._guess, filterfalse(self._ranks.__contains__, forms)))

    def corrections(self, text: str, tokens: Sequence[Located]) -> dict[int, str]:
        """The word to read, by the index of each misspelt token."""
        addresses = _addresses(text)
        corrections, words, foreign = {}, 0, 0
        for sentence in _sentences(text, tokens, addresses):
            in_title_case = None
            for index in sentence:
                token = tokens[index]
                form = token.form
                if form in self._ranks:
                    words += 1
                    foreign += form in FOREIGN
                    continue
                typed, guess = text[token.start : token.end], self._guess(form)
                if not typed.islower() and form.isascii():
                    if in_title_case is None:
                        in_title_case = _in_title_case(text, [tokens[i] for i in sentence])
                    expected = in_title_case or index == sentence[0]
                    if _is_name(typed, form, expected) and not unstretched(form, self._ranks):
                        continue
                words += 1
                foreign += form in FOREIGN or not (guess or form in ENGLISH)
                if guess:
                    corrections[index] = guess
        return corrections if foreign <= FOREIGN_SHARE * words else {}

    def _guess(self, form: str) -> str:
        """The known word for an unknown one, or ""."""
        if len(form) > LONGEST_WORD or not (form.isascii() and form.isalpha()):
            return ""
        guess = self._guesses.get(form)
        if guess is None:
            guess = ""
            if form not in ENGLISH:
                guess = unstretched(form, self._ranks) or corrected_slip(form, self._ranks) or ""
            if len(self._guesses) >= _REMEMBERED:
                self._guesses.clear()
            self._guesses[form] = guess
        return guess


def _addresses(text: str) -> set[int]:
    """The places of the characters in handles, tags, e-mail addresses and URLs."""
    if not _ADDRESS.search(text):
        return set()
    chunks = (chunk for chunk in _CHUNK.finditer(text) if _ADDRESS.search(chunk[0]))
    return {place for chunk in chunks for place in range(*chunk.span())}


def _sentences(text: str, tokens: Sequence[Located], skipped: set[int]) -> Iterator[list[int]]:
    """Each sentence or line, as the indices of its tokens that are all letters."""
    sentence: list[int] = []
    before, end, has_lines = "", 0, "\n" in text
    for index, token in enumerate(tokens):
        form = token.form
        stops = form in SENTENCE_BREAKS and before not in TITLES
        if stops or (has_lines and "\n" in text[end : token.start]):
            yield sentence
            sentence = []
        if form.isalpha() and token.start not in skipped:
            sentence.append(index)
        before, end = form, token.end
    yield sentence


def _in_title_case(text: str, words: Sequence[Located]) -> bool:
    """Also true of a sentence in capitals."""
    return not any(
        text[word.start : word.end].islower() and word.form not in SMALL_WORDS for word in words
    )


def _is_name(typed: str, form: str, capital_expected: bool) -> bool:
    """For a word that has a capital letter."""
    if 2 * sum(map(str.isupper, typed)) > len(typed):  # shouted, or an acronym
        return len(form) <= LONGEST_ACRONYM
    return not capital_expected or typed[2:] != typed[2:].lower()  # as in PayPal
