"""From a user's choices to a training job: one way for the command, the app and Python."""

import hashlib
import logging
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, FilePath, PositiveInt, ValidationError, model_validator

from tfvis.checkpoint import read_manifest
from tfvis.corpus.given import given_rows
from tfvis.errors import TfvisError
from tfvis.folders import WEIGHTS, destinations, locate
from tfvis.model import Model, load
from tfvis.settings import Settings, first_problem
from tfvis.tables import Rows, tokens_or_problem
from tfvis.text.labelled import Labelled
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.training.job import Job
from tfvis.training.measuring import training_report
from tfvis.training.origin import Origin, Pairing, pair_labels, suggested_start
from tfvis.training.recipe import Recipe, read_recipe
from tfvis.training.splitting import distinct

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
    rows, log = given_rows(texts, labels)[0], logging.getLogger(__name__)
    with tempfile.TemporaryDirectory(prefix="tfvis-") as scratch:
        folder = Path(scratch, "unsaved") if out is None else Path(out).expanduser()
        job = plan(choices, folder, rows)
        for note in job.notes:
            log.warning(note)  # Python shows no lower level unless it is asked to.
        if job.origin and not start:
            log.warning("fresh=True trains a new network instead.")
        model = job.run(device, overwrite)[folder]
    log.warning(training_report(model))
    return model


class Choices(Settings):
    """None leaves a setting to the recipe."""

    start: Path | str | None = None  # a trained model to go on from
    fresh: bool = False  # a new network, even for a small sentiment file
    architecture: Literal["dcnn", "mccnn"] | None = None
    recipe: Path | str | None = None
    vectors: FilePath | None = None
    twin: bool = False
    ignore: tuple[str, ...] = ()
    seed: int | None = Field(default=None, ge=0, le=2**31)
    epochs: PositiveInt | None = None

    @classmethod
    def checked(cls, **given: object) -> Self:
        if not isinstance(given.get("start"), str | Path | None):
            raise TfvisError("start is the name or the folder of a saved model.")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise TfvisError(first_problem(error)) from error

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.recipe and self.architecture:
            raise ValueError("A recipe sets the architecture, so give only one of the two.")
        if self.start and self.fresh:
            raise ValueError("Training starts either from a model or afresh, so choose one.")
        if self.start and (self.architecture or self.vectors or self.twin):
            raise ValueError(
                "A model to start from brings its own architecture and word vectors, and no twin."
            )
        return self


def plan(choices: Choices, folder: Path, rows: Rows) -> Job:
    rows.required_labels()
    suggested = None if choices.start else suggested_start(rows)
    is_new = choices.fresh or choices.architecture or choices.recipe or choices.vectors
    name = choices.start or (None if is_new or choices.twin else suggested)
    start = load(name, with_atlas=False) if name else None
    recipe = _recipe(choices, start)
    tokenizer = start.tokenizer if start else TOKENIZERS[recipe.tokenizer]
    tokenizer = tokenizer.ignoring(choices.ignore).with_words(None)
    if start and start.seen and tokenizer.ignored != start.ignore:
        raise TfvisError(
            f"{start.name} may have learned the phrases to ignore, and more training does not "
            "undo that. Start afresh, or from a shipped model."
        )
    labels, usable = _usable(rows, tokenizer)
    recipe = recipe.sized_for(_count_texts(usable, labels, tokenizer), len(labels))
    unusable = len(rows.texts) - len(usable)
    notes = [f"{unusable:,} row(s) have no label or no usable text."] if unusable else []
    # The hash of the rows tells a true twin from a namesake. The file's name is kept nowhere.
    digest = hashlib.sha256(repr((labels, usable, tokenizer.ignored)).encode()).hexdigest()[:12]
    data = {"dataset": "file", "file": digest, "text_columns": list(rows.text_columns)}
    source: dict[str, Any] = {"data": data}
    origin = None
    if start and name:
        pairing = pair_labels(start, rows, labels)
        recipe = _going_on(recipe, start, pairing, is_default=not choices.recipe)
        if recipe.network.neutral:  # Its logits run from the negative end to the positive.
            order = [pairing.index(place) for place in range(3)]
            usable = [Labelled(text, order.index(label)) for text, label in usable]
            labels, pairing = tuple(labels[index] for index in order), (0, 1, 2)
        origin = Origin(locate(name).resolve(), pairing)
        weights = read_manifest(origin.folder).sha256[WEIGHTS][:12]
        source["started_from"] = f"{start.name} ({weights})"
        if suggested:
            notes.append(
                f"These rows hold opinions, so training starts from {name}, which knows negation."
            )
        notes.append(_how_labels_start(start, pairing, [rows.spellings.get(n, n) for n in labels]))
    elif suggested:
        notes.append(
            "A new network learns little negation from a small file. One that starts from "
            f"{suggested} keeps what that model knows."
        )
    recipes = zip(destinations(folder, choices.twin), (recipe, recipe.plain_twin()), strict=False)
    spellings = {label: rows.spellings[label] for label in labels if label in rows.spellings}
    return Job(dict(recipes), labels, usable, origin, tokenizer.ignored, spellings, source, notes)


def _recipe(choices: Choices, start: Model | None) -> Recipe:
    architecture = start.network.config.architecture if start else choices.architecture
    recipe = read_recipe(choices.recipe or f"file-{architecture or 'mccnn'}")
    if not recipe.is_for_a_file:
        raise TfvisError(f"{choices.recipe} is a recipe for a public dataset, and not for a file.")
    if recipe.network.neutral:
        raise TfvisError(f"{choices.recipe}: a neutral band comes only from a model to start from.")
    if start and recipe.training.needs_mccnn and architecture != "mccnn":
        raise TfvisError(f"The recipe is for an MCCNN, and {start.name} is a DCNN.")
    return recipe.overridden(choices.seed, choices.epochs, choices.vectors)


def _usable(rows: Rows, tokenizer: Tokenizer) -> tuple[tuple[str, ...], list[Labelled]]:
    """The labels, and the rows that have both a label and a word to read."""
    cells = zip(rows.texts, rows.required_labels(), rows.problems, strict=True)
    usable = [
        (text, label)
        for text, label, problem in cells
        if label and tokens_or_problem(text, problem, tokenizer)[0]
    ]
    labels = tuple(sorted({label for _, label in usable}))
    if not 2 <= len(labels) <= _MOST_CLASSES:
        raise TfvisError(
            f"Training needs 2 to {_MOST_CLASSES} labels; the file has {len(labels):,}."
        )
    return labels, [Labelled(text, labels.index(label)) for text, label in usable]


def _count_texts(rows: list[Labelled], labels: tuple[str, ...], tokenizer: Tokenizer) -> int:
    """How many different texts there are. A class with too few is refused."""
    sizes = Counter(labels[row.label] for row in distinct(rows, tokenizer))
    if sizes[rarest := min(labels, key=sizes.__getitem__)] < _FEWEST_TEXTS:
        raise TfvisError(
            f"The label {rarest!r} has {sizes[rarest]} distinct text(s); each needs "
            f"{_FEWEST_TEXTS} or more. Merge it with another label, or leave it out.",
            flag="--map",
        )
    return sizes.total()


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
