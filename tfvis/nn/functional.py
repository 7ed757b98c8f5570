"""Eq. 4 for given offsets.

Interpolation is linear, so each tap's dot product with every position is taken first, and those
scalars are interpolated. The layers lay offsets out as (batch, position, tap, filter): sentences
are short, so the filters make the better innermost axis.
"""

from torch import Tensor

from tfvis.nn.geometry import TapLayout
from tfvis.nn.products import project
from tfvis.nn.sampling import as_batch, sum_taps, worth_fusing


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

    def plain(x: Tensor, weight: Tensor, offsets: Tensor) -> Tensor:
        projected = project(x, weight, groups)
        return sum_taps(projected, offsets.permute(0, 3, 2, 1), layout, training=False).mT

    if groups == 1 and worth_fusing(x, weight, offsets):
        from tfvis.nn.fused import Convolve

        output = Convolve.apply(batch, weight, offsets.to(x.dtype).contiguous(), layout, plain)
    else:
        output = plain(batch, weight, offsets).contiguous()
    if bias is not None:
        output = output + bias.to(output.dtype)[:, None]
    return output[0] if x.dim() == 2 else output
