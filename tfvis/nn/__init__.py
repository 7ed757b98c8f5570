"""Transformable layers (Eq. 4-9) for any network. Imports only torch."""

from tfvis.nn.conversion import transform
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.functional import transformable_conv1d
from tfvis.nn.pooling import TransformableMaxPool1d
from tfvis.nn.step import normalised_step

__all__ = [
    "TransformableConv1d",
    "TransformableMaxPool1d",
    "normalised_step",
    "transform",
    "transformable_conv1d",
]
