"""From a user's choices to a training job: one way for the command, the app and Python."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, FilePath, PositiveInt, ValidationError, model_validator

from tfvis.errors import TfvisError
from tfvis.model import Model
from tfvis.networks.checkpoint.read import load_checkpoint, read_manifest
from tfvis.networks.checkpoint.shelf import WEIGHTS, destinations, locate
from tfvis.settings import Settings, first_problem
from tfvis.tables.own import OwnTexts
from tfvis.text.labelled import Labelled
from tfvis.text.tokens import TOKENIZERS
from tfvis.training.origin import Origin
from tfvis.training.recipe import Recipe, read_recipe
from tfvis.training.running.jobs import Job
from tfvis.training.running.pairing import pair_labels, suggested_start
from tfvis.training.splitting import DistinctTexts, distinct_texts, split

# Small steps, so that a few hundred rows do not undo what a model has already learned.
_GENTLY = {
    "learning_rate": 0.0005,
    "word_learning_rate": 0.002,
    "static_step": 0,
    "pooling_static_step": 0,
}
# A tighter limit or a new loss would pull a trained model away from what it has learned.
_KEPT_FROM_START = {
    "static_limit": None,
    "tail_weight": 0,
    "stay_home_weight": 0,
    "scale_filters": False,
}
_PAIRS_LISTED = 6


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

    @property
    def asks_for_a_new_network(self) -> bool:
        return bool(self.fresh or self.architecture or self.recipe or self.vectors or self.twin)


def plan(choices: Choices, folder: Path, own: OwnTexts) -> Job:
    own.required_labels()
    suggested = None if choices.start else suggested_start(own)
    name = choices.start or (None if choices.asks_for_a_new_network else suggested)
    start = Model.of(load_checkpoint(name, with_atlas=False)) if name else None
    recipe = _recipe(choices, start)
    tokenizer = (start.tokenizer if start else TOKENIZERS[recipe.tokenizer]).ignoring(
        choices.ignore
    )
    if start and start.seen and tokenizer.ignored != start.ignore:
        raise TfvisError(
            f"{start.name} may have learned the phrases to ignore, and more training does not "
            "undo that. Start afresh, or from a shipped model."
        )
    texts, origin = distinct_texts(own, tokenizer.with_words(None)), None
    recipe = recipe.sized_for(len(texts.rows), len(texts.labels))
    notes = (
        [f"{texts.unusable:,} row(s) have no label or no usable text."] if texts.unusable else []
    )
    if start and name:
        origin = Origin(locate(name).resolve(), pair_labels(start, own, texts.labels))
        keeps_band = start.network.config.neutral and origin.is_same_task and len(texts.labels) == 3
        if keeps_band:
            texts, origin = _in_scale_order(texts, origin)
        recipe = _going_on(recipe, start, origin, keeps_band, is_default=not choices.recipe)
        if suggested:
            notes.append(
                f"These rows hold opinions, so training starts from {start.name}, which knows "
                "negation."
            )
        notes.append(_how_labels_start(start, origin, texts.labels))
    elif suggested:
        notes.append(
            f"A new network learns little negation from a small file. One that starts from "
            f"{suggested} keeps what that model knows."
        )
    settings, seen = recipe.training, start.seen if start else frozenset()
    dataset = split(texts, settings.seed, seen, with_dev=settings.patience is not None)
    # The hash of the rows tells a true twin from a namesake. The file's name is kept nowhere.
    digest = hashlib.sha256(repr((dataset, tokenizer.ignored)).encode()).hexdigest()[:12]
    source: dict[str, Any] = {
        "data": {"dataset": "file", "file": digest, "text_columns": list(own.chosen.text)}
    }
    if start and origin:
        weights = read_manifest(origin.folder).sha256[WEIGHTS][:12]
        source["started_from"] = f"{start.name} ({weights})"
    recipes = zip(destinations(folder, choices.twin), (recipe, recipe.plain_twin()), strict=False)
    spellings = {label: own.spellings[label] for label in texts.labels if label in own.spellings}
    return Job(
        dict(recipes), dataset, origin, tokenizer.ignored, spellings, texts.copies, source, notes
    )


def _recipe(choices: Choices, start: Model | None) -> Recipe:
    architecture = start.network.config.architecture if start else choices.architecture
    recipe = read_recipe(str(choices.recipe or f"file-{architecture or 'mccnn'}"))
    if start and recipe.training.needs_mccnn and architecture != "mccnn":
        raise TfvisError(f"The recipe is for an MCCNN, and {start.name} is a DCNN.")
    recipe = recipe.with_training(
        **choices.model_dump(include={"seed", "epochs"}, exclude_none=True)
    )
    if choices.vectors is None:
        return recipe
    vectors = recipe.vectors.model_copy(update={"source": "file", "file": str(choices.vectors)})
    return recipe.model_copy(update={"vectors": vectors})


def _in_scale_order(texts: DistinctTexts, origin: Origin) -> tuple[DistinctTexts, Origin]:
    """A network with a neutral band gives its logits from the negative end to the positive."""
    old = [origin.pairing.index(place) for place in range(3)]
    rows = {key: Labelled(text, old.index(label)) for key, (text, label) in texts.rows.items()}
    labels = tuple(texts.labels[index] for index in old)
    return replace(texts, labels=labels, rows=rows), replace(origin, pairing=(0, 1, 2))


def _going_on(
    recipe: Recipe, start: Model, origin: Origin, keeps_band: bool, is_default: bool
) -> Recipe:
    if is_default:
        own = start.recipe.get("training", {})
        kept = {name: own.get(name, unset) for name, unset in _KEPT_FROM_START.items()}
        recipe = recipe.with_training(**kept, **(_GENTLY if origin.is_same_task else {}))
    changes = {
        "description": "A trained model, trained further on a file of labelled texts.",
        "tokenizer": start.tokenizer.version,
        "network": start.network.config.model_copy(update={"neutral": keeps_band}),
    }
    return recipe.model_copy(update=changes)


def _how_labels_start(start: Model, origin: Origin, labels: tuple[str, ...]) -> str:
    paired = zip(labels, origin.pairing, strict=True)
    pairs = [f"“{new}” starts as “{start.labels[old]}”" for new, old in paired if old is not None]
    if not pairs:
        return (
            f"These labels are unlike those of {start.name}, so only its words and filters carry "
            "over. A new model may do better."
        )
    listed = ", ".join(pairs[:_PAIRS_LISTED])
    if len(pairs) > _PAIRS_LISTED:
        listed += ", and so on"
    return f"From {start.name}, {listed}."
