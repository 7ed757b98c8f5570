"""A recipe for a public dataset: everything that decides what its training run makes."""

from pathlib import Path
from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from tfvis.errors import TfvisError
from tfvis.networks.config import NetworkConfig
from tfvis.research.added_text.teacher import DISTILBERT
from tfvis.research.added_text.writer import Cue
from tfvis.research.datasets.readers import DatasetName
from tfvis.settings import Settings
from tfvis.training.settings import TrainingSettings, read_toml

RECIPES = Path(__file__).parent / "recipes"


class RealText(Settings):
    """The sources of `sentiment/real_text.py`. A count above a source's size repeats its rows."""

    goemotions: NonNegativeInt = 0
    dynasent: NonNegativeInt = 0
    cebab: NonNegativeInt = 0
    sst: NonNegativeInt = 0
    sst_phrases: NonNegativeInt = 0
    questions: NonNegativeInt = 0
    plain: NonNegativeInt = 0
    emoji: NonNegativeInt = 0
    yelp: NonNegativeInt = 0
    products: NonNegativeInt = 0
    films: NonNegativeInt = 0


class DataSettings(Settings):
    """Counts are examples an epoch."""

    dataset: DatasetName | Literal["everyday"]
    real: RealText | None = None  # for "everyday"
    repeats: PositiveInt = 1
    phrases: NonNegativeInt = 0
    generated: NonNegativeInt = 0
    constructions: NonNegativeInt = 0
    scope: NonNegativeInt = 0
    scope_gap: NonNegativeInt = 8  # the longest
    scope_between: str = ""  # tokens that hold the two clauses apart
    teacher_sentences: NonNegativeInt = 0
    # A Hugging Face classifier, or "shipped" for the mean of three shipped SST-2 models.
    teacher: str = DISTILBERT
    teacher_temperature: PositiveFloat = 2.0

    @property
    def generates_text(self) -> bool:
        return bool(self.generated or self.constructions or self.scope)

    @model_validator(mode="after")
    def _text_suits_the_dataset(self) -> Self:
        if (self.dataset == "everyday") != (self.real is not None):
            raise ValueError('dataset = "everyday" and [data.real] go together')
        if self.generates_text and self.dataset not in ("sst2", "everyday"):
            raise ValueError("generated text is for sst2 and everyday only")
        if self.teacher_sentences and self.dataset != "sst2":
            raise ValueError("teacher_sentences are for sst2 only")
        if self.phrases and self.dataset not in ("sst1", "sst2"):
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
    blank: tuple[str, ...] = ()  # tokens whose vectors are zero, and stay so

    @model_validator(mode="after")
    def _file_is_named(self) -> Self:
        if (self.source == "file") != (self.file is not None):
            raise ValueError('source = "file" and file go together')
        if self.source != "shipped" and (
            self.emoji or self.added_words or self.second_table == "tuned"
        ):
            raise ValueError('emoji, added_words and a tuned table need source = "shipped"')
        return self


class GuidedSettings(TrainingSettings):
    checks_per_epoch: PositiveInt = 1
    # For filters' biases and pointers' priors. Each is one number, and so slow to move a sum.
    bias_learning_rate: PositiveFloat | None = None
    guided_filters: int = Field(0, ge=0, multiple_of=4)
    guided_cues: tuple[Cue, ...] = ()  # in place of guided_filters: one for each width
    guide_weight: NonNegativeFloat = 0.3
    # Generated denials then leave their key words' vectors alone, and so learn a general rule.
    hold_adjectives: bool = False
    # With a neutral band: what negative, neutral and positive text each count for in the loss.
    class_weights: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
    side_weight: NonNegativeFloat = 0.0  # of a second loss, on negative against positive alone


class Recipe(Settings):
    description: str = ""
    tokenizer: Literal[1, 2, 3] = 1  # a recipe from before there was a choice means the first
    data: DataSettings
    vectors: VectorSettings = VectorSettings()
    network: NetworkConfig
    training: GuidedSettings

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        banks = 1 if self.network.architecture == "dcnn" else 3
        guided, generated = self.training.guided_filters, self.data.generates_text
        if guided and (guided * banks > self.network.transformable[0] or not generated):
            raise ValueError("guided_filters needs generated text and enough transformable filters")
        cues = self.training.guided_cues
        if cues and (guided or len(cues) > banks or 2 * banks > self.network.transformable[0]):
            raise ValueError("each of guided_cues needs a width with two transformable filters")
        if self.training.needs_mccnn and self.network.architecture != "mccnn":
            raise ValueError("tail_weight, stay_home_weight and scale_filters are for an MCCNN")
        if self.network.neutral != (self.data.dataset == "everyday"):
            raise ValueError('dataset = "everyday" and neutral = true go together')
        if not self.network.neutral and (self.training.class_weights or self.training.side_weight):
            raise ValueError("class_weights and side_weight need neutral = true")
        return self

    def with_training(self, **changes: object) -> Self:
        training = GuidedSettings.model_validate(self.training.model_dump() | changes)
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
    built_in = name_or_path in recipe_names()
    path = RECIPES / f"{name_or_path}.toml" if built_in else Path(name_or_path)
    if not path.is_file():
        names = ", ".join(recipe_names())
        raise TfvisError(f"{name_or_path} is neither a file nor a built-in recipe ({names}).")
    return path


def read_recipe(name_or_path: str) -> Recipe:
    return read_toml(recipe_path(name_or_path), Recipe)
