"""Taking phrases, such as an e-mail signature, out of a text's tokens."""

from collections.abc import Iterable, Sequence
from itertools import groupby

GAP = "..."  # the token that "…" becomes
LONGEST_GAP = 10
SENTENCE_ENDS = frozenset({".", "!", "?"})
# The characters of marks that set a phrase apart, and so leave with it.
OPENING, CLOSING, STOPPING = "-_~*=|/>([,:;", "-_~*=|/)]", ".!?,:;"


class Phrases:
    def __init__(self, phrases: Iterable[Sequence[str]]) -> None:
        self.phrases = [_parts(forms) for forms in phrases]
        self._by_first: dict[str, list[list[list[str]]]] = {}
        for parts in self.phrases:
            self._by_first.setdefault(parts[0][0], []).append(parts)

    def kept(self, forms: list[str]) -> Sequence[int]:
        """The indices of the tokens that stay."""
        if self._by_first.keys().isdisjoint(forms):
            return range(len(forms))
        taken = [False] * len(forms)
        for start, form in enumerate(forms):
            for parts in self._by_first.get(form, ()):
                end = _end_of(parts, forms, start)
                taken[start:end] = [True] * (end - start)
        return _without_loose_marks(forms, taken)


def _parts(forms: Sequence[str]) -> list[list[str]]:
    """The runs of tokens between a phrase's gaps. A dash or a stop at either end is optional."""
    inner = [index for index, form in enumerate(forms) if form.strip("-" + STOPPING)]
    trimmed = forms[inner[0] : inner[-1] + 1] if inner else forms
    return [list(part) for is_gap, part in groupby(trimmed, GAP.__eq__) if not is_gap]


def _end_of(parts: list[list[str]], forms: list[str], start: int) -> int:
    """Where the shortest match from `start` ends, or `start` if there is none."""
    starts = {start}
    for part in parts:
        ends = [at + len(part) for at in starts if forms[at : at + len(part)] == part]
        starts = set()
        for end in ends:
            for at in range(end, min(end + LONGEST_GAP + 1, len(forms))):
                starts.add(at)
                if forms[at] in SENTENCE_ENDS:
                    break
    return min(ends, default=start)


def _without_loose_marks(forms: list[str], taken: list[bool]) -> list[int]:
    """Left behind, the marks of "-- Sent from my phone." would give the signature away."""
    words = (i for i, form in enumerate(forms) if not taken[i] and form.strip(CLOSING + STOPPING))
    last_word = max(words, default=-1)
    kept: list[int] = []
    loose = ""
    for index, form in enumerate(forms):
        if taken[index]:
            while kept and not forms[kept[-1]].strip(OPENING):
                kept.pop()
            # In the middle of a text, a stop still ends the sentence that the phrase was part of.
            mid_sentence = kept and forms[kept[-1]].strip(STOPPING) and index < last_word
            loose = CLOSING if mid_sentence else CLOSING + STOPPING
        elif form.strip(loose):
            kept.append(index)
            loose = ""
    return kept
