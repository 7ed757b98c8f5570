"""Real labelled text to explore a model with. No shipped model trained on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from tfvis.research.datasets import everyday
from tfvis.research.datasets.readers import sst_trees
from tfvis.research.datasets.sources import Progress, find
from tfvis.text.labelled import THREE_WAY_SENTIMENT, Labelled


@dataclass(frozen=True)
class Sample:
    title: str
    credit: str
    files: tuple[str, ...]  # the last is the large one
    read: Callable[[Path | None], list[Labelled]]

    def load(self, progress: Progress | None = None, data_dir: Path | None = None) -> pd.DataFrame:
        """Columns: text, and label, which is negative, neutral or positive.

        The first call downloads the files, unless `TFVIS_DATA` names a folder that holds them.
        """
        for name in self.files:
            find(name, data_dir, progress if name == self.files[-1] else None)
        rows = [(text, THREE_WAY_SENTIMENT[label]) for text, label in self.read(data_dir)]
        return pd.DataFrame(rows, columns=["text", "label"])


def _film_sentences(data_dir: Path | None) -> list[Labelled]:
    sentences = (tree[-1] for tree in sst_trees("dev", data_dir))
    return [
        Labelled(everyday.as_typed(_unescaped(text)), everyday.SIDE_OF_GRADE[grade])
        for text, grade in sentences
    ]


def _unescaped(text: str) -> str:
    for escape, plain in {"-LRB-": "(", "-RRB-": ")", "\\/": "/", "`` ": "“", " ''": "”"}.items():
        text = text.replace(escape, plain)
    return text


SAMPLES = {
    "sst": Sample(
        "Film reviews",
        "The dev sentences of the Stanford Sentiment Treebank (Socher et al. 2013; Pang and Lee "
        "2005), with its five grades as three.",
        ("sst/dev.txt",),
        _film_sentences,
    ),
    "goemotions": Sample(
        "Reddit comments",
        "The dev comments of GoEmotions (Demszky et al. 2020, Apache 2.0), with its emotions "
        "grouped by side. Some are offensive.",
        ("goemotions/labels.txt", "goemotions/dev.tsv"),
        partial(everyday.goemotions_rows, "dev"),
    ),
}
