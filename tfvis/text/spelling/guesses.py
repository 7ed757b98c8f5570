"""The known word that one misspelt word stands for, whatever the text around it."""

import re
from collections.abc import Mapping
from itertools import product
from string import ascii_lowercase

from tfvis.text.negators import NEGATORS

SHORTEST_SLIP, LONGEST_SLIP = 4, 24  # in letters, as typed
MOST_STRETCHES = 4
OPPOSITE_PREFIXES = ("un", "in", "im", "il", "ir")
COINING_PREFIXES, COINING_SUFFIXES = ("un", "non", "re"), ("less", "ful", "ness", "ish", "able")
SHORTEST_STEM = 3
_STRETCH, _DOUBLE = re.compile(r"(.)\1{2,}"), re.compile(r"(.)\1")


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
