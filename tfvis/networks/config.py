"""The settings that fix a network's shape, and the base of all others that a file holds."""

from typing import Literal, Self

import pydantic
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from tfvis.nn.convolution import Predictor

Ending = Literal["max", "mean", "chunks"]


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def first_problem(error: pydantic.ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


class NetworkConfig(Settings):
    """Tuples have one entry a convolution layer: two for a DCNN, one for an MCCNN."""

    architecture: Literal["dcnn", "mccnn"]
    filters: tuple[PositiveInt, ...]
    transformable: tuple[NonNegativeInt, ...]
    reach: tuple[PositiveInt, ...]
    predictor: Predictor = "conv"
    transformable_pooling: bool = False
    pooling_mu: PositiveFloat = 0.1  # μ: how far pooling's samples may move, as a share of the text
    ending: Ending = "max"  # how a DCNN's last pooling layer reaches the classifier
    # Three classes on one score s, with the logits (−s/2, t, s/2). t is one learned number.
    neutral: bool = False
    word_dropout: float = Field(0.0, ge=0, lt=1)
    dropout: float = Field(0.5, ge=0, lt=1)

    @model_validator(mode="after")
    def _fits_the_architecture(self) -> Self:
        layers = 2 if self.architecture == "dcnn" else 1
        if {len(self.filters), len(self.transformable), len(self.reach)} != {layers}:
            raise ValueError(f"filters, transformable and reach need {layers} value(s) each")
        if any(some > total for some, total in zip(self.transformable, self.filters, strict=True)):
            raise ValueError("transformable cannot be more than filters")
        if self.architecture == "dcnn" and self.filters[1] % 2:
            raise ValueError("conv2 needs an even number of filters, to fold them in pairs")
        if self.architecture == "mccnn" and (self.filters[0] < 3 or self.transformable_pooling):
            raise ValueError("an MCCNN needs 3 filters or more, and has no chunk pooling")
        if self.architecture == "mccnn" and self.ending != "max":
            raise ValueError('an MCCNN\'s ending is always "max"')
        return self

    @property
    def has_offsets(self) -> bool:
        return any(self.transformable) or self.transformable_pooling

    def plain_twin(self) -> Self:
        plain = {"transformable": (0,) * len(self.filters), "transformable_pooling": False}
        return self.model_copy(update=plain)
