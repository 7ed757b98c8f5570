"""`tfvis.train`: the command's training, on texts in memory."""

import logging
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from tfvis.cards import training_report
from tfvis.corpus.given import own_texts
from tfvis.errors import TfvisError
from tfvis.model import Model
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
    own, _ = own_texts(texts, labels)
    with tempfile.TemporaryDirectory(prefix="tfvis-") as scratch:
        folder = Path(scratch, "unsaved") if out is None else Path(out).expanduser()
        job, log = plan(choices, folder, own), logging.getLogger(__name__)
        for note in job.notes:
            log.warning(note)
        if job.origin and not start:
            log.warning("fresh=True trains a new network instead.")
        model = job.run(device, overwrite)[folder]
    log.warning(training_report(model))  # Python shows no lower level unless it is asked to.
    return model
