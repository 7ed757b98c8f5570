"""Reasons, firings and answers as tables. One text and many texts get the same columns."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.firings import Firing
from tfvis.explain.ledger import Reason
from tfvis.explain.pairs import Pair
from tfvis.text.tokens import Token, is_word
from tfvis.text.typed import TypedText

NO_WORDS = "padding and punctuation"
MOSTLY_UNKNOWN = "The model does not know most of these words."

Row = tuple[object, ...]
_FILTER = attrgetter("layer", "filter")

REASON_COLUMNS = {
    "pattern": "str",
    "tokens": "object",
    "effect": "float64",
    "towards": "str",
    "skip": "bool",
    "filters": "object",
    "joint": "float64",
    "read_as": "str",
}
FIRING_COLUMNS = {
    "layer": "str",
    "filter": "int64",
    "position": "int64",
    "activation": "float64",
    "effect": "float64",
    "towards": "str",
    "tokens": "object",
    "pattern": "str",
}


def reason_row(reason: Reason, typed: TypedText, labels: Sequence[str]) -> Row:
    return (
        typed.spell(reason.tokens) or NO_WORDS,
        reason.tokens,
        reason.effect,
        labels[reason.towards],
        reason.skip,
        tuple(dict.fromkeys(map(_FILTER, reason.firings))),
        reason.pair.joint if reason.pair else np.nan,
        corrections(typed.text, map(typed.located.__getitem__, reason.tokens)),
    )


def firing_row(firing: Firing, typed: TypedText, labels: Sequence[str]) -> Row:
    effect, layer, filter, position, activation, towards, tokens, _ = firing
    return layer, filter, position, activation, effect, labels[towards], tokens, typed.spell(tokens)


def corrections(text: str, tokens: Iterable[Token]) -> str:
    """Such as "wost → most; flim → film"."""
    found = [f"{text[start:end]} → {word}" for _, start, end, word in tokens if word]
    return "; ".join(dict.fromkeys(found)) if found else ""


def table_of(rows: Iterable[Row], columns: dict[str, str]) -> pd.DataFrame:
    """The columns have their types even when there are no rows."""
    cells = list(zip(*rows, strict=True)) or [()] * len(columns)
    typed = zip(columns.items(), cells, strict=True)
    return pd.DataFrame({name: pd.Series(values, dtype=kind) for (name, kind), values in typed})


def largest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, key=abs, ascending=False, kind="stable", ignore_index=True)


def link_table(pair: Pair) -> pd.DataFrame:
    if not len(pair.links.filter):
        raise TfvisError(
            "None of this network's filters reads the words in their order, so their joint effect "
            "cannot be split among filters."
        )
    parts = largest_first(pd.DataFrame(pair.links._asdict()), "joint")
    rest = {"joint": [pair.joint - pair.links.joint.sum()], "reads_both": False, "moved": False}
    table = pd.concat([parts, pd.DataFrame(rest)], ignore_index=True)
    return table.astype({"filter": "Int64", "position": "Int64"})


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def answer_table(texts: Sequence[str], labels: Sequence[str], logits: np.ndarray) -> pd.DataFrame:
    """text, label and p_<label>. A row whose logits are NaN has no label."""
    chances = softmax(logits)
    chosen = pd.array(labels, "str").take(chances.argmax(1))
    chosen[np.isnan(chances[:, 0])] = ""
    columns = {f"p_{label}": chances[:, index] for index, label in enumerate(labels)}
    return pd.DataFrame({"text": pd.array(texts, "str"), "label": chosen} | columns)


def is_mostly_unknown(tokens: Sequence[str], known: Iterable[bool]) -> bool:
    unknown = [token for token, is_known in zip(tokens, known, strict=True) if not is_known]
    if 2 * len(unknown) <= sum(map(str.isalnum, tokens)):  # a quick bound, which most texts meet
        return False
    return 2 * sum(map(is_word, unknown)) > sum(map(is_word, tokens))
