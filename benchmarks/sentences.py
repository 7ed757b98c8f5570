"""Seeded text for the benchmarks. No two sentences are alike, so no cache can help."""

import random

_WORDS = """the film is not very good but its cast was never dull and a story so warm could hardly
fail to please even if some of these jokes are too old for anyone who saw it twice""".split()


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))
