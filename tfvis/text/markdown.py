"""Writing Markdown: tables, and users' text."""

import re
from collections.abc import Iterable, Sequence

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Emoji codes, bare links and arrows are found after escapes are undone, so they need a break.
_SHORTHAND = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=\w@)|(?<=[-<>])(?=[->=])")
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _PUNCTUATION.sub(r"\\\1", _SHORTHAND.sub(_WORD_JOINER, " ".join(str(text).split())))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
