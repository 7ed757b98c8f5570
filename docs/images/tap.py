"""Draws tap.svg, the README's picture, from the default model: python docs/images/tap.py"""

from pathlib import Path

import tfvis
from tfvis import charts
from tfvis.negation import pull_apart

TEXT, FIRST, SECOND = "The film is not good", 3, 4


def picture() -> charts.Spec:
    rows = pull_apart(tfvis.load("sentiment-tf-mccnn"), TEXT, FIRST, SECOND)
    views = [
        row.trace.view(None, row.filter, row.position, (row.pair.first, row.pair.second))
        for row in rows
    ]
    headings = [f"gap {row.gap}" for row in rows]
    return charts.sampling_spec(views, [FIRST] * len(rows), headings)


if __name__ == "__main__":
    charts.save(picture(), Path(__file__).with_suffix(".svg"), overwrite=True)
