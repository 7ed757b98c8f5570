"""Transformable layers (Eq. 4-9) for any network. Imports only torch."""

from tfvis.nn.conversion import normalised_step, transform
from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.pooling import TransformableMaxPool1d
from tfvis.nn.sampling import transformable_conv1d

__all__ = [
    "TransformableConv1d",
    "TransformableMaxPool1d",
    "normalised_step",
    "transform",
    "transformable_conv1d",
]
