"""Ten times the words in a text, and ten times the rows in a file."""

import random
from collections.abc import Callable, Iterator
from functools import partial

import tfvis
from benchmarks.compare import Figure, in_turn, measure, process_peak, timed
from benchmarks.sentences import sentence
from tfvis.corpus.scored import score
from tfvis.model import load
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL
from tfvis.tables.columns import find_columns
from tfvis.tables.opening import read_table
from tfvis.tables.own import OwnTexts
from tfvis.tables.writing import to_csv


def figures() -> Iterator[Figure]:
    chance, model = random.Random(0), tfvis.load(DEFAULT_MODEL)
    long, short = (sentence(chance, words) for words in (10_000, 1_000))
    traces = measure(lambda: model.trace(long).taps(), lambda: model.trace(short).taps(), 20)
    yield Figure("`trace`, 10,000 words", "1,000 words", *traces, at_most=12)

    for name in (DEFAULT_MODEL, "sst2-tf-dcnn"):
        explain, reasons = tfvis.load(name).explain, partial(_reasons, tfvis.load(name))
        works: dict[str, Callable[[str], object]] = {"explain": explain, "trace.reasons": reasons}
        for call, run in works.items():
            explained = measure(partial(run, long), partial(run, short), rounds=5)
            yield Figure(f"`{call}`, {name}, 10,000 words", "1,000 words", *explained, at_most=12)

    many, few = ([sentence(chance, 20) for _ in range(rows)] for rows in (20_000, 2_000))
    explored = measure(partial(tfvis.explore, model, many), partial(tfvis.explore, model, few), 2)
    yield Figure("`explore`, 20,000 rows", "2,000 rows", *explored, at_most=12)

    large, small = (_csv(chance, rows) for rows in (100_000, 10_000))
    times = in_turn(
        lambda: timed(partial(_score, large)), lambda: timed(partial(_score, small)), rounds=2
    )
    peaks = process_peak(_score, large), process_peak(_score, small)
    work = f"A file of 100,000 rows ({len(large) / 1e6:.0f} MB), read, explained and written"
    yield Figure(work, "10,000 rows", times, peaks, at_most=12)


def _reasons(model: tfvis.Model, text: str) -> object:
    return model.trace(text).reasons()


def _csv(chance: random.Random, rows: int) -> bytes:
    lines = (f"{row},{sentence(chance, 20)}\n" for row in range(rows))
    return ("id,text\n" + "".join(lines)).encode()


def _score(content: bytes) -> None:
    table = read_table(content, "reviews.csv")
    own = OwnTexts.of(table, find_columns(table))
    to_csv(score(load(DEFAULT_MODEL), own, explain=True).table)
