"""Figures 5 and 6 as files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

from tfvis.charts.export import save
from tfvis.charts.figure5.marks import sampling_spec
from tfvis.charts.figure6 import shapes_chart
from tfvis.corpus.atlas.paper_choices import FIGURE_5_SENTENCES, figure_6_panels
from tfvis.explain.views.filter_view import filter_view
from tfvis.model import load


def write_figures(
    name: str, beside: str | None, texts: Sequence[str], folder: Path, kind: str
) -> Iterator[str]:
    """Yields a line of report for each figure."""
    models = [load(each) for each in filter(None, (name, beside))]
    views = [filter_view(models[0].trace(text)) for text in texts or FIGURE_5_SENTENCES]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"figure5.{kind}"
    caption = (
        f"{models[0].name}, {views[0].layer}, the most active filter in each, {views[0].switches}"
    )
    save(sampling_spec(views), path, caption)
    yield str(path)

    parts, captions = [], []
    for letter, model in zip(ascii_lowercase, models, strict=False):
        shapes = figure_6_panels(model, letter)
        if shapes.empty:
            yield f"{model.name} has no static offsets, so it is not in Figure 6."
            continue
        parts.append(shapes)
        captions.append(f"({letter}) {model.name}, static taps")
    if parts:
        path = folder / f"figure6.{kind}"
        save(shapes_chart(pd.concat(parts, ignore_index=True), columns=2), path, captions)
        yield str(path)
