"""A recipe: what a user may set for training on a file of their own."""

from pathlib import Path
from typing import Literal, Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from tfvis.errors import TfvisError
from tfvis.networks.config import NetworkConfig
from tfvis.settings import Settings
from tfvis.training.settings import TrainingSettings, read_toml

RECIPES = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}
_MOST_FILTERS = 480  # that classes may bring


class DataSettings(Settings):
    """A recipe that names a public dataset is one of `tfvis.research`."""

    dataset: Literal["file"] = "file"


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


class Recipe(Settings):
    description: str = ""
    tokenizer: Literal[1, 2, 3] = 3
    filters_per_class: NonNegativeInt = 0  # each layer gets at least this many
    data: DataSettings = DataSettings()
    vectors: VectorSettings = VectorSettings()
    network: NetworkConfig
    training: TrainingSettings

    @model_validator(mode="after")
    def _fits_the_network(self) -> Self:
        if self.training.needs_mccnn and self.network.architecture != "mccnn":
            raise ValueError("tail_weight, stay_home_weight and scale_filters are for an MCCNN")
        return self

    def with_training(self, **changes: object) -> Self:
        given = self.training.model_dump(exclude_unset=True) | changes
        return self.model_copy(update={"training": TrainingSettings.model_validate(given)})

    def sized_for(self, rows: int, classes: int) -> Self:
        """Many classes need more filters, and many rows need fewer passes."""
        wanted = min(_MOST_FILTERS, self.filters_per_class * classes)
        layers = list(zip(self.network.filters, self.network.transformable, strict=True))
        filters = tuple(
            max(total, wanted + wanted % 2) for total, _ in layers
        )  # a DCNN folds pairs
        moving = tuple(n * some // total for n, (total, some) in zip(filters, layers, strict=True))
        network = self.network.model_copy(update={"filters": filters, "transformable": moving})
        # The tail term is a sum over filters, and would otherwise silence the added ones.
        tail = self.training.tail_weight * self.network.filters[0] / filters[0]
        recipe = self.model_copy(update={"network": network}).with_training(tail_weight=tail)
        if "epochs" in self.training.model_fields_set:
            return recipe
        return recipe.with_training(epochs=max(3, min(30, round(12 * (1_500 / rows) ** (1 / 3)))))

    def plain_twin(self) -> Self:
        changes = {
            "description": "A plain twin: the same filters and training text, with no offsets.",
            "network": self.network.plain_twin(),
        }
        return self.model_copy(update=changes)


def read_recipe(name_or_path: str) -> Recipe:
    path = RECIPES.get(name_or_path) or Path(name_or_path).expanduser()
    if not path.is_file():
        raise TfvisError(
            f"{name_or_path} is neither a file nor a built-in recipe for your own texts "
            f"({', '.join(RECIPES)})."
        )
    recipe = read_toml(path, Recipe)
    if recipe.network.neutral:
        raise TfvisError(f"{path}: a neutral band comes only from a model to start from.")
    return recipe


def is_recipe_for_a_file(path: Path) -> bool:
    try:
        read_toml(path, Recipe)
    except TfvisError:
        return False
    return True
