"""From a user's choices to a training job: one way for the command, the app and Python."""

import hashlib
import logging
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Unpack

from pydantic import Field, FilePath, PositiveInt, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from tfvis.checkpoint import read_manifest
from tfvis.corpus.scored import given_rows
from tfvis.errors import TfvisError
from tfvis.folders import WEIGHTS, destinations, locate
from tfvis.model import Model, load
from tfvis.networks.config import first_problem
from tfvis.tables import Rows
from tfvis.text.labelled import Labelled
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.training.job import Job, distinct
from tfvis.training.measuring import training_report
from tfvis.training.recipe import Recipe, read_recipe
from tfvis.training.start import Pairing, pair_labels, suggested_start

_MOST_CLASSES, _FEWEST_TEXTS = 500, 3  # the second in each class
_PAIRS_LISTED = 6
# Small steps, so that a few hundred rows do not undo what a model has already learned.
_GENTLY = {
    "learning_rate": 0.0005,
    "word_learning_rate": 0.002,
    "static_step": 0,
    "pooling_static_step": 0,
}
# A tighter limit or a new loss would pull a trained model away from what it has learned.
_KEPT = {"static_limit": None, "tail_weight": 0, "stay_home_weight": 0, "scale_filters": False}


@with_config({"extra": "forbid"})
class Choices(TypedDict, total=False):
    """None leaves a setting to the recipe."""

    start: Path | str | None  # a trained model to go on from
    fresh: bool  # a new network, even for a small sentiment file
    ignore: str | list[str] | None
    architecture: Literal["dcnn", "mccnn"] | None
    recipe: Path | str | None
    vectors: FilePath | None
    seed: Annotated[int, Field(ge=0, le=2**31)] | None
    epochs: PositiveInt | None
    device: Any  # whatever torch takes
    overwrite: bool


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
    choices: Any = {name: v for name, v in locals().items() if name in Choices.__annotations__}
    if not isinstance(out, str | Path | None):
        raise TfvisError(f"out is a folder's path, not {type(out).__name__}.")
    rows, log = given_rows(texts, labels)[0], logging.getLogger(__name__)
    with tempfile.TemporaryDirectory(prefix="tfvis-") as scratch:
        folder = Path(scratch, "unsaved") if out is None else Path(out).expanduser()
        job = plan(rows, folder, twin=False, **choices)
        for note in job.notes:
            log.warning(note)  # Python shows no lower level unless it is asked to.
        model = job.run()[folder]
    log.warning(training_report(model))
    return model


def plan(rows: Rows, folder: Path, twin: bool = False, **given: Unpack[Choices]) -> Job:
    """Refuses at once whatever can be known before training."""
    choices, name = _checked(given, twin), given.get("start")
    rows.required_labels()
    suggested = None if name else suggested_start(rows)
    if not (twin or any(map(choices.get, ("fresh", "architecture", "recipe", "vectors")))):
        name = name or suggested
    start = load(name, with_atlas=False) if name else None
    recipe = _recipe(choices, start)
    tokenizer = start.tokenizer if start else TOKENIZERS[recipe.tokenizer]
    ignore = choices.get("ignore")
    tokenizer = tokenizer.ignoring(() if ignore is None else ignore).with_words(None)
    if start and start.seen and tokenizer.ignored != start.ignore:
        raise TfvisError(
            f"{start.name} may have learned the phrases to ignore, and more training does not "
            "undo that. Start afresh, or from a shipped model."
        )
    labels, usable, texts = _usable(rows, tokenizer)
    recipe, unusable = recipe.sized_for(texts, len(labels)), len(rows.texts) - len(usable)
    notes = [f"{unusable:,} row(s) have no label or no usable text."] if unusable else []
    # The hash of the rows tells a true twin from a namesake. The file's name is kept nowhere.
    digest = hashlib.sha256(repr((labels, usable, tokenizer.ignored)).encode()).hexdigest()[:12]
    data = {"dataset": "file", "file": digest, "text_columns": list(rows.text_columns)}
    source: dict[str, Any] = {"data": data}
    pairing = pair_labels(start, rows, labels) if start else ()
    if start and name:
        recipe = _going_on(recipe, start, pairing, is_default=not choices.get("recipe"))
        if recipe.network.neutral:  # Its logits run from the negative end to the positive.
            order = [pairing.index(place) for place in range(3)]
            usable = [Labelled(text, order.index(label)) for text, label in usable]
            labels, pairing = tuple(labels[index] for index in order), (0, 1, 2)
        weights = read_manifest(locate(name)).sha256[WEIGHTS][:12]
        source["started_from"] = f"{start.name} ({weights})"
        if suggested:
            notes.append(
                f"These rows hold opinions, so training starts from {name}, which knows negation. "
                "For a new network, use tfvis train --fresh, or fresh=True in Python."
            )
        notes.append(_how_labels_start(start, pairing, [*map(rows.spelled, labels)]))
    elif suggested:
        notes.append(
            "A new network learns little negation from a small file. One that starts from "
            f"{suggested} keeps what that model knows."
        )
    recipes = dict(zip(destinations(folder, twin), (recipe, recipe.plain_twin()), strict=False))
    spellings = {label: rows.spellings[label] for label in labels if label in rows.spellings}
    job = Job(recipes, labels, usable, start, pairing, tokenizer.ignored, spellings, source, notes)
    job.device, job.overwrite = choices.get("device", "cpu"), choices.get("overwrite", False)
    job.check()
    return job


