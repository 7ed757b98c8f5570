"""Which labelled texts a model gets right."""

from collections.abc import Sequence

import numpy as np

from tfvis.model import Model
from tfvis.nn.sampling import Offsets
from tfvis.text.labelled import Labelled


def correct(model: Model, rows: Sequence[Labelled], offsets: Offsets = "all") -> np.ndarray:
    chosen = model.chances((model.tokenizer.split(row.text) for row in rows), offsets).argmax(1)
    return np.asarray(chosen == [row.label for row in rows])
