"""The stored atlas as tables, and its search."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfvis.corpus.atlas.shapes import FILTER, span_changes
from tfvis.model import Model
from tfvis.networks.atlas_file import MATTERS_IN, STRONG_EFFECT, Atlas, AtlasEntry, Capture

_RESPONDS = 0.5  # of the lowest score among a tap's best words
_HEARD = 0.25  # of the filter's best score, for a tap to count in a search


def filter_table(model: Model) -> pd.DataFrame:
    """A row a filter, the greatest effect first. A model with no atlas has only their shapes."""
    convs, shapes = model.network.convs, model.shapes()
    names = [(layer, index) for layer, conv in convs.items() for index in range(conv.filters)]
    moved = shapes["offset"].abs().groupby([shapes[name] for name in FILTER]).mean()
    table = pd.DataFrame(
        {"moved": moved, "span_change": span_changes(shapes)},
        pd.MultiIndex.from_tuples(names, names=FILTER),
    )
    table = table.fillna(0.0).reset_index()
    if model.atlas is None:
        return table
    entries = model.atlas.filters
    for name in ("matters", "favours", "effect", "strong", "fires"):
        table[name] = [getattr(entry, name) for entry in entries]
    table["reads"] = [" · ".join(words_of(entry)) for entry in entries]
    table = table.astype({"effect": float, "strong": float})
    return table.sort_values(["matters", "effect", "fires"], ascending=False, kind="stable")


def words_of(entry: AtlasEntry) -> list[str]:
    """A filter's patterns or, if none fires it alone, the words that its taps score highest."""
    scored = sorted((-score, word) for best in entry.words.values() for word, score in best)
    best = list(dict.fromkeys(word for _, word in scored))[:6]
    return [pattern.words for pattern in entry.typical] or best


def gapped_phrases(model: Model, most: int = 12) -> pd.DataFrame:
    """The skip captures that the model made in real text, commonest first.

    The columns are pattern, texts and towards; then `text`, a sentence of our own, in which `first`
    and `second` are the two tokens.
    """
    captures = model.atlas.captures[:most] if model.atlas else []
    return pd.DataFrame(
        [each.model_dump() for each in captures], columns=list(Capture.model_fields)
    )


def search(model: Model, atlas: Atlas, query: str) -> list[tuple[str, int]]:
    """The filters that respond to every word of the query, which is tokenised as any text is.

    A filter responds to the words that the atlas lists for it and, in the first layer, to any that
    a tap scores at least half as highly as its best words.
    """
    if not model.read(query).located:
        return []
    trace = model.trace(query)
    # The atlas knows "don't" by its "n't", as the reasons do.
    tokens = sorted(set(np.flatnonzero(trace.record.nameable[0]).tolist()) - trace.typed.verbs)
    found = []
    for entry in atlas.filters:
        conv = trace.layer(entry.layer)
        listed = set(model.tokenizer.split(" ".join(words_of(entry))))
        if tokens and all(
            trace.read_as[token] in listed
            or (
                conv.reads_words
                and trace.known[token]
                and _responds(entry, conv.scores[:, 0, token, :, entry.filter].sum(0).tolist())
            )
            for token in tokens
        ):
            found.append((entry.layer, entry.filter))
    return found


def _responds(entry: AtlasEntry, scores: Sequence[float]) -> bool:
    kept = {tap: [score for _, score in words] for tap, words in entry.words.items() if words}
    loudest = max(map(max, kept.values()), default=0)
    return any(
        max(best) >= _HEARD * loudest and scores[tap] >= _RESPONDS * min(best)
        for tap, best in kept.items()
    )


def matters_rule(atlas: Atlas) -> str:
    """What a filter must do to matter, such as "fires in at least 1% of …"."""
    does = f"moves the answer by {STRONG_EFFECT} log-odds" if atlas.version > 1 else "fires"
    return f"{does} in at least {MATTERS_IN:.0%} of {atlas.texts:,} training texts"
