"""E-mail addresses, URLs and long numbers, which a model must neither learn nor quote."""

import re
from collections.abc import Iterator

from tfvis.text.rewrites import MARKUP, Mapped
from tfvis.text.tokens import Tokenizer

PLACEHOLDER = "▒"  # one token in every tokenizer, and in no vocabulary
_DIGITS_IN_A_ROW, _DIGITS_IN_ALL = 5, 6

_ENDINGS = (
    "com|org|net|edu|gov|mil|int|info|biz|xyz|app|dev|online|site|shop|store|tech|cloud|blog"
    "|club|link|email|example|test|invalid|local|internal|corp|lan|[a-z]{2}"
)
_SURE_ENDINGS = (".com", ".org", ".net")
_REST = r"""[^\s<>"]*"""
# Each lookbehind lets a search start only at the start of a run, which keeps the time linear.
_EMAIL = re.compile(
    r"(?<![\w.+%'=-])[\w.+%'=-]++(?:@| ?[\[(]at[\])] ?| @ (?=[\w-]++\.\w))"
    r"[\w-]++(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]++)*"
)
_URL = re.compile(rf"(?<![a-z])(?:[a-z]++://|www\d?\.(?=\w)|mailto:){_REST}")
_DOTTED = re.compile(rf"(?<![\w-])(?P<host>[\w-]++(?:\.[\w-]++)++)(?P<path>(?::\d++)?/{_REST})?")
_HOST = re.compile(rf"\.(?:{_ENDINGS})(?![^.])|^\d{{1,3}}(?:\.\d{{1,3}}){{3}}$")
_HOST_OF_A_PATH = re.compile(r"\.[a-z]{2,}$")
_QUERY = re.compile(rf"[?#]\w{_REST}")
# Groups with a digit in each, and any letters that are tied to them: ORD-2024-77, (555) 867 5309.
_GROUP = r"(?:[^\W\d]++-){0,3}[^\W\d]*+\d\w*+(?:-\w++)*+"
_NUMBER = re.compile(rf"(?:[+(]{{1,2}}|(?<!\w)){_GROUP}(?:(?:[ \t().-]{{1,4}}|/){_GROUP})*+")
_NEXT_SENTENCE = re.compile(r"[^\W\d]+\.[A-Z][a-z]+")  # "late.It" only lacks a space
_IBAN = re.compile(r"(?<!\w)[a-z]{2}\d\d [a-z]{4}(?: \d{1,4}){3,6}")  # its bank's code has no digit
_DIGITS = re.compile(r"\d+")
_ANY_SIGN = re.compile(r"[\d@]|\.\w|://|[\[(]at")


def private_spans(text: str) -> list[tuple[int, int]]:
    """Where they stand in the text as typed: in order, and with no overlap."""
    # As a tokenizer sees it, so that neither &#64; nor full-width digits hide one.
    plain = Mapped(text).rewritten(MARKUP).normalised()
    if not _ANY_SIGN.search(plain.text):
        return []
    spans: list[tuple[int, int]] = []
    for start, end in sorted(_found(plain.text)):
        trimmed = plain.text[start:end].rstrip(".,;:!?')]")
        start, end = plain.as_typed(start, start + len(trimmed))
        if _NEXT_SENTENCE.fullmatch(text, start, end) and not trimmed.endswith(_SURE_ENDINGS):
            continue
        if spans and start <= spans[-1][1]:
            start, earlier_end = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end))
    return spans


def without_private(text: str) -> str:
    """The text with PLACEHOLDER for each of them. This is what may be quoted."""
    pieces, done = [], 0
    for start, end in private_spans(text):
        pieces += [text[done:start], PLACEHOLDER]
        done = end
    return "".join(pieces) + text[done:]


def learnable_words(text: str, tokenizer: Tokenizer) -> list[str]:
    """The tokens that may count towards a vocabulary, with no spelling corrected."""
    spans = private_spans(text)
    if not spans:
        return [form for form in tokenizer.with_words(None).split(text) if form != PLACEHOLDER]
    private = {index for start, end in spans for index in range(start, end)}
    return [
        token.form
        for token in tokenizer.locate(text)
        if token.form != PLACEHOLDER and private.isdisjoint(range(token.start, token.end))
    ]


def _found(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (_EMAIL, _URL, _IBAN):
        yield from (match.span() for match in pattern.finditer(text))
    done = 0
    while dotted := _DOTTED.search(text, done):
        host, done = dotted["host"], dotted.end()
        if _HOST.search(host) or (dotted["path"] and _HOST_OF_A_PATH.search(host)):
            done = (_QUERY.match(text, done) or dotted).end()
            yield dotted.start(), done
    for match in _NUMBER.finditer(text):
        runs = [len(run) for run in _DIGITS.findall(match[0])]
        if max(runs) >= _DIGITS_IN_A_ROW or sum(runs) >= _DIGITS_IN_ALL:
            yield match.span()
