"""Transformable layers (Eq. 4-8) for any network. Imports only torch."""

from tfvis.nn.convolution import TransformableConv1d
from tfvis.nn.functional import transformable_conv1d
from tfvis.nn.pooling import TransformableMaxPool1d

__all__ = ["TransformableConv1d", "TransformableMaxPool1d", "transformable_conv1d"]
