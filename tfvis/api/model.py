"""The public face of a trained model."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from tfvis.atlas.static_shapes import conv_shapes
from tfvis.checkpoint.contents import Checkpoint
from tfvis.checkpoint.read import load_checkpoint
from tfvis.explain.captures import captures
from tfvis.explain.filter_view import FilterView, filter_view
from tfvis.explain.reading import Reading
from tfvis.nn.sampling import Offsets
from tfvis.scoring.predictions import predict


class Trace:
    """One text's way through a model. Made by `Model.trace`; a notebook shows it as Figure 5."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    @property
    def tokens(self) -> list[str]:
        return list(self._reading.tokens)

    def taps(self) -> pd.DataFrame:
        """A row a tap of each filter, at the filter's strongest position."""
        layers = self._reading.model.network.convs
        return pd.concat([self._reading.taps(name).table() for name in layers], ignore_index=True)

    def captures(self) -> pd.DataFrame:
        """A row for each skip capture in conv1, strongest first."""
        return captures(self._reading.taps("conv1"), self._reading.words)

    def view(
        self, layer: str = "conv1", filter: int | None = None, position: int | None = None
    ) -> FilterView:
        """What `tfvis.charts.sampling_chart` draws. By default, the most active filter's peak."""
        return filter_view(self._reading, layer, filter, position)

    def __repr__(self) -> str:
        return f"<Trace of {len(self.tokens)} tokens through {self._reading.model.name}>"

    def _repr_svg_(self) -> str:
        from tfvis.charts.export import render
        from tfvis.charts.figure5.marks import sampling_chart

        return render(sampling_chart(self.view()), "svg").decode()


class Model:
    """Made by `load`. Safe to share between threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint

    @property
    def labels(self) -> tuple[str, ...]:
        return self._checkpoint.labels

    def predict(self, texts: str | Iterable[str], offsets: Offsets = "all") -> pd.DataFrame:
        """A row a text: text, label, and p_<label> for each label.

        `offsets` says which stay on: "all", "static", "dynamic" or "none".
        """
        return predict(
            self._checkpoint, [texts] if isinstance(texts, str) else list(texts), offsets
        )

    def trace(self, text: str, offsets: Offsets = "all") -> Trace:
        return Trace(Reading(self._checkpoint, text, offsets))

    def shapes(self) -> pd.DataFrame:
        """A row a static tap: layer, filter, tap, base, initial, offset, location."""
        return conv_shapes(self._checkpoint)

    def __repr__(self) -> str:
        return f"<Model {self._checkpoint.name}: {', '.join(self.labels)}>"


def load(name_or_folder: str | Path) -> Model:
    """A shipped model by its name, or any checkpoint by its folder."""
    return Model(load_checkpoint(name_or_folder))
