"""E-mail addresses, URLs and numbers, which a model must neither learn nor quote."""

import re

from tfvis.text.rewrites import MARKUP, Mapped
from tfvis.text.tokens import Tokenizer

PLACEHOLDER = "▒"  # one token in every tokenizer, and in no vocabulary
# Each lookbehind lets a search start only at the start of a run, which keeps the time linear.
_ADDRESS = re.compile(
    r"""
      (?<![\w.+%'=-]) [\w.+%'=-]++ (?:@|\ ?[\[(]at[\])]\ ?|\ @\ (?=[\w-]++\.\w))
        [\w-]++ (?:(?:\.|\ ?[\[(]dot[\])]\ ?)[\w-]++)*
    | (?<![a-z]) (?:[a-z]++://|www\d?\.\w|mailto:) [^\s<>"]*
    | (?<![\w.-]) (?:[\w-]++\.)+ (?:(?:com|org|net|edu|gov|info|io|co)\b|[a-z]{2,}+/) [^\s<>"]*
    """,
    re.VERBOSE,
)
# Groups with a digit in each, and any letters that are tied to them: ORD-2024-77, (555) 867 5309.
_GROUP = r"(?:[^\W\d]++-){0,3}[^\W\d]*+\d\w*+(?:-\w++)*+"
_GROUPS = re.compile(
    rf"(?:[+(]{{1,2}}|(?<!\w)){_GROUP}(?:(?:[ \t()./-]{{1,4}}|,(?=\d{{4}})){_GROUP})*+"
)
_LONG_NUMBER = re.compile(r"(?=.*\d{5})|(?:\D*+\d){6}")


def private_spans(text: str) -> list[tuple[int, int]]:
    """Where they stand in the text as typed: in order, and with no overlap."""
    # As a tokenizer sees it, so that neither &#64; nor full-width digits hide one.
    plain = Mapped(text).rewritten(MARKUP).normalised()
    numbers = (each for each in _GROUPS.finditer(plain.text) if _LONG_NUMBER.match(each[0]))
    spans: list[tuple[int, int]] = []
    for found in sorted([*_ADDRESS.finditer(plain.text), *numbers], key=re.Match.span):
        length = len(found[0].rstrip(".,;:!?')]"))
        start, end = plain.as_typed(found.start(), found.start() + length)
        if spans and start <= spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


def learnable_words(text: str, tokenizer: Tokenizer) -> list[str]:
    """The tokens that may count towards a vocabulary: none with a digit, and none corrected."""
    private = {index for span in private_spans(text) for index in range(*span)}
    tokens = tokenizer.with_words(None).locate(text)
    forms = (token.form for token in tokens if token.start not in private)
    return [form for form in forms if form != PLACEHOLDER and not any(map(str.isdigit, form))]
