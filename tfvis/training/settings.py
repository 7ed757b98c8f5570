"""What the training loop can be told, and how such settings are read from TOML."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from tfvis.errors import TfvisError
from tfvis.settings import Settings, first_problem

S = TypeVar("S", bound=Settings)


class TrainingSettings(Settings):
    seed: NonNegativeInt = 0
    epochs: PositiveInt = 10
    patience: PositiveInt | None = None
    batch_size: PositiveInt = 50
    optimizer: Literal["adam", "adadelta", "adagrad"] = "adam"
    learning_rate: PositiveFloat = 0.001
    word_learning_rate: PositiveFloat | None = None
    schedule: Literal["constant", "linear", "paper"] = "constant"
    # The share of each step that a first-layer filter's taps give up, but for the centre one.
    side_damping: float = Field(0.0, ge=0, lt=1)
    # True gives every class the same weight, and a number from 0 to 1 goes that far towards it.
    balance_classes: bool | Annotated[float, Field(ge=0, le=1)] = False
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


def read_toml(path: Path, kind: type[S]) -> S:
    try:
        return kind.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise TfvisError(f"{path}: {first_problem(error)}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise TfvisError(f"{path} is not TOML in UTF-8: {error}") from error
