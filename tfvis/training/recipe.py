"""A recipe: everything that decides what a training run makes."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from tfvis.errors import TfvisError
from tfvis.networks.config import NetworkConfig
from tfvis.research.added_text.writer import Cue
from tfvis.research.datasets.readers import DatasetName
from tfvis.settings import Settings, first_problem

RECIPES = Path(__file__).parent / "recipes"


class DataSettings(Settings):
    """Counts are examples an epoch."""

    dataset: DatasetName | Literal["file"]
    # For "file", filled in by training: its name with a hash of its rows, and the columns read.
    file: str | None = None
    text_columns: tuple[str, ...] = ()
    repeats: PositiveInt = 1
    phrases: NonNegativeInt = 0
    graded: bool = False  # SST's five grades as targets from 0 to 1, with its neutral text
    generated: NonNegativeInt = 0
    constructions: NonNegativeInt = 0
    plain: NonNegativeInt = 0  # generated statements and questions, with a target of one half
    scope: NonNegativeInt = 0
    scope_gap: NonNegativeInt = 8  # the longest
    scope_between: str = ""  # tokens that hold the two clauses apart
    teacher_sentences: NonNegativeInt = 0
    # A Hugging Face classifier, or "shipped" for the mean of three shipped SST-2 models.
    teacher: str = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    teacher_temperature: PositiveFloat = 2.0
    product_repeats: NonNegativeInt = 0  # of every sentence in two Amazon sets' train reviews
    product_teacher: str = "nlptown/bert-base-multilingual-uncased-sentiment"

    @property
    def generates_text(self) -> bool:
        return bool(self.generated or self.constructions or self.plain or self.scope)

    @property
    def adds_text(self) -> bool:
        return bool(self.generates_text or self.teacher_sentences or self.product_repeats)

    @model_validator(mode="after")
    def _added_text_is_for_sst(self) -> Self:
        if self.dataset != "sst2" and (self.adds_text or self.graded):
            raise ValueError("graded, generated and teacher-labelled text are for sst2 only")
        if self.dataset not in ("sst1", "sst2") and self.phrases:
            raise ValueError("phrases are for sst1 and sst2 only")
        return self


class VectorSettings(Settings):
    source: Literal["encoder", "shipped", "file"] = "shipped"
    encoder: str = "sentence-transformers/all-mpnet-base-v2"
    file: str | None = None
    words: PositiveInt = 30_000
    width: PositiveInt = 128
    # Words that occur this often in the dataset's train split join the vocabulary.
    min_count: PositiveInt = 2
    # Through the encoder: every emoji's name, and the added text's commonest unknown words.
    emoji: bool = False
    added_words: NonNegativeInt = 0
    # "tuned" is the shipped vectors as the model that ships them went on to train them.
    second_table: Literal["random", "pretrained", "tuned"] = "random"

    @model_validator(mode="after")
    def _file_is_named(self) -> Self:
        if (self.source == "file") != (self.file is not None):
            raise ValueError('source = "file" and file go together')
        if self.source != "shipped" and (
            self.emoji or self.added_words or self.second_table == "tuned"
        ):
            raise ValueError('emoji, added_words and a tuned table need source = "shipped"')
        return self


class TrainingSettings(Settings):
    seed: NonNegativeInt = 0
    epochs: PositiveInt
    batch_size: PositiveInt = 50
    optimizer: Literal["adam", "adadelta", "adagrad"] = "adam"
    learning_rate: PositiveFloat = 0.001
    word_learning_rate: PositiveFloat | None = None
    # For filters' biases and pointers' priors. Each is one number, and so slow to move a sum.
    bias_learning_rate: PositiveFloat | None = None
    schedule: Literal["constant", "linear", "paper"] = "constant"
    static_step: NonNegativeFloat = 0.01
    pooling_static_step: NonNegativeFloat = 0.001
    static_limit: PositiveFloat | None = None
    guided_filters: int = Field(0, ge=0, multiple_of=4)
    guided_cues: tuple[Cue, ...] = ()  # in place of guided_filters: one for each width
    # Generated denials then leave their adjectives' vectors alone, and so learn a general rule.
    hold_adjectives: bool = False
    guide_weight: NonNegativeFloat = 0.3
    # An MCCNN's two focus terms, which grow to these weights over the first `focus_ramp` epochs.
    tail_weight: NonNegativeFloat = 0.0
    stay_home_weight: NonNegativeFloat = 0.0
    focus_ramp: PositiveFloat = 1.0
    scale_filters: bool = False
    balance_classes: bool = False
    checks_per_epoch: PositiveInt = 1
    patience: PositiveInt | None = None


class Recipe(Settings):
    description: str = ""
    # Filled in by `tfvis train --from`: that model's name, with a hash of its weights.
    started_from: str | None = None
    tokenizer: Literal[1, 2, 3] = 1  # a recipe from before there was a choice means the first
    data: DataSettings
    vectors: VectorSettings = VectorSettings()
    network: NetworkConfig
    training: TrainingSettings

    @model_validator(mode="after")
    def _guide_has_what_it_needs(self) -> Self:
        banks = 1 if self.network.architecture == "dcnn" else 3
        guided, generated = self.training.guided_filters, self.data.generates_text
        if guided and (guided * banks > self.network.transformable[0] or not generated):
            raise ValueError("guided_filters needs generated text and enough transformable filters")
        cues = self.training.guided_cues
        if cues and (guided or len(cues) > banks or 2 * banks > self.network.transformable[0]):
            raise ValueError("each of guided_cues needs a width with two transformable filters")
        return self

    @model_validator(mode="after")
    def _focus_is_for_mccnn(self) -> Self:
        training = self.training
        focused = training.tail_weight or training.stay_home_weight or training.scale_filters
        if focused and self.network.architecture != "mccnn":
            raise ValueError("tail_weight, stay_home_weight and scale_filters are for an MCCNN")
        return self

    def with_training(self, **changes: object) -> Self:
        training = TrainingSettings.model_validate(self.training.model_dump() | changes)
        return self.model_copy(update={"training": training})

    def plain_twin(self) -> Self:
        """The same filters, word tables, data and budget, with no offsets."""
        changes = {
            "description": "A plain twin: the same filters and training text, with no offsets.",
            "network": self.network.plain_twin(),
        }
        return self.with_training(guided_filters=0, guided_cues=()).model_copy(update=changes)


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def recipe_path(name_or_path: str) -> Path:
    path = (
        RECIPES / f"{name_or_path}.toml" if name_or_path in recipe_names() else Path(name_or_path)
    )
    if not path.is_file():
        names = ", ".join(recipe_names())
        raise TfvisError(f"{name_or_path} is neither a file nor a built-in recipe ({names}).")
    return path


def read_recipe(name_or_path: str) -> Recipe:
    path = recipe_path(name_or_path)
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise TfvisError(f"{path}: {first_problem(error)}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise TfvisError(f"{path} is not TOML in UTF-8: {error}") from error


def is_plain_twin(candidate: dict[str, Any], of: dict[str, Any]) -> bool:
    """Whether two recorded recipes differ only in that the candidate has no offsets."""
    try:
        plain, moving = Recipe.model_validate(candidate), Recipe.model_validate(of)
    except ValidationError:
        return False
    expected = moving.plain_twin().model_copy(update={"description": plain.description})
    return moving.network.has_offsets and plain == expected
