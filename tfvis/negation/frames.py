"""A sentence with a blank, filled with longer and longer gaps."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.naming import named_words
from tfvis.explain.trace import Trace
from tfvis.model import Model
from tfvis.negation.twin import DYNAMIC_OFF, MODEL, TWIN, twin_verdict
from tfvis.nn.sampling import Offsets
from tfvis.text.tokens import Tokenizer, is_word

MAX_FILLERS, MAX_TOKENS = 12, 40
CONTROL = "control"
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
class Filled:
    text: str
    before: int  # the last word before the blank, as a token's index
    after: int  # the first word after it

    @property
    def gap(self) -> int:
        return self.after - self.before - 1


@dataclass(frozen=True)
class Carrier:
    """The first-layer filter to draw, and what there is to say of it."""

    filter: int
    first: int  # the token that it reads before the blank
    line: str
    crossed: frozenset[str] = frozenset()  # the sentences in which it reads both words


def fill(frame: str, fillers: Sequence[str], tokenizer: Tokenizer) -> list[Filled]:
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
    filled = []
    for filler in fillers:
        text = " ".join(f"{sides[0]} {filler} {sides[1]}".split()).replace(" ,", ",")
        length = len(tokenizer.locate(text))
        if length > MAX_TOKENS:
            raise TfvisError(f"A filled frame can have up to {MAX_TOKENS} tokens.")
        filled.append(
            Filled(text, int(words_before[-1]), length - len(after) + int(words_after[0]))
        )
    return sorted(filled, key=lambda sentence: sentence.gap)


def find_carrier(traces: Sequence[Trace], filled: Sequence[Filled]) -> Carrier:
    """The filter that does most to answers by reading one pair of words across the blank.

    It reads the words that Figure 5 prints in bold, so the count agrees with the picture.
    """
    bare, frame = traces[0], filled[0]
    gapped = [(r, each) for r, each in zip(traces, filled, strict=True) if each.gap > 0]
    # By filter and pair of words, which are counted as in the bare frame; then by sentence.
    effects: dict[tuple[int, int, int], dict[str, float]] = defaultdict(dict)
    for trace, sentence in gapped:
        layer = trace.first_layer
        for index, read in enumerate(named_words(trace.record, trace.peaks(layer))):
            if read and read[0] <= sentence.before and read[-1] >= sentence.after:
                found = (index, read[0], read[-1] - sentence.after + frame.after)
                effects[found][sentence.text] = abs(trace.filter_effects[layer][index])
    if not effects:
        index = bare.most_active(bare.first_layer)
        why = "No filter reaches across the blank" if gapped else "Add a filler, to open a gap"
        return Carrier(index, frame.before, f"{why}. Shown is filter {index}, the most active.")
    index, first, second = best = max(effects, key=lambda found: sum(effects[found].values()))
    one, other = (bare.typed.spell([token]) for token in (first, second))
    count = f"{len(effects[best])} of the {len(gapped)} gaps"
    line = f"Filter {index} reaches from “{one}” to “{other}” across {count}."
    return Carrier(index, first, line, frozenset(effects[best]))


def gap_curves(
    model: Model, twin: Model | None, filled: Sequence[Filled], left_out: int
) -> tuple[str, pd.DataFrame]:
    """The model's label for the bare frame, and a table of that label's probability.

    Columns: series, gap, text, probability, and `kept` where that label still wins. The control is
    each sentence without the token `left_out`.
    """
    whole = [model.tokenizer.split(sentence.text) for sentence in filled]
    runs: dict[str, tuple[Model, list[list[str]], Offsets]] = {MODEL: (model, whole, "all")}
    if model.has_offsets:
        runs[DYNAMIC_OFF] = (model, whole, "static")
    if twin is not None:
        runs[TWIN] = (twin, whole, "all")
    runs[CONTROL] = (model, [text[:left_out] + text[left_out + 1 :] for text in whole], "all")
    chances = {series: each.chances(texts, on) for series, (each, texts, on) in runs.items()}
    label = int(chances[MODEL][0].argmax())
    rows = [
        (series, sentence.gap, " ".join(tokens), chance[label], chance.argmax() == label)
        for series, (_, texts, _) in runs.items()
        for sentence, tokens, chance in zip(filled, texts, chances[series], strict=True)
    ]
    columns = ["series", "gap", "text", "probability", "kept"]
    return model.labels[label], pd.DataFrame(rows, columns=columns)


def compare_curves(label: str, curves: pd.DataFrame) -> str:
    """Plain text on how often each series keeps the label."""
    kept, total = curves.groupby("series")["kept"].sum(), (curves["series"] == MODEL).sum()
    text = f"The model says {label} for {kept[MODEL]} of {total}"
    if DYNAMIC_OFF in kept:
        text += f"; with dynamic offsets off, for {kept[DYNAMIC_OFF]}"
    if TWIN in kept:
        text += f". {twin_verdict(kept[MODEL] / total, kept[TWIN] / total)}: {kept[TWIN]}"
    return f"{text}."
