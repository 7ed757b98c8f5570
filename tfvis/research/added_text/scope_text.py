"""Generated text for the scope task: two clauses, and a "not" that reverses only its own."""

from tfvis.research.added_text.writer import Generated, Lexicon, Writer

_JOINS = [", and", ", and", "and", "and", ";", ",", ".", ", while"]


def generate_scope(
    lexicon: Lexicon, count: int, seed: int, max_gap: int, between: str = ""
) -> list[Generated]:
    """Each has a good adjective, a bad one and one "not", so only word order gives the label."""
    writer = Writer(lexicon, seed)
    return [_two_clauses(writer, max_gap, between) for _ in range(count)]


def _two_clauses(writer: Writer, max_gap: int, between: str) -> Generated:
    label = writer.random.randrange(2)
    fillers = [writer.filler_of(writer.random.randint(0, max_gap)) for _ in range(2)]
    if writer.chance(0.5):
        fillers[1] = writer.filler_of(len(fillers[0]))
    start = writer.subject_is()
    negator = writer.pick(["not", "not", "not", "n't"])
    negated = start + negator + fillers[0] + writer.adjective(1 - label)
    plain = writer.subject_is() + fillers[1] + writer.adjective(label)
    join = writer.pick(_JOINS) + between.split()
    before, after = ([], join + plain) if writer.chance(0.5) else (plain + join, [])
    pair = (len(before) + len(start), len(before) + len(negated) - 1)
    return Generated(before + negated + after + writer.end(), label, pair)
