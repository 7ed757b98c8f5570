"""A sentence with a blank, filled with longer and longer gaps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.captures import capturing_filters
from tfvis.explain.reading import Reading
from tfvis.nn.sampling import Offsets
from tfvis.scoring.predictions import probabilities
from tfvis.text.tokens import Tokenizer, is_word

MAX_FILLERS, MAX_TOKENS = 12, 40
MODEL, DYNAMIC_OFF, TWIN, CONTROL = "model", "dynamic offsets off", "plain twin", "control"
# A frame and its fillers. The last three are the patterns that the paper names.
PRESETS = {
    "not … good, ever further apart": (
        "the film is not ___ good",
        "so | all that | , to be fair, | , whatever they may say, | , when all is said and done,",
    ),
    "not … bad": ("the film is not ___ bad", "so | all that | , to be fair, | , in my view, that"),
    "not so / not even / not nearly as good": ("the film is not ___ good", "so | even | nearly as"),
    "but … ADJECTIVE": ("it is slow, but ___ effective", "very | it is | it is also very"),
    "more … than": ("it is more ___ than the book", "fun | cleverly made | carefully put together"),
}


@dataclass(frozen=True)
class Variant:
    text: str
    gap: int  # in tokens
    pair: tuple[int, int]  # the words on either side of the blank, as token indices
    control: list[str]  # the tokens without the first of the pair


def fill(frame: str, fillers: Sequence[str], tokenizer: Tokenizer) -> list[Variant]:
    """The frame with nothing in its blank, then with each filler, shortest first."""
    sides = re.split(r"_{2,}", frame)
    if len(sides) != 2:
        raise TfvisError("The frame needs exactly one blank, written ___.")
    fillers = list(dict.fromkeys(["", *(filler.strip() for filler in fillers)]))
    if len(fillers) > MAX_FILLERS + 1:
        raise TfvisError(f"The limit is {MAX_FILLERS} fillers.")
    before, after = (tokenizer.split(side) for side in sides)
    words_before, words_after = (
        np.flatnonzero(list(map(is_word, side))) for side in (before, after)
    )
    if not (len(words_before) and len(words_after)):
        raise TfvisError("The blank needs a word on each side.")
    variants = []
    for filler in fillers:
        text = " ".join(f"{sides[0]} {filler} {sides[1]}".split()).replace(" ,", ",")
        tokens = [token.form for token in tokenizer.locate(text)]
        if len(tokens) > MAX_TOKENS:
            raise TfvisError(f"A filled frame can have up to {MAX_TOKENS} tokens.")
        first, second = int(words_before[-1]), len(tokens) - len(after) + int(words_after[0])
        control = tokens[:first] + tokens[first + 1 :]
        variants.append(Variant(text, second - first - 1, (first, second), control))
    return sorted(variants, key=lambda variant: variant.gap)


def find_carrier(
    readings: Sequence[Reading], variants: Sequence[Variant]
) -> tuple[int | None, list[bool]]:
    """The conv1 filter that captures the pair most often, and in which variants it does.

    Among equals, the one with the greatest effect on the predictions. With no gap, none skips.
    """
    captured = np.array(
        [
            capturing_filters(
                reading.record, reading.peaks(reading.first_layer), *np.array(variant.pair)[:, None]
            )[0]
            for reading, variant in zip(readings, variants, strict=True)
        ]
    )
    counts = captured.sum(0)
    if not counts.any():
        return None, [False] * len(variants)
    best = np.flatnonzero(counts == counts.max()).tolist()
    effects = sum(r.filter_effects[r.first_layer][best] for r in readings)
    carrier = best[int(np.argmax(effects))]
    return carrier, captured[:, carrier].tolist()


def gap_curves(
    model: Checkpoint, twin: Checkpoint | None, variants: Sequence[Variant]
) -> tuple[str, pd.DataFrame]:
    """The model's label for the shortest variant, and a table of that label's probability.

    Columns: series, variant, gap, text, probability, and `kept` where that label still wins.
    """
    filled = [model.tokenizer.split(variant.text) for variant in variants]
    runs: dict[str, tuple[Checkpoint, list[list[str]], Offsets]] = {MODEL: (model, filled, "all")}
    if model.network.config.has_offsets:
        runs[DYNAMIC_OFF] = (model, filled, "static")
    if twin is not None:
        runs[TWIN] = (twin, filled, "all")
    runs[CONTROL] = (model, [variant.control for variant in variants], "all")
    chances = {series: probabilities(*run) for series, run in runs.items()}
    label = int(chances[MODEL][0].argmax())
    rows = [
        (
            series,
            index,
            variant.gap,
            " ".join(runs[series][1][index]),
            p[label],
            p.argmax() == label,
        )
        for series in runs
        for index, (variant, p) in enumerate(zip(variants, chances[series], strict=True))
    ]
    columns = ["series", "variant", "gap", "text", "probability", "kept"]
    return model.labels[label], pd.DataFrame(rows, columns=columns)


def compare_curves(label: str, curves: pd.DataFrame) -> str:
    """Plain text on how often each series keeps the label."""
    kept, total = curves.groupby("series")["kept"].sum(), curves["variant"].nunique()
    sentences = [f"The model says {label} for {kept[MODEL]} of {total}"]
    if DYNAMIC_OFF in kept:
        sentences[0] += f"; with dynamic offsets off, for {kept[DYNAMIC_OFF]}"
    if TWIN in kept and kept[TWIN] >= kept[MODEL]:
        sentences.append(f"Its plain twin does as well ({kept[TWIN]}), with no moving taps")
    elif TWIN in kept:
        sentences.append(f"Its plain twin does so for {kept[TWIN]}")
    return ". ".join(sentences) + "."
