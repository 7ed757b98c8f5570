"""Reads a misspelt word as the known word that was meant, and leaves names alone."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse, product
from pathlib import Path
from string import ascii_lowercase

from tfvis.text.vocabulary import NEGATORS, Token, Vocabulary

SHORTEST_SLIP, LONGEST_SLIP = 4, 24  # in letters, as typed
MOST_STRETCHES = 4
OPPOSITE_PREFIXES = ("un", "in", "im", "il", "ir")
COINING_PREFIXES, COINING_SUFFIXES = ("un", "non", "re"), ("less", "ful", "ness", "ish", "able")
SHORTEST_STEM = 3
_STRETCH, _DOUBLE = re.compile(r"(.)\1{2,}"), re.compile(r"(.)\1")
LONGEST_WORD = 60
LONGEST_ACRONYM = 4
FOREIGN_SHARE = 1 / 3  # with more of its words foreign, a text is in another language
SENTENCE_BREAKS = frozenset({".", "!", "?", "...", ":"})
TITLES = frozenset("mr mrs ms dr prof st".split())  # their full stop ends no sentence
SMALL_WORDS = frozenset("a an and as at but by for in of on or the to with".split())
ADDRESS = r"@|#[a-z]|://|www\.|\.(?:com|org|net)(?![a-z])"  # or a handle, or a tag
_ADDRESS, _CHUNK = re.compile(ADDRESS, re.IGNORECASE | re.ASCII), re.compile(r"[^ \t\r\n]+")
_REMEMBERED = 2**14


class WordList:
    """Read on first use. It stays a sorted list, since a set takes much longer to build."""

    def __init__(self, name: str) -> None:
        self._path = Path(__file__).with_name("spelling") / f"{name}.txt.gz"

    @cached_property
    def words(self) -> list[str]:
        return gzip.decompress(self._path.read_bytes()).decode().split()

    def __contains__(self, word: str) -> bool:
        place = bisect_left(self.words, word)
        return word in self.words[place : place + 1]


# Words that are no misspellings. They are part of tokenizer 3, so they never change.
ENGLISH = WordList("english")  # with names, brands and slang
FOREIGN = WordList("foreign")  # common in another language, and much rarer in English


class Speller:
    """Safe to share between threads: at worst, two of them work out the same guess."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ranks = vocabulary.rows
        self._guesses: dict[str, str] = {}

    def may_correct(self, forms: Sequence[str]) -> bool:
        """A quick test, which most texts fail."""
        return any(map(self._guess, filterfalse(self._ranks.__contains__, forms)))

    def corrections(self, text: str, tokens: Sequence[Token]) -> dict[int, str]:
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


def _sentences(text: str, tokens: Sequence[Token], skipped: set[int]) -> Iterator[list[int]]:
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


def _in_title_case(text: str, words: Sequence[Token]) -> bool:
    """Also true of a sentence in capitals."""
    return not any(
        text[word.start : word.end].islower() and word.form not in SMALL_WORDS for word in words
    )


def _is_name(typed: str, form: str, capital_expected: bool) -> bool:
    """For a word that has a capital letter."""
    if 2 * sum(map(str.isupper, typed)) > len(typed):  # shouted, or an acronym
        return len(form) <= LONGEST_ACRONYM
    return not capital_expected or typed[2:] != typed[2:].lower()  # as in PayPal


def unstretched(word: str, ranks: Mapping[str, int]) -> str | None:
    """The commonest known word with one or two letters for each run of three or more."""
    pieces = _STRETCH.split(word)  # the stretched letters are at the odd places
    if not 0 < len(pieces) // 2 <= MOST_STRETCHES:
        return None
    choices = [(piece, piece * 2) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
    known = ranks.keys() & map("".join, product(*choices))
    # A single letter many times over, as in "zzzz" or "xxxx", stands for no word.
    return min(known, key=ranks.__getitem__) if known and len(set(word)) > 1 else None


def corrected_slip(word: str, ranks: Mapping[str, int]) -> str | None:
    """The commonest known word that is one slip away, unless that may reverse the meaning."""
    if not SHORTEST_SLIP <= len(word) <= LONGEST_SLIP:
        return None
    near = {known for known in ranks.keys() & slips(word) if not _negates_by_chance(word, known)}
    if not near:
        return None
    best = min(near, key=ranks.__getitem__)
    # "nhappy" is as near to "unhappy" as to "happy".
    if any(prefix + best in near for prefix in OPPOSITE_PREFIXES):
        return None
    return None if _is_coined(word, best, ranks) else best


def slips(word: str) -> list[str]:
    """With one letter dropped, swapped, replaced or added, or the wrong one doubled."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    dropped = [(head, tail[1:]) for head, tail in cuts[:-1]]
    found = [head + tail for head, tail in dropped]
    found += [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]]
    for head, tail in dropped + cuts:
        # Every letter between head and tail, without a loop over the letters.
        found += (head + f"{tail} {head}".join(ascii_lowercase) + tail).split()
    for double in _DOUBLE.finditer(word):  # "dissapoint" is two edits away, but one mistake
        single = word[: double.start()] + word[double.start() + 1 :]
        found += [single[: at + 1] + single[at:] for at in range(len(single))]
    return found


def _negates_by_chance(word: str, known: str) -> bool:
    """A negator turns a whole sentence, so it takes more: "nott" and "nevr", but not "nots"."""
    if known not in NEGATORS or set(word) == set(known):
        return False
    return len(known) <= SHORTEST_SLIP or word[0] != known[0]


def _is_coined(word: str, known: str, ranks: Mapping[str, int]) -> bool:
    """Made from another word, as "hatless" and "unvaluable" are: not "hapless", "invaluable"."""
    if len(word) != len(known) or set(word) == set(known):
        return False
    stems = [word.removeprefix(prefix) for prefix in COINING_PREFIXES]
    stems += [word.removesuffix(suffix) for suffix in COINING_SUFFIXES]
    return any(len(stem) >= SHORTEST_STEM and stem in ranks for stem in stems)
