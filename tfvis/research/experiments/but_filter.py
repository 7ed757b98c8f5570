"""Does the filter that reads "but … ADJECTIVE" in Figure 5 do so in sentences that it never met?

It was picked from 64 to fit two sentences, which proves little. So we count, in SST-2's test split,
the sentences in which a filter's taps land on a word and on a later one across a gap, as
`Trace.captures` finds them: for "but", for the commonest other words, and for untrained networks.
"""

from collections import Counter
from pathlib import Path

import pandas as pd
import torch

from tfvis.model import Model, load
from tfvis.paper import BUT_FILTER, DCNN
from tfvis.research.datasets import load_dataset, sst_trees
from tfvis.research.experiments.running import Rows, Run
from tfvis.research.experiments.scope_text import NEUTRAL_GRADE

WORDS = 12  # the commonest in the test split, which include "but"


def runs() -> list[Run]:
    return [{"model": "trained", "seed": 0}] + [{"model": "untrained", "seed": n} for n in range(3)]


def perform(run: Run, data_dir: Path | None) -> Rows:
    model = load(DCNN)
    if run["model"] == "untrained":
        _shuffle_weights(model, run["seed"])
    graded = (phrase for tree in sst_trees("test", data_dir) for phrase in tree)
    praise = {text.lower() for text, grade in graded if grade > NEUTRAL_GRADE}
    texts = [row.text for row in load_dataset("sst2", data_dir).test]
    return count(model, texts, praise, BUT_FILTER if run["model"] == "trained" else None)


def count(model: Model, texts: list[str], praise: set[str], index: int | None) -> Rows:
    """For each common word: the `sentences` that hold it, and those in which it starts a pair.

    Those are counted for the `chosen` filter, for the `best` filter for that word, and for `any`.
    Of the chosen filter's, some end in `praise`, and in some the two words act `together`. With no
    `index`, the chosen filter is the best one for "but", which favours that network.
    """
    holding: Counter[str] = Counter()
    found = []
    for row, trace in enumerate(map(model.trace, texts)):
        words, captures = trace.read_as, trace.captures()[["filter", "first", "second"]]
        holding.update(filter(str.isalpha, dict.fromkeys(words)))
        for own, first, second in captures.to_numpy().tolist():
            found.append((row, own, first, second, words[first], words[second] in praise))
    pairs = pd.DataFrame(found, columns=["row", "filter", "first", "second", "word", "praise"])

    def by_filter(word: str) -> pd.Series:
        return pairs[pairs["word"] == word].groupby("filter")["row"].nunique()

    chosen = pairs[pairs["filter"] == (by_filter("but").idxmax() if index is None else index)]
    places = chosen[["row", "first", "second"]].to_numpy().tolist()
    chosen["together"] = [model.trace(texts[row]).pair(*two).together for row, *two in places]
    rows = []
    for word, sentences in holding.most_common(WORDS):
        by_text = chosen[chosen["word"] == word].groupby("row")[["praise", "together"]].any()
        starts = {
            "chosen": len(by_text),
            "best": max(by_filter(word), default=0),
            "any": pairs[pairs["word"] == word]["row"].nunique(),
        }
        rows.append({"word": word, "sentences": sentences, **starts, **by_text.sum()})
    return rows


def _shuffle_weights(model: Model, seed: int) -> None:
    """It then knows only its word vectors, yet its taps move, which a new network's do not."""
    generator = torch.Generator().manual_seed(seed)
    for name, weight in model.network.named_parameters():
        if name != "words.weight":
            order = torch.randperm(weight.numel(), generator=generator)
            weight.data = weight.data.flatten()[order].view_as(weight)
