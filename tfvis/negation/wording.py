"""Wording for measuring negation, which the generator never uses.

Recipes are tuned on TUNING. REPORTED is for the model cards and the app.
"""

from dataclasses import dataclass
from itertools import product

from tfvis.text.tokens import LATEST_TOKENIZER


@dataclass(frozen=True)
class Wording:
    subjects: tuple[str, ...]
    fillers: tuple[str, ...]  # a filler's gap is its number of tokens
    bad: tuple[str, ...]
    good: tuple[str, ...]
    nouns: tuple[tuple[str, ...], tuple[str, ...]]  # bad, good
    emoji: tuple[tuple[str, ...], tuple[str, ...]]  # bad, good
    comparatives: tuple[tuple[str, ...], tuple[str, ...]]  # bad, good
    praise: str  # a verb
    far_claims: tuple[str, ...]  # "n't" as the {negator} stands 10 to 14 tokens from what follows

    def fillers_of(self, gap: int) -> list[str]:
        """Those of that length; if there are none, shorter ones joined."""
        exact = [f for f in ("", *self.fillers) if len(LATEST_TOKENIZER.split(f)) == gap]
        if exact:
            return exact
        first = 6 if gap > 6 else 4
        pairs = product(self.fillers_of(first), self.fillers_of(gap - first))
        joined = [f"{a} {b}" for a, b in pairs if a != b and ", ," not in f"{a} {b}"]
        return joined[:: max(1, len(joined) // 5)][:5]

    def fillers_to_try(self, gap: int) -> list[str]:
        """With no gap there is no filler to vary, so there is a turn for each subject."""
        return self.fillers_of(gap) if gap else [""] * len(self.subjects)

    def subject(self, turn: int) -> str:
        return self.subjects[turn % len(self.subjects)]


def _list(text: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in text.split("|"))


REPORTED = Wording(
    subjects=_list("the documentary | this musical | her debut | the finale | the soundtrack"),
    fillers=_list(
        """altogether | especially | consistently | uniformly | noticeably
        | anywhere near | half as | quite this | always very | even vaguely
        | , frankly , | in any sense | for one minute | on the whole | by most standards
        | , in truth , | , i suppose , | at any point very | in the main so | , on reflection ,
        | , if you ask me , | , as things turn out , | , on a second viewing ,
        | for most of its running time | , to tell the truth ,"""
    ),
    bad=_list(
        "tedious | dreadful | clumsy | lousy | bland | tiresome | annoying | shallow | lifeless"
        " | mediocre | unpleasant | sloppy"
    ),
    good=_list(
        "delightful | charming | gripping | superb | enjoyable | impressive | witty | touching"
        " | memorable | elegant | terrific | satisfying"
    ),
    nouns=(
        _list("faults | mistakes | defects | headaches"),
        _list("elegance | wit | warmth | sincerity"),
    ),
    emoji=(_list("😥 | 😧 | 😰 | 😿"), _list("😇 | 😺 | 😻 | 💝")),
    comparatives=(
        _list("duller | uglier | more tedious"),
        _list("finer | lovelier | more elegant"),
    ),
    praise="praise",
    far_claims=_list(
        """I would{negator} say, after all those years of waiting, that it was
        | I could{negator} claim, with my hand on my heart, that {subject} is
        | We do{negator} think, now the dust has settled, that {subject} was
        | I would{negator} argue, on the strength of one sitting, that {subject} is
        | I do{negator} believe, going by the first hour, it is"""
    ),
)

TUNING = Wording(
    subjects=_list("the western | this cartoon | his memoir | the opening"),
    fillers=_list(
        """overly | wholly | invariably | somehow | quite as | ever really | yet very | nearly this
        | , admittedly , | in most respects | at first glance | by my lights
        | , i gather , | , for once , | in this version very | , in short ,
        | , as my brother says , | , when all is told , | , to put it simply ,
        | in the last half hour very"""
    ),
    bad=_list("dreary | inept | horrible | pointless | lame | irritating | flawed | ugly"),
    good=_list("splendid | engaging | lovely | brilliant | thrilling | clever | pleasant | fresh"),
    nouns=(_list("errors | difficulties | annoyances"), _list("grace | beauty | creativity")),
    emoji=(_list("😦 | 😾 | 👿"), _list("😸 | 💗 | 😙")),
    comparatives=(_list("weaker | more inept"), _list("smarter | more engaging")),
    praise="applaud",
    far_claims=_list(
        """I would{negator} say, from where I sat, that {subject} was
        | I did{negator} feel, once the lights came up again, that it was
        | You could{negator} claim, by the standards of his books, that it is
        | I do{negator} think, as a person who travels a lot, {subject} is"""
    ),
)

# Other ways in which people negate: (kind, sentence, whether the adjective's sense is reversed).
# {other} is an adjective of the opposite sense, and {enough} is there only in the good one.
CONSTRUCTIONS = (
    ("n't", "{subject} isn't {adjective}.", True),
    ("never", "{subject} is never {adjective}.", True),
    ("hardly", "{subject} is hardly {adjective}.", True),
    ("far from", "{subject} is far from {adjective}.", True),
    ("fails to", "{subject} fails to be {adjective}.", True),
    ("negator in another clause", "I had not met the author, and {subject} is {adjective}.", False),
    ("not only", "{subject} is not only {adjective}, it is also in Danish.", False),
    ("contrast with but", "{subject} is {other} in places, but it is {adjective}.", False),
    ("denied afterwards", "I feared that {subject} would be {adjective}, but it isn't.", True),
    (
        "denied from afar",
        "I can't claim, having seen it twice, that {subject} is {adjective}.",
        True,
    ),
    ("would not call", "I wouldn't call {subject} {adjective}.", True),
    ("anything but", "{subject} is anything but {adjective}.", True),
    ("nothing short of", "{subject} is nothing short of {adjective}.", False),
    ("double negation", "I can't say that {subject} isn't {adjective}.", False),
    ("nobody", "Nobody could find {subject} {adjective}.", True),
    ("no", "We noticed no {noun} in {subject}.", True),
    ("without", "{subject} unfolds without any {noun}.", True),
    ("can't … enough", "I can't {praise} {subject}{enough}.", False),
    ("could not have been", "{subject} could not have been {comparative}.", False),
    ("could have been", "{subject} could have been {comparative}.", True),
    ("expected", "I expected a much {comparative} evening from {subject}.", True),
    ("should have been", "{subject} should have been {adjective}.", True),
    ("emoji", "Saw {subject} today {emoji}", False),
)
