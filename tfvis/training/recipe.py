"""A recipe: everything that decides what a training run makes. It is read from TOML."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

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
from tfvis.networks.config import NetworkConfig, Settings, first_problem

RECIPES = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
_MOST_FILTERS = 480  # that classes may bring


class VectorSettings(Settings):
    source: Literal["shipped", "file"] = "shipped"
    file: str | None = None
    words: PositiveInt = 30_000  # how many to take from the top of the file
    width: PositiveInt = 128
    min_count: PositiveInt = 2  # a word that the rows hold this often joins the vocabulary
    second_table: Literal["random", "pretrained"] = "random"

    @model_validator(mode="after")
    def _file_is_named(self) -> Self:
        if (self.source == "file") != (self.file is not None):
            raise ValueError('source = "file" and file go together')
        return self


class TrainingSettings(Settings):
    seed: NonNegativeInt = 0
    epochs: PositiveInt = 10
    checks_per_epoch: PositiveInt = 1
    patience: PositiveInt | None = None  # checks
    batch_size: PositiveInt = 50
    optimizer: Literal["adam", "adadelta", "adagrad"] = "adam"
    learning_rate: PositiveFloat = 0.001
    word_learning_rate: PositiveFloat | None = None
    # For filters' biases, pointers' priors and the band. Each is one number, so slow to move a sum.
    bias_learning_rate: PositiveFloat | None = None
    schedule: Literal["constant", "linear", "paper"] = "constant"
    # The share of each step that a first-layer filter's taps give up, but for the centre one.
    side_damping: float = Field(0.0, ge=0, lt=1)
    # True gives every class the same weight, and a number from 0 to 1 goes that far towards it.
    balance_classes: bool | Annotated[float, Field(ge=0, le=1)] = False
    # With a neutral band: the weight of a second loss, on negative against positive alone.
    side_weight: NonNegativeFloat = 0.0
    static_step: NonNegativeFloat = 0.01
    pooling_static_step: NonNegativeFloat = 0.001
    static_limit: PositiveFloat | None = None
    # An MCCNN's two focus terms, which grow to these weights over the first `focus_ramp` epochs.
    tail_weight: NonNegativeFloat = 0.0
    stay_home_weight: NonNegativeFloat = 0.0
    focus_ramp: PositiveFloat = 1.0
    scale_filters: bool = False

    @property
    def needs_mccnn(self) -> bool:
        return bool(self.tail_weight or self.stay_home_weight or self.scale_filters)


class Recipe(Settings):
    description: str = ""
    tokenizer: Literal[1, 2, 3] = 3
    filters_per_class: NonNegativeInt = 0  # each layer gets at least this many
    # Any other dataset is for `tfvis.research` to read.
    data: dict[str, Any] = Field(default_factory=lambda: {"dataset": "file"})
    vectors: VectorSettings = VectorSettings()
    network: NetworkConfig
    training: TrainingSettings

    @model_validator(mode="after")
    def _fits_the_network(self) -> Self:
        if self.training.needs_mccnn and self.network.architecture != "mccnn":
            raise ValueError("tail_weight, stay_home_weight and scale_filters are for an MCCNN")
        if self.training.side_weight and not self.network.neutral:
            raise ValueError("side_weight needs neutral = true")
        return self

    @property
    def is_for_a_file(self) -> bool:
        return bool(self.data.get("dataset", "file") == "file")

    def with_training(self, **changes: object) -> Self:
        given = self.training.model_dump(exclude_unset=True) | changes
        return self.model_copy(update={"training": TrainingSettings.model_validate(given)})

    def overridden(self, seed: int | None, epochs: int | None, vectors: str | Path | None) -> Self:
        """By the flags of those names. None leaves a setting as it is."""
        given = {"seed": seed, "epochs": epochs}
        recipe = self.with_training(**{key: n for key, n in given.items() if n is not None})
        if vectors is None:
            return recipe
        from_file = self.vectors.model_copy(update={"source": "file", "file": str(vectors)})
        return recipe.model_copy(update={"vectors": from_file})

    def sized_for(self, texts: int, classes: int) -> Self:
        """Many classes need more filters, and many texts need fewer passes."""
        wanted = min(_MOST_FILTERS, self.filters_per_class * classes)
        wanted += wanted % 2  # a DCNN folds pairs
        layers = list(zip(self.network.filters, self.network.transformable, strict=True))
        filters = tuple(max(total, wanted) for total, _ in layers)
        moving = tuple(max(total, wanted) * some // total for total, some in layers)
        network = self.network.model_copy(update={"filters": filters, "transformable": moving})
        # The tail term is a sum over filters, and would otherwise silence the added ones.
        tail = self.training.tail_weight * self.network.filters[0] / filters[0]
        recipe = self.model_copy(update={"network": network}).with_training(tail_weight=tail)
        if "epochs" in self.training.model_fields_set:
            return recipe
        return recipe.with_training(epochs=max(3, min(30, round(12 * (1_500 / texts) ** (1 / 3)))))

    def plain_twin(self) -> Self:
        description = "A plain twin: the same filters and training text, with no offsets."
        changes = {"description": description, "network": self.network.plain_twin()}
        return self.model_copy(update=changes)

    def record(self) -> dict[str, Any]:
        """As a checkpoint keeps it. A path would tell of its owner, so only a file's name stays."""
        record = self.model_dump(mode="json")
        record["vectors"]["file"] = self.vectors.file and Path(self.vectors.file).name
        return record


def read_recipe(name_or_path: str | Path) -> Recipe:
    path = RECIPES.get(str(name_or_path)) or Path(name_or_path).expanduser()
    if not path.is_file():
        raise TfvisError(
            f"{name_or_path} is neither a file nor a built-in recipe for your own texts "
            f"({', '.join(RECIPES)})."
        )
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise TfvisError(f"{path}: {first_problem(error)}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise TfvisError(f"{path} is not TOML in UTF-8: {error}") from error
