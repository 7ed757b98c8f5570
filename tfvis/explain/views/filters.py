"""Tables with a row for each filter, tap or capture in one text."""

import numpy as np
import pandas as pd

from tfvis.explain.captures import skip_captures
from tfvis.explain.naming import named_words
from tfvis.explain.reading import Reading
from tfvis.text.tokens import is_word


def rank_filters(reading: Reading, layer: str, by: str = "activation") -> pd.DataFrame:
    """filter, activation, effect and pattern, with the largest of `by` first."""
    peaks = reading.peaks(layer)
    named = named_words(reading.record, peaks, reading.nameable)
    table = pd.DataFrame(
        {
            "filter": peaks.filter,
            "activation": peaks.activation,
            "effect": reading.filter_effects[layer],
            "pattern": [reading.typed.spell(tokens) for tokens in named],
        }
    )
    return table.sort_values(by, key=abs, ascending=False, kind="stable")


def top_filter(reading: Reading, layer: str, by: str = "activation") -> int:
    """The first row of `rank_filters`, at a fraction of the cost."""
    if by == "activation":
        return reading.most_active(layer)
    return int(abs(reading.filter_effects[layer]).argmax())


def tap_table(reading: Reading) -> pd.DataFrame:
    """A row a tap of each filter, at the filter's strongest position."""
    tables = []
    for layer, conv in reading.record.convs.items():
        peaks = reading.peaks(layer)
        filter, tap = np.nonzero(conv.kind != "")
        columns = {
            "layer": layer,
            "filter": filter,
            "tap": tap,
            "kind": conv.kind[filter, tap],
            "base": peaks.base[filter, tap],
            "offset": _numbers(peaks.offset[filter, tap]),
            "location": peaks.location[filter, tap],
            "score": _numbers(peaks.score[filter, tap]),
            "bias": _numbers(peaks.bias[filter]),
            "activation": _numbers(peaks.activation[filter]),
            "position": peaks.position[filter],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def capture_table(reading: Reading) -> pd.DataFrame:
    """Every skip capture of two words, strongest first. Only layers that read words make any."""
    typed, rows = reading.typed, []
    for layer in reading.record.convs:
        peaks = reading.peaks(layer)
        for filter, first, second in skip_captures(reading.record, peaks).tolist():
            one, other = typed.words[first], typed.words[second]
            if is_word(one) and is_word(other):
                activation = float(peaks.activation[filter])
                rows.append((filter, first, second, f"{one} … {other}", activation, layer))
    rows.sort(key=lambda row: -row[4])
    return pd.DataFrame(
        rows, columns=["filter", "first", "second", "pattern", "activation", "layer"]
    )


def _numbers(values: np.ndarray) -> np.ndarray:
    return values.astype(float) + 0.0  # adding zero turns -0.0 into 0.0
