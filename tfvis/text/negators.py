"""The English words that deny."""

NEGATORS = frozenset(
    "not n't no never hardly barely scarcely "
    "neither nor nothing nobody none nowhere without".split()
)
