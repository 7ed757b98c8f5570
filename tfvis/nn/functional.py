"""Eq. 4 for given offsets."""

import torch
from torch import Tensor
from torch.nn.functional import conv2d

from tfvis.nn.geometry import TapLayout
from tfvis.nn.paths import runs_eagerly
from tfvis.nn.sampling import as_batch, project, sum_taps


def transformable_conv1d(
    x: Tensor,
    weight: Tensor,
    offsets: Tensor,
    bias: Tensor | None = None,
    padding: int | str = 0,
    *,
    stride: int = 1,
    dilation: int = 1,
    groups: int = 1,
) -> Tensor:
    """y(p0) = Σ_i w(p_i) · x(p0 + p_i + Δp_i)  (Eq. 4). With zero offsets, torch's conv1d.

    x is (batch, channels, length) and weight (filters, channels / groups, width). offsets is
    (batch, filters, width, out_length), or broadcasts to it. x is zero outside its length.
    """
    filters, channels, width = len(weight), weight.shape[1] * groups, weight.shape[2]
    if x.dim() not in (2, 3) or x.shape[-2] != channels:
        raise ValueError(f"x must be (batch, {channels}, length), not {tuple(x.shape)}")
    layout, batch = TapLayout.of(width, padding, stride, dilation), as_batch(x)
    shape = (batch.shape[0], filters, width, layout.output_length(x.shape[-1]))
    try:
        offsets = offsets.broadcast_to(shape)
    except RuntimeError:
        raise ValueError(f"offsets {tuple(offsets.shape)} do not broadcast to {shape}") from None
    offsets = offsets.permute(0, 3, 2, 1).to(torch.promote_types(offsets.dtype, x.dtype))
    as_image = x.is_cpu and groups == 1 and runs_eagerly() and x.numel() > 0
    projected = _project_as_image(batch, weight) if as_image else project(batch, weight, groups)
    output = sum_taps(projected, offsets, layout, training=True).mT.contiguous()
    if bias is not None:
        output = output + bias.to(output.dtype)[:, None]
    return output[0] if x.dim() == 2 else output


def _project_as_image(x: Tensor, weight: Tensor) -> Tensor:
    """`project` as a 1×1 convolution, which oneDNN runs twice as fast on an AMD processor."""
    (batch, channels, length), (filters, _, width) = x.shape, weight.shape
    line = x.mT.reshape(1, 1, batch * length, channels).permute(0, 3, 1, 2)
    # The dilation changes nothing, but without one torch may hand the product back to MKL.
    rows = conv2d(line, weight.permute(2, 0, 1).flatten(0, 1)[..., None, None], dilation=(2, 1))
    return rows.permute(0, 2, 3, 1).reshape(batch, length, width, filters)
