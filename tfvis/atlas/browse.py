"""The stored atlas as tables, and its search."""

import pandas as pd

from tfvis.atlas.static_shapes import conv_shapes, movement
from tfvis.checkpoint.atlas_file import Atlas, AtlasEntry
from tfvis.checkpoint.contents import Checkpoint
from tfvis.models.networks import MCCNN

_RESPONDS = 0.5  # of the score of the filter's best word


def overview(model: Checkpoint, atlas: Atlas) -> pd.DataFrame:
    """A row a filter."""
    table = pd.DataFrame(
        {
            "layer": entry.layer,
            "filter": entry.filter,
            "pattern": entry.strongest[0].words if entry.strongest else "",
            "favours": entry.favours or "",
            "fires": entry.fires,
            "dead": entry.fires == 0,
            "reach": entry.reach,
        }
        for entry in atlas.filters
    )
    shapes = conv_shapes(model)
    spelled = shapes["location"].map("{:+.2f}".format).groupby([shapes["layer"], shapes["filter"]])
    described = movement(shapes).assign(shape=spelled.agg("  ".join).astype("str").array)
    return table.merge(described, how="left", on=["layer", "filter"]).fillna(
        {"moved": 0.0, "dilation": 0.0, "shape": "fixed"}
    )


def entry_of(atlas: Atlas, layer: str, index: int) -> AtlasEntry:
    return next(e for e in atlas.filters if (e.layer, e.filter) == (layer, index))


def search(model: Checkpoint, atlas: Atlas, query: str) -> pd.DataFrame:
    """layer, filter and response, for the filters that respond to every word of the query.

    A response is the best score that one of a filter's taps gives the word. For conv1 it comes
    from the weights, so any known word works; for conv2, from the words that the atlas kept.
    """
    rows = []
    words = list(dict.fromkeys(model.tokenizer.split(query)))
    from_weights = {word: _conv1_scores(model, word) for word in words}
    for entry in atlas.filters:
        listed = dict(sorted((p for ps in entry.words.values() for p in ps), key=lambda p: p[1]))
        scores = [
            from_weights[word][entry.filter] if entry.layer == "conv1" else listed.get(word, 0.0)
            for word in words
        ]
        if listed and scores and min(scores) >= _RESPONDS * max(listed.values()) > 0:
            rows.append((entry.layer, entry.filter, sum(scores)))
    table = pd.DataFrame(rows, columns=["layer", "filter", "response"])
    return table.sort_values("response", ascending=False)


def best_words(entry: AtlasEntry) -> pd.DataFrame:
    rows = [
        (tap, "   ".join(f"{word} ({score:.1f})" for word, score in words))
        for tap, words in entry.words.items()
    ]
    return pd.DataFrame(rows, columns=["tap", "the words that it scored highest"])


def offset_counts(entry: AtlasEntry) -> pd.DataFrame:
    rows = [(tap, *pair) for tap, counts in entry.offsets.items() for pair in counts.items()]
    return pd.DataFrame(rows, columns=["tap", "offset", "texts"])


def _conv1_scores(model: Checkpoint, word: str) -> list[float]:
    network = model.network
    (row,) = model.vocabulary.encode([word])
    vector = network.words.weight[row] * (word in model.vocabulary)
    if isinstance(network, MCCNN):
        vector = vector + network.pretrained.weight[row]
    banks = network.convs["conv1"].numbered_banks()
    return [score for _, conv in banks for score in (vector @ conv.weight).amax(-1).tolist()]