def _checked(given: Choices, twin: bool) -> Choices:
    if not isinstance(start := given.get("start"), str | Path | None):
        raise TfvisError("start is the name or the folder of a saved model.")
    try:
        choices = TypeAdapter(Choices).validate_python(given)
    except ValidationError as error:
        raise TfvisError(first_problem(error)) from error
    if choices.get("recipe") and choices.get("architecture"):
        raise TfvisError("A recipe sets the architecture, so give only one of the two.")
    if start and choices.get("fresh"):
        raise TfvisError("Training starts either from a model or afresh, so choose one.")
    if start and (choices.get("architecture") or choices.get("vectors") or twin):
        raise TfvisError("A model to start from has its own architecture and vectors, and no twin.")
    return choices


def _recipe(choices: Choices, start: Model | None) -> Recipe:
    architecture = start.network.config.architecture if start else choices.get("architecture")
    recipe = read_recipe(name := choices.get("recipe") or f"file-{architecture or 'mccnn'}")
    if not recipe.is_for_a_file:
        raise TfvisError(f"{name} is a recipe for a public dataset, and not for a file.")
    if recipe.network.neutral:
        raise TfvisError(f"{name}: a neutral band comes only from a model to start from.")
    if start and recipe.training.needs_mccnn and architecture != "mccnn":
        raise TfvisError(f"The recipe is for an MCCNN, and {start.name} is a DCNN.")
    return recipe.overridden(choices.get("seed"), choices.get("epochs"), choices.get("vectors"))


def _usable(rows: Rows, tokenizer: Tokenizer) -> tuple[tuple[str, ...], list[Labelled], int]:
    """The labels; the rows that have a label and a word to read; and how many texts those are."""
    cells = zip(rows.texts, rows.required_labels(), rows.usable(tokenizer), strict=True)
    named = [(text, label) for text, label, is_usable in cells if label and is_usable]
    labels = tuple(sorted({label for _, label in named}))
    if not 2 <= (count := len(labels)) <= _MOST_CLASSES:
        raise TfvisError(f"Training needs 2 to {_MOST_CLASSES} labels; the file has {count:,}.")
    usable = [Labelled(text, labels.index(label)) for text, label in named]
    sizes = Counter(labels[row.label] for row in distinct(usable, tokenizer))
    if sizes[rarest := min(labels, key=sizes.__getitem__)] < _FEWEST_TEXTS:
        raise TfvisError(
            f"The label {rows.spelled(rarest)!r} has {sizes[rarest]} distinct text(s); each needs "
            f"{_FEWEST_TEXTS} or more. Merge it with another label, or leave it out.",
            flag="--map",
        )
    return labels, usable, sizes.total()


def _going_on(recipe: Recipe, start: Model, pairing: Pairing, is_default: bool) -> Recipe:
    is_same_task = None not in pairing and len(set(pairing)) == len(pairing)
    if is_default:
        own = start.recipe.get("training", {})
        kept = {name: own.get(name, unset) for name, unset in _KEPT.items()}
        recipe = recipe.with_training(**kept, **(_GENTLY if is_same_task else {}))
    keeps_band = start.network.config.neutral and is_same_task and len(pairing) == 3
    changes = {
        "description": "A trained model, trained further on a file of labelled texts.",
        "tokenizer": start.tokenizer.version,
        "network": start.network.config.model_copy(update={"neutral": keeps_band}),
    }
    return recipe.model_copy(update=changes)


def _how_labels_start(start: Model, pairing: Pairing, labels: list[str]) -> str:
    names = [start.spellings.get(label, label) for label in start.labels]
    paired = zip(labels, pairing, strict=True)
    pairs = [f"“{new}” starts as “{names[old]}”" for new, old in paired if old is not None]
    if not pairs:
        return (
            f"These labels are unlike those of {start.name}, so only its words and filters carry "
            "over. A new model may do better."
        )
    rest = ", and so on" if len(pairs) > _PAIRS_LISTED else ""
    return f"From {start.name}, {', '.join(pairs[:_PAIRS_LISTED])}{rest}."
