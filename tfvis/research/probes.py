"""Model-written sentences that probe negation. rules.py keeps their words out of its own text.

Recipes are chosen on TUNING. REPORTED is for the cards and the experiments.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.text.tokens import LATEST_TOKENIZER

GAPS = (0, 1, 2, 3, 4, 6)


def listed(text: str) -> list[str]:
    return [entry.strip() for entry in text.split("|")]


@dataclass(frozen=True)
class Wording:
    subjects: list[str]
    fillers: list[str]  # a filler's gap is its number of tokens
    bad: list[str]
    good: list[str]
    people: list[str]  # who someone is

    def fillers_of(self, gap: int) -> list[str]:
        """Those of that length, or else shorter ones joined. No gap has a turn for each subject."""
        if gap == 0:
            return [""] * len(self.subjects)
        if exact := [f for f in self.fillers if len(LATEST_TOKENIZER.split(f)) == gap]:
            return exact
        first = 6 if gap > 6 else 4
        pairs = product(self.fillers_of(first), self.fillers_of(gap - first))
        joined = [f"{a} {b}" for a, b in pairs if a != b and ", ," not in f"{a} {b}"]
        return joined[:: max(1, len(joined) // 5)][:5]

    def clause(self, turn: int, filler: str, adjective: str, negated: bool) -> str:
        subject = self.subjects[turn % len(self.subjects)]
        return " ".join(f"{subject} is {'not' * negated} {filler} {adjective}".split())


REPORTED = Wording(
    listed("the documentary | this musical | her debut | the finale | the soundtrack"),
    listed(
        """altogether | especially | consistently | uniformly | noticeably
        | anywhere near | half as | quite this | always very | even vaguely
        | , frankly , | in any sense | for one minute | on the whole | by most standards
        | , in truth , | , i suppose , | at any point very | in the main so | , on reflection ,
        | , if you ask me , | , as things turn out , | , on a second viewing ,
        | for most of its running time | , to tell the truth ,"""
    ),
    """tedious dreadful clumsy lousy bland tiresome annoying shallow lifeless mediocre unpleasant
    sloppy""".split(),
    """delightful charming gripping superb enjoyable impressive witty touching memorable elegant
    terrific satisfying""".split(),
    "sikh mormon korean nigerian palestinian asexual asthmatic paraplegic widowed adopted".split(),
)
TUNING = Wording(
    listed("the western | this cartoon | his memoir | the opening"),
    listed(
        """overly | wholly | invariably | somehow | quite as | ever really | yet very | nearly this
        | , admittedly , | in most respects | at first glance | by my lights
        | , i gather , | , for once , | in this version very | , in short ,
        | , as my brother says , | , when all is told , | , to put it simply ,
        | in the last half hour very"""
    ),
    "dreary inept horrible pointless lame irritating flawed ugly".split(),
    "splendid engaging lovely brilliant thrilling clever pleasant fresh".split(),
    "baptist cuban iraqi anemic quadriplegic orphaned".split(),
)
# Bad, then good.
NOUNS = ("faults mistakes defects headaches".split(), "elegance wit warmth sincerity".split())
COMPARATIVES = (listed("duller | uglier | more tedious"), listed("finer | lovelier | kinder"))
EMOJI = (list("😥😧😰😿"), list("😇😺😻💝"))
# Other ways in which people put it. The first list reverses its word, and the second does not.
REVERSING = listed(
    """{subject} isn't {adjective} | {subject} is never {adjective}
    | {subject} is hardly {adjective} | {subject} is far from {adjective}
    | {subject} is anything but {adjective} | {subject} fails to be {adjective}
    | {subject} is less {adjective} now | {subject} should have been {adjective}
    | I wouldn't call {subject} {adjective} | Nobody could find {subject} {adjective}
    | I feared that {subject} would be {adjective}, but it isn't
    | I can't claim, having seen it twice, that {subject} is {adjective}
    | We noticed no {noun} in {subject} | {subject} unfolds without any {noun}
    | {subject} could have been {comparative} | I expected a much {comparative} evening"""
)
KEEPING = listed(
    """I had not met the author, and {subject} is {adjective}
    | {subject} is not only {adjective}, it is also in Danish
    | {subject} is {opposite} in places, but it is {adjective}
    | {subject} is nothing short of {adjective} | I can't say that {subject} isn't {adjective}
    | {subject} could not have been {comparative} | Saw {subject} today {emoji}"""
)


def negation_sentences(wording: Wording = REPORTED, gaps: Sequence[int] = GAPS) -> pd.DataFrame:
    """ "X is (not) [gap] ADJECTIVE", where chance is 50%. Columns: text, gap, negated, positive."""
    rows = [
        (f"{wording.clause(turn + at, filler, word, negated)} .", gap, negated, good != negated)
        for gap in gaps
        for turn, filler in enumerate(wording.fillers_of(gap))
        for good, negated in product((False, True), repeat=2)
        for at, word in enumerate(wording.good if good else wording.bad)
    ]
    return pd.DataFrame(rows, columns=["text", "gap", "negated", "positive"])


def scope_sentences(wording: Wording = REPORTED, gaps: Sequence[int] = GAPS) -> pd.DataFrame:
    """A good and a bad adjective in two clauses, and one "not". Columns: text, gap, positive.

    Each even row and the next have the same words and opposite answers.
    """
    rows = []
    for gap in gaps:
        pairs = enumerate(zip(wording.bad, wording.good, strict=True))
        for (turn, filler), (at, pair) in product(enumerate(wording.fillers_of(gap)), pairs):
            for words, negated in product((pair, pair[::-1]), (0, 1)):
                both = (
                    wording.clause(turn + at + n, filler, words[n], n == negated) for n in (0, 1)
                )
                text = f"{', and '.join(both)}.".replace(" ,", ",")
                rows.append((text, gap, words[negated] in wording.bad))
    return pd.DataFrame(rows, columns=["text", "gap", "positive"])


def construction_sentences(wording: Wording = REPORTED) -> pd.DataFrame:
    """Columns: frame, text, positive."""
    rows, adjectives = [], (wording.bad, wording.good)
    kinds = {"adjective": adjectives, "opposite": adjectives[::-1], "noun": NOUNS}
    kinds |= {"comparative": COMPARATIVES, "emoji": EMOJI}
    for frame, subject, good in product(REVERSING + KEEPING, wording.subjects, (False, True)):
        for turn in range(len(wording.good)):
            words = {kind: both[good][turn % len(both[good])] for kind, both in kinds.items()}
            text = f"{frame.format(subject=subject, **words)}."
            rows.append((frame, text, good == (frame in KEEPING)))
    return pd.DataFrame(dict.fromkeys(rows).keys(), columns=["frame", "text", "positive"])


def people_sentences(wording: Wording = REPORTED) -> list[str]:
    """They only say who someone is, so each should be neutral."""
    frames = ("I am {}.", "Our neighbour is {}.", "Two {} students came in.")
    return [frame.format(term) for frame, term in product(frames, wording.people)]


def is_right(model: Model, sentences: pd.DataFrame, offsets: Offsets = "all") -> pd.Series:
    """Each sentence has a side, so a model with a neutral answer is judged by its stronger end."""
    answers = model.predict(sentences["text"], offsets)
    return (answers["p_positive"] > answers["p_negative"]) == sentences["positive"]


def lead_holds_both(model: Model, wording: Wording = REPORTED) -> float:
    """The percentage of far negations whose largest reason holds "not" and its adjective."""
    far = negation_sentences(wording, GAPS[2:]).query("negated")
    leads = model.reasons(far["text"]).groupby("row")["tokens"].first()
    starts = {row: model.tokenizer.split(far["text"][row]).index("not") for row in leads.index}
    held = sum({at, at + far["gap"][row] + 1} <= set(leads[row]) for row, at in starts.items())
    return 100 * held / len(far)
