"""`tfvis.train`: the command's training, on texts in memory."""

import logging
import tempfile
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Literal

import pandas as pd

from tfvis.arguments import checked_text
from tfvis.cards import training_report
from tfvis.errors import TfvisError
from tfvis.model import Model
from tfvis.tables.own import OwnTexts
from tfvis.training.running.planning import Choices, plan


def train(
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    out: str | Path | None = None,
    start: str | Path | None = None,
    fresh: bool = False,
    ignore: str | Iterable[str] | None = None,
    architecture: Literal["dcnn", "mccnn"] | None = None,
    recipe: str | Path | None = None,
    vectors: str | Path | None = None,
    seed: int | None = None,
    epochs: int | None = None,
    device: str = "cpu",
    overwrite: bool = False,
) -> Model:
    """The model that `tfvis train FILE` would give for these rows.

    It is saved only if `out` names a folder. `start` is the command's `--from`: the name or folder
    of a model to go on from. The other arguments are the flags of the same names.
    """
    choices = Choices.checked(
        start=start,
        fresh=fresh,
        ignore=[ignore] if isinstance(ignore, str) else () if ignore is None else ignore,
        architecture=architecture,
        recipe=recipe,
        vectors=vectors,
        seed=seed,
        epochs=epochs,
    )
    if not isinstance(out, str | Path | None):
        raise TfvisError(f"out is a folder's path, not {type(out).__name__}.")
    own = _own_texts(texts, labels)
    with tempfile.TemporaryDirectory(prefix="tfvis-") as scratch:
        folder = Path(scratch, "unsaved") if out is None else Path(out).expanduser()
        job, log = plan(choices, folder, own), logging.getLogger(__name__)
        for note in job.notes:
            log.warning(note)
        model = job.run(device, overwrite)[folder]
    log.warning(training_report(model))  # Python shows no lower level unless it is asked to.
    return model


def _own_texts(texts: Iterable[str], labels: Iterable[object]) -> OwnTexts:
    text_cells, label_cells = _cells("texts", texts), _cells("labels", labels)
    if len(text_cells) != len(label_cells):
        raise TfvisError(f"There are {len(text_cells):,} texts but {len(label_cells):,} labels.")
    indexes = [each.index for each in (texts, labels) if isinstance(each, pd.Series)]
    if indexes and not indexes[0].equals(indexes[-1]):
        raise TfvisError("The texts and the labels have different indexes. Align them first.")
    return OwnTexts.from_lists(text_cells, label_cells)


def _cells(name: str, values: Iterable[object]) -> list[str]:
    """As a file would hold them: a missing value is an empty cell."""
    no_column = (str, bytes, Mapping, Set, pd.DataFrame)
    if isinstance(values, no_column) or not isinstance(values, Iterable):
        raise TfvisError(f"{name} must be a list or a Series, not {type(values).__name__}.")
    # An array's or a tensor's own elements would be spelled with their type.
    column = pd.Series(values.tolist() if hasattr(values, "tolist") else list(values), dtype=object)
    if not all(map(pd.api.types.is_scalar, column)):
        raise TfvisError(f"{name} must hold one value a row.")
    cells = enumerate(column.where(column.notna(), ""))
    return [checked_text(str(value), f"{name}[{number}]") for number, value in cells]
