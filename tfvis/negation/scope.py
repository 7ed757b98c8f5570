"""The scope task: the same words, opposite answers.

Two clauses hold a good and a bad adjective, and one of them holds a "not". A network that only
notes which words occur must guess. It has to see which adjective the "not" belongs to.
"""

from collections.abc import Sequence

import pandas as pd

from tfvis.model import Model
from tfvis.negation.sweep import GAPS, clause, is_right
from tfvis.negation.wording import REPORTED, Wording
from tfvis.nn.sampling import Offsets


def scope_sentence(
    subjects: Sequence[str], adjectives: Sequence[str], filler: str, negated: int
) -> str:
    """Two clauses, each with the filler before its adjective. `negated` is the one with "not"."""
    clauses = [
        clause(subject, filler, adjective, negated=number == negated)
        for number, (subject, adjective) in enumerate(zip(subjects, adjectives, strict=True))
    ]
    return f"{', and '.join(clauses)}.".replace(" ,", ",")


def scope_sentences(wording: Wording = REPORTED, gaps: Sequence[int] = GAPS) -> pd.DataFrame:
    """Columns: text, gap, positive. Each even row and the next differ only in where "not" is."""
    rows = []
    for gap in gaps:
        for turn, filler in enumerate(wording.fillers_to_try(gap)):
            for index, (bad, good) in enumerate(zip(wording.bad, wording.good, strict=True)):
                subjects = [wording.subject(turn + index + step) for step in (0, 1)]
                for adjectives in ((bad, good), (good, bad)):
                    for negated in (0, 1):
                        text = scope_sentence(subjects, adjectives, filler, negated)
                        rows.append((text, gap, adjectives[negated] == bad))
    return pd.DataFrame(rows, columns=["text", "gap", "positive"])


def scope_accuracy(
    model: Model,
    positive: int,
    wording: Wording = REPORTED,
    gaps: Sequence[int] = GAPS,
    offsets: Offsets = "all",
) -> pd.Series:
    """The percentage right, indexed by gap. Chance is 50."""
    sentences = scope_sentences(wording, gaps)
    return 100 * is_right(model, sentences, positive, offsets).groupby(sentences["gap"]).mean()
