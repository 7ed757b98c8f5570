"""The public face of a trained model."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from tfvis import arguments
from tfvis.corpus.atlas.static_shapes import conv_shapes
from tfvis.corpus.explained import explained_table, peak_activations
from tfvis.corpus.predictions import predict_texts
from tfvis.corpus.readings import read_text
from tfvis.errors import TfvisError
from tfvis.explain.trace import Trace
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.checkpoint.read import load_checkpoint
from tfvis.nn.sampling import Offsets


class Model:
    """Made by `load` or `train`. Safe to share between threads.

    Wherever it takes texts, a Series' index is kept, and an empty text gets no answer.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint

    @property
    def labels(self) -> tuple[str, ...]:
        return self._checkpoint.labels

    def predict(self, texts: str | Iterable[str], offsets: Offsets = "all") -> pd.DataFrame:
        """A row a text: text, label, and p_<label> for each label.

        `offsets` says which stay on: "all", "static", "dynamic" or "none".
        """
        listed, index = arguments.checked_texts(self._checkpoint, texts)
        table = predict_texts(self._checkpoint, listed, arguments.checked_offsets(offsets))
        return table.set_axis(index)

    def explain(
        self, texts: str | Iterable[str], top: int = 3, offsets: Offsets = "all"
    ) -> pd.DataFrame:
        """`predict`'s columns, then the largest reasons: reason_1, effect_1, reason_2, ..."""
        if not isinstance(top, int) or top < 0:
            raise TfvisError(f"top must be a whole number, 0 or more, not {top!r}.")
        listed, index = arguments.checked_texts(self._checkpoint, texts)
        table = explained_table(self._checkpoint, listed, top, arguments.checked_offsets(offsets))
        return table.set_axis(index)

    def activations(self, texts: str | Iterable[str], layer: str = "conv1") -> pd.DataFrame:
        """A row a text, and a column a filter: its highest activation."""
        listed, index = arguments.checked_texts(self._checkpoint, texts)
        layer = arguments.checked_layer(self._checkpoint, layer)
        peaks = peak_activations(self._checkpoint, listed, layer)
        return pd.DataFrame(peaks, index).rename_axis(columns="filter")

    def trace(
        self, text: str, offsets: Offsets = "all", mute: Iterable[tuple[str, int]] = ()
    ) -> Trace:
        """`mute` lists filters to turn off, such as [("conv1", 3)]."""
        reading = read_text(
            self._checkpoint,
            arguments.checked_text(text),
            offsets=arguments.checked_offsets(offsets),
            mute=arguments.checked_filters(self._checkpoint, mute),
        )
        return Trace(reading)

    def shapes(self) -> pd.DataFrame:
        """A row a static tap: layer, filter, tap, base, initial, offset, location."""
        return conv_shapes(self._checkpoint)

    def __repr__(self) -> str:
        return f"<Model {self._checkpoint.name}: {', '.join(self.labels)}>"


def load(name_or_folder: str | Path) -> Model:
    """A shipped model by its name, or any checkpoint by its folder."""
    return Model(load_checkpoint(name_or_folder))
