"""The paper's own choice of sentences and filters."""

import random

import pandas as pd

from tfvis.model import Model

# Figure 5 (a)-(c) of Xiao et al. 2018, who took them from SST.
FIGURE_5_SENTENCES = (
    'a screenplay more ingeniously constructed than "memento"',
    "s1m0ne's satire is not subtle, but it is effective",
    "it's tough to watch, but it's a fantastic movie.",
)
_FIGURE_6_MODELS = {2: "sst2-tf-dcnn", 1: "sst2-tf-mccnn"}  # by their number of layers


def figure_6_models(model: Model) -> list[str]:
    """The names for parts (a) and (b). The model takes the place of the one that is like it."""
    return list((_FIGURE_6_MODELS | {len(model.network.convs): model.name}).values())


def figure_6_panels(model: Model, letter: str) -> pd.DataFrame:
    """A DCNN's first two filters in each layer, or four of an MCCNN's drawn with a fixed seed."""
    shapes = model.shapes()
    chosen = [0, 1]
    if len(model.network.convs) == 1:
        filters = shapes["filter"].unique().tolist()
        chosen = random.Random(0).sample(filters, min(4, len(filters)))
    shapes = shapes[shapes["filter"].isin(chosen)]
    titles = f"({letter}) " + shapes["layer"] + ", filter " + shapes["filter"].astype(str)
    return shapes.assign(panel=titles)
