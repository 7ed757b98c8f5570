"""Generated negations, with their un-negated controls and decoys."""

from collections.abc import Callable

from tfvis.research.added_text import phrases
from tfvis.research.added_text.writer import Generated, Lexicon, Writer


def generate(lexicon: Lexicon, count: int, seed: int) -> list[Generated]:
    writer = _Negations(lexicon, seed)
    kinds: dict[Callable[[int], Generated], int] = {
        writer.statement: 56,
        writer.decoy: 14,
        writer.other_negator: 8,
        writer.opinion: 6,
        writer.contrast: 6,
        writer.not_only: 4,
        writer.expectation: 6,
    }
    chosen = writer.random.choices(list(kinds), list(kinds.values()), k=count)
    return [kind(writer.random.randrange(2)) for kind in chosen]


class _Negations(Writer):
    """Each kind of sentence takes the sense of its adjective: 0 for bad, 1 for good."""

    def statement(self, sense: int) -> Generated:
        negator = self.random.choice([["not"], ["not"], ["not"], ["n't"]])
        return self._frame(self.subject_is(), negator, self.filler(), sense)

    def other_negator(self, sense: int) -> Generated:
        if self.chance(0.25):
            verb = self.pick(["fails", "failed"])
            if self.chance(0.5):
                return self._frame(self.subject(), verb, ["to", "be"], sense, negated=True)
            return self._frame([*self.subject(), "manages"], [], ["to", "be"], sense, False)
        negator = self.pick(["never", "never", "hardly", "hardly", "far from", "barely", "rarely"])
        filler = self.filler() if self.chance(0.4) else []
        return self._frame(self.subject_is(), negator, filler, sense, self.chance(0.7))

    def decoy(self, sense: int) -> Generated:
        main = self.subject_is() + (self.pick(phrases.ADVERBS) if self.chance(0.3) else [])
        aside = self.pick(phrases.ASIDE_CLAUSES, self.random.choice(["not", "not", "n't", "never"]))
        negated = self.chance(0.25)
        if negated:
            main.append("not")
        main += self.adjective(sense)
        first, second = (aside, main) if self.chance(0.65) else (main, aside)
        return Generated([*first, *self.pick(phrases.JOINS), *second, *self.end()], sense ^ negated)

    def opinion(self, sense: int) -> Generated:
        negated = self.chance(0.55)
        negator = self.random.choice(["not", "n't"])
        opening = self.pick(phrases.OPINIONS, negator if negated else "")
        if "n't" in opening:
            opening = [{"can": "ca", "will": "wo"}.get(word, word) for word in opening]
        aside = self.aside() if self.chance(0.5) else []
        that = ["that"] if self.chance(0.6) else []
        claim = that + self.subject_is() + self.adjective(sense)
        return Generated([*opening, *aside, *claim, *self.end()], sense ^ negated)

    def contrast(self, sense: int) -> Generated:
        other, adjective = self.adjective(1 - sense), self.adjective(sense)
        hedge = self.pick(["", "", "at times", "at first", "to watch", "in parts"])
        but = self.pick([", but", "but", ", but it is", ", but it 's", ", yet", ", but still"])
        rest = self.random.choice(
            [
                [*other, *hedge, *but, *adjective],
                [*other, *hedge, ",", "but", *self.subject_is(), *adjective],
                ["not", *other, *but, *adjective],
                [*adjective, ",", "not", *other],
            ]
        )
        return Generated([*self.subject_is(), *rest, *self.end()], sense)

    def not_only(self, sense: int) -> Generated:
        also = self.pick([", but also", "but", ", it is", ", it 's also", "but also"])
        second = self.adjective(sense) if self.chance(0.6) else self.neutral_words(2)
        opening = [*self.subject_is(), *self.pick(["not only", "not only", "not merely"])]
        return Generated([*opening, *self.adjective(sense), *also, *second, *self.end()], sense)

    def expectation(self, sense: int) -> Generated:
        denied = self.chance(0.6)
        outcome = self.pick(phrases.DENIALS if denied else phrases.CONFIRMATIONS)
        tokens = [*self.pick(phrases.EXPECTATIONS), *self.adjective(sense), ",", *outcome]
        return Generated(tokens + self.end(), sense ^ denied)

    def _frame(
        self,
        start: list[str],
        negator: list[str],
        filler: list[str],
        sense: int,
        negated: bool | None = None,
    ) -> Generated:
        negated = self.chance(0.5) if negated is None else negated
        if self.chance(0.2):
            start = self.pick(phrases.OPENERS) + start
        tokens = [*start, *(negator if negated else []), *filler, *self.adjective(sense)]
        pair = (len(start), len(tokens) - 1) if negated and len(negator) == 1 else None
        closer = self.pick(phrases.CLOSERS) if self.chance(0.2) else []
        return Generated([*tokens, *closer, *self.end()], sense ^ negated, pair, not negated)
