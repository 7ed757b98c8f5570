"""The patterns that each filter reads, from a table of its firings."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from tfvis.model import Model
from tfvis.networks.checkpoint.atlas_file import Pattern
from tfvis.text import private
from tfvis.text.typed import TypedText, nameable_tokens

PLACEHOLDER = "_"
_KEPT, _TRIED = 6, 18  # patterns in each of a filter's two lists
_KEPT_SHARE = 1 / 3
_LONGEST_GAP = 20


def tally_patterns(firings: pd.DataFrame, typed: Sequence[TypedText]) -> pd.DataFrame:
    """A row for each filter, pattern and class, with the row and tokens of its highest firing.

    An atlas never quotes a whole text, or what stands for an address or a long number.
    """
    words = np.array([nameable_tokens([text]).sum() - len(text.verbs) for text in typed])
    named = firings["tokens"].map(len)
    is_private = firings["pattern"].str.contains(private.PLACEHOLDER)
    quoted = firings[(named > 0) & (named < words[firings["row"]]) & ~is_private]
    quoted = quoted.assign(pattern=quoted["pattern"].str.lower(), effect=quoted["effect"].abs())
    by_pattern = quoted.sort_values("activation", ascending=False, kind="stable").groupby(
        ["filter", "pattern", "towards"], as_index=False
    )
    return by_pattern.agg(
        effect=("effect", "sum"),
        texts=("row", "nunique"),
        activation=("activation", "first"),
        row=("row", "first"),
        tokens=("tokens", "first"),
    )


def best_patterns(
    model: Model, layer: str, tally: pd.DataFrame, typed: Sequence[TypedText], by: str
) -> dict[int, list[Pattern]]:
    """Each filter's patterns of greatest "activation" or "effect".

    A pattern is left out if its example, having lost its sentence, keeps under a third of its
    activation.
    """
    tried = tally.sort_values(by, ascending=False, kind="stable").groupby("filter").head(_TRIED)
    places = zip(tried["row"], tried["tokens"], strict=True)
    examples = [_example(typed[row], tokens) for row, tokens in places]
    peaks = model.activations(examples, layer).to_numpy()
    fires = peaks[np.arange(len(tried)), tried["filter"]] >= _KEPT_SHARE * tried["activation"]
    kept = tried.assign(example=examples)[fires].drop_duplicates(["filter", "pattern"])
    best: dict[int, list[Pattern]] = {index: [] for index in range(peaks.shape[1])}
    for row in kept.groupby("filter").head(_KEPT).to_dict("records"):
        best[row["filter"]].append(
            Pattern(
                words=row["pattern"],
                example=row["example"],
                activation=round(row["activation"], 2),
                count=row["texts"],
                towards=row["towards"],
                effect=round(row["effect"], 2),
            )
        )
    return best


def _example(typed: TypedText, tokens: tuple[int, ...]) -> str:
    """Such as "isn't _ _ good"."""
    runs: list[list[int]] = []
    for token in typed.with_verbs(tokens):
        if runs and token == runs[-1][-1] + 1:
            runs[-1].append(token)
        else:
            runs.append([token])
    parts = [typed.spell(runs[0])]
    for before, run in pairwise(runs):
        parts += [PLACEHOLDER] * min(run[0] - before[-1] - 1, _LONGEST_GAP)
        parts.append(typed.spell(run))
    return " ".join(parts).lower()
