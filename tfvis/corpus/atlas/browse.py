"""The stored atlas as tables, and its search."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfvis.corpus.atlas.static_shapes import movement
from tfvis.model import Model
from tfvis.networks.checkpoint.atlas_file import MATTERS_IN, STRONG_EFFECT, Atlas, AtlasEntry

FILTER = ["layer", "filter"]  # the columns that name one
BETWEEN = " · "  # two patterns
_RESPONDS = 0.5  # of the lowest score among a tap's best words
_HEARD = 0.25  # of the filter's best score, for a tap to count in a search
_RARE_MOVE = 0.02  # of texts
_ONE_SIDED = 0.9  # of a filter's effect


def overview(model: Model, atlas: Atlas) -> pd.DataFrame:
    """A row a filter: layer by layer, and in each the greatest effect first."""
    table = pd.DataFrame(
        {
            "layer": entry.layer,
            "filter": entry.filter,
            "matters": entry.matters,
            "patterns": BETWEEN.join(pattern.words for pattern in entry.typical),
            "favours": entry.favours or "",
            "loyalty": entry.loyalty,
            "effect": entry.effect,
            "strong": entry.strong,
            "fires": entry.fires,
            "reach": entry.reach,
        }
        for entry in atlas.filters
    ).astype({"loyalty": float, "effect": float, "strong": float})
    table = table.merge(movement(model.shapes()), how="left", on=FILTER)
    table = table.fillna({"moved": 0.0, "dilation": 0.0})
    return table.sort_values(["layer", "effect", "fires"], ascending=[True, False, False])


def tap_places(model: Model, atlas: Atlas) -> pd.DataFrame:
    """layer, filter, tap, kind, base, location and share: where taps read, and how often.

    A dynamic tap has a row for each whole position that it often moves to.
    """
    convs = model.trace("a").record.convs  # any text's record has the layout
    static = model.shapes().set_index([*FILTER, "tap"])["offset"].to_dict()
    rows = []
    for entry in atlas.filters:
        conv = convs[entry.layer]
        for tap in np.flatnonzero(conv.kind[entry.filter] != "").tolist():
            name, base = (entry.layer, entry.filter, tap), conv.spacing[entry.filter, tap]
            shares = _move_shares(entry.offsets.get(tap, {})) or {static.get(name, 0.0): 1.0}
            rows += [
                (*name, conv.kind[entry.filter, tap], base, base + offset, share)
                for offset, share in shares.items()
            ]
    return pd.DataFrame(rows, columns=[*FILTER, "tap", "kind", "base", "location", "share"])


def _move_shares(counts: dict[float, int]) -> dict[float, float]:
    texts = np.array(list(counts.values()))
    moves, move = np.unique(np.round(list(counts)), return_inverse=True)
    shares = np.bincount(move, texts) / max(1, texts.sum())
    return {float(m): float(s) for m, s in zip(moves, shares, strict=True) if s >= _RARE_MOVE}


def entry_of(atlas: Atlas, layer: str, index: int) -> AtlasEntry:
    return next(e for e in atlas.filters if (e.layer, e.filter) == (layer, index))


def search(model: Model, atlas: Atlas, query: str) -> pd.DataFrame:
    """layer, filter and response, for the filters that respond to every word of the query.

    A filter responds to the words of its own patterns, and to any that a tap scores at least half
    as highly as its best words. A deeper layer can score only the words that the atlas kept.
    """
    trace = model.trace(query)
    tokens = np.flatnonzero(trace.record.nameable[0]).tolist()
    are_known = bool(tokens) and all(trace.known[token] for token in tokens)
    rows, wanted = [], {trace.read_as[token] for token in tokens}
    for entry in atlas.filters:
        conv = trace.layer(entry.layer)
        if conv.reads_words:
            by_tap = conv.scores[:, 0, :, :, entry.filter].sum(0)[tokens].tolist()
        else:
            kept = [dict(entry.words.get(tap, ())) for tap in range(conv.kind.shape[1])]
            by_tap = [[tap.get(trace.read_as[i], 0.0) for tap in kept] for i in tokens]
        responses = [_response(entry, scores) for scores in by_tap]
        if are_known and all(responses):
            rows.append((entry.layer, entry.filter, sum(responses)))
        elif tokens and wanted <= _listed_words(model, entry):
            rows.append((entry.layer, entry.filter, sum(map(max, by_tap))))
    table = pd.DataFrame(rows, columns=[*FILTER, "response"])
    return table.sort_values("response", ascending=False)


def _listed_words(model: Model, entry: AtlasEntry) -> set[str]:
    patterns = " ".join(pattern.words for pattern in (*entry.typical, *entry.strongest))
    return set(model.tokenizer.split(patterns))


def _response(entry: AtlasEntry, scores: Sequence[float]) -> float:
    """The word's highest score on a tap that responds to it, or 0."""
    kept = {tap: [score for _, score in words] for tap, words in entry.words.items() if words}
    loudest = max(map(max, kept.values()), default=0)
    responding = [
        scores[tap]
        for tap, best in kept.items()
        if max(best) >= _HEARD * loudest and scores[tap] >= _RESPONDS * min(best)
    ]
    return max(responding, default=0.0)


def matters_rule(atlas: Atlas) -> str:
    """What a filter must do to matter, such as "fires in at least 1% of …"."""
    does = "fires" if atlas.is_outdated else f"moves the answer by {STRONG_EFFECT} log-odds"
    return f"{does} in at least {MATTERS_IN:.0%} of {atlas.texts:,} training texts"


def leaning(favours: str, loyalty: float) -> str:
    """A filter that feeds another layer may push one way in some texts, and the other in others."""
    return f"mostly {favours}" if loyalty < _ONE_SIDED else favours


def describe_filter(entry: AtlasEntry) -> str:
    if entry.fires == 0:
        return "This filter is dead: it fired on none of the training texts."
    fires = f"It fires on {entry.fires:.1%} of texts"
    if entry.loyalty is None:
        return f"{fires}, and favours {entry.favours or 'no class'}."
    return (
        f"{fires}, and moves the answer by {STRONG_EFFECT} or more in {entry.strong:.1%}. "
        f"{entry.loyalty:.0%} of its effect goes towards {entry.favours}."
    )


def best_words(entry: AtlasEntry) -> pd.DataFrame:
    rows = [
        (tap, "   ".join(f"{word} ({score:.1f})" for word, score in words))
        for tap, words in entry.words.items()
    ]
    return pd.DataFrame(rows, columns=["tap", "the words that it scored highest"])


def offset_counts(entry: AtlasEntry) -> pd.DataFrame:
    rows = [(tap, *pair) for tap, counts in entry.offsets.items() for pair in counts.items()]
    return pd.DataFrame(rows, columns=["tap", "offset", "texts"])
