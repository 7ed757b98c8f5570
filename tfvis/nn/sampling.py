"""Reading a sequence between its positions (Eq. 4-6).

Interpolation is linear, so each tap's dot product with every position is taken first, and those
scalars are interpolated. They are laid out as (batch, position, tap, filter): sentences are short,
so the filters make the better innermost axis.
"""

from functools import partial
from typing import Any, Literal, get_args

import torch
from torch import Tensor
from torch.nn.functional import conv2d, linear, pad

from tfvis.errors import TfvisError
from tfvis.nn.geometry import FAR, MARGIN, TapLayout
from tfvis.nn.paths import is_plain_cpu, loops_for, runs_eagerly, texts_at_once

Offsets = Literal["all", "static", "dynamic", "none"]

_LARGE = 2**24  # multiplications, from which oneDNN repays its set-up


def checked_offsets(offsets: Offsets) -> Offsets:
    if offsets not in get_args(Offsets):
        raise TfvisError(f"offsets must be one of {get_args(Offsets)}, not {offsets!r}")
    return offsets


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
    projected = project(batch, weight, groups)
    output = sum_taps(projected, offsets, layout, training=True).mT.contiguous()
    if bias is not None:
        output = output + bias.to(output.dtype)[:, None]
    return output[0] if x.dim() == 2 else output


def project(x: Tensor, weight: Tensor, groups: int = 1) -> Tensor:
    """Every tap's dot product with every position: (..., batch, length, tap, filter)."""
    filters, channels, width = weight.shape
    if groups > 1:
        by_group = x.unflatten(-2, (groups, channels)), weight.unflatten(0, (groups, -1))
        return torch.einsum("...gcl,gfct->...ltgf", *by_group).flatten(-2)
    rows = weight.permute(2, 0, 1).flatten(0, 1)
    if not (is_plain_cpu(x) and x.dtype == torch.float32 and x.numel() * len(rows) >= _LARGE):
        return linear(x.mT, rows).unflatten(-1, (width, filters))
    # As a 1×1 convolution, which oneDNN runs twice as fast on an AMD processor. The dilation
    # changes nothing, but without one torch may hand the product back to MKL.
    line = x.mT.reshape(1, 1, -1, channels).permute(0, 3, 1, 2)
    product = conv2d(line, rows[..., None, None], dilation=(2, 1)).permute(0, 2, 3, 1)
    return product.reshape(*x.mT.shape[:-1], width, filters)


def sum_taps(values: Tensor, offsets: Tensor, layout: TapLayout, training: bool) -> Tensor:
    """Σ_tap x(p), with x(p) = Σ_q max(0, 1 - |p - q|) · x(q) and p = base + offset (Eq. 4-6).

    values is (..., batch, length, tap, filter), offsets (batch, out_length, tap, filter), and the
    result (..., batch, out_length, filter). At a whole p the derivative is x(p + 1) - x(p).
    """
    if not runs_eagerly():
        return _interpolate(values, offsets, _bases(offsets, layout))
    # The loops are slow to load, which only training repays.
    learns = training and torch.is_grad_enabled()
    learns = learns and (values.requires_grad or offsets.requires_grad)
    loops = loops_for(values, offsets) if learns else None
    if loops:
        values, offsets = values.contiguous(), offsets.contiguous()
    return _SumTaps.apply(values, offsets, layout, loops)


def _bases(offsets: Tensor, layout: TapLayout) -> Tensor:
    """Where each tap at rest reads a text's `_flat` values: (out_length, tap, filter)."""
    _, outputs, taps, filters = offsets.shape
    row, arange = taps * filters, partial(torch.arange, device=offsets.device)
    first = (MARGIN - layout.padding) * row
    in_a_tap = arange(first, first + filters)
    in_a_row = in_a_tap.add(arange(taps)[:, None], alpha=layout.dilation * row + filters)
    return in_a_row.add(arange(outputs)[:, None, None], alpha=layout.stride * row)


def _flat(values: Tensor) -> Tensor:
    """A row for each text, with margins. torch gathers three times faster along a last axis."""
    return pad(values, (0, 0, 0, 0, MARGIN, MARGIN)).flatten(-3)


def _locate(values: Tensor, offsets: Tensor, bases: Tensor) -> tuple[Tensor, Tensor]:
    """The index in `_flat(values)` of the position before each tap, and how far past it that is."""
    offsets, row = offsets.contiguous(), values.shape[-2] * values.shape[-1]
    # The offset is split before the base is added, so long texts lose no precision.
    whole, far = offsets.detach().floor(), min(FAR, torch.finfo(offsets.dtype).max)
    index = bases.add(whole.clamp(-far, far).long(), alpha=row)
    index = index.clamp(0, (values.shape[-3] + MARGIN) * row).flatten(1)
    return index.expand(*values.shape[:-3], -1), (offsets - whole).to(values.dtype)


def _interpolate(values: Tensor, offsets: Tensor, bases: Tensor) -> Tensor:
    index, fraction = _locate(values, offsets, bases)
    flat, row = _flat(values), values.shape[-2] * values.shape[-1]
    read = flat.gather(-1, index).lerp(flat[..., row:].gather(-1, index), fraction.flatten(1))
    return read.unflatten(-1, offsets.shape[1:]).sum(-2, dtype=values.dtype)


class _SumTaps(torch.autograd.Function):
    """`_interpolate`, in compiled loops or a few texts at a time, keeping only its inputs.

    Autograd would also keep the 64-bit indices, the fractions and both gathered values. With
    `create_graph` the backward pass takes torch's operations, so second derivatives are exact.
    """

    @staticmethod
    def forward(ctx: Any, values: Tensor, offsets: Tensor, layout: TapLayout, loops: Any) -> Tensor:
        ctx.save_for_backward(values, offsets)
        ctx.layout, ctx.loops = layout, loops
        if loops:
            output = values.new_zeros(*values.shape[:-3], offsets.shape[1], offsets.shape[3])
            ctx.grid = layout.padding, layout.stride, layout.dilation
            loops.sum_taps(ctx.grid, by_table(values, 4), offsets, by_table(output, 3))
            return output
        bases, count = _bases(offsets, layout), texts_at_once(offsets)
        parts = zip(values.split(count, -4), offsets.split(count), strict=True)
        return torch.cat([_interpolate(*part, bases) for part in parts], -3)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        values, offsets = ctx.saved_tensors
        if ctx.loops and is_plain_cpu(upstream) and not torch.is_grad_enabled():
            for_values, for_offsets = torch.empty_like(values), torch.zeros_like(offsets)
            given = by_table(values, 4), offsets, by_table(upstream.contiguous(), 3)
            ctx.loops.sum_taps_backward(ctx.grid, *given, by_table(for_values, 4), for_offsets)
            return for_values, for_offsets, None, None
        batch, bases, count = len(offsets), _bases(offsets, ctx.layout), texts_at_once(offsets)
        if count >= batch:
            return *_gradients(values, offsets, bases, upstream), None, None
        for_values = upstream.new_empty(values.shape)
        for_offsets = upstream.new_empty(offsets.shape, dtype=offsets.dtype)
        for first in range(0, batch, count):
            texts = slice(first, first + count)
            given = values[..., texts, :, :, :], offsets[texts], bases
            found = _gradients(*given, upstream[..., texts, :, :])
            for_values[..., texts, :, :, :], for_offsets[texts] = found
            del found  # before the next part needs the room
        return for_values, for_offsets, None, None


def _gradients(
    values: Tensor, offsets: Tensor, bases: Tensor, upstream: Tensor
) -> tuple[Tensor, Tensor]:
    """Of `_interpolate`, for its values and for its offsets."""
    index, fraction = _locate(values, offsets, bases)
    flat, (*texts, length, taps, filters) = _flat(values), values.shape
    row, upstream = taps * filters, upstream.contiguous().unsqueeze(-2)
    by_tap = (*texts, *offsets.shape[1:])
    for_offsets = (flat[..., row:] - flat[..., :-row]).gather(-1, index).view(by_tap) * upstream
    size, to_right = flat.shape, upstream * fraction
    del flat, fraction
    for_flat = upstream.new_zeros(size)
    for_flat.scatter_add_(-1, index, (upstream - to_right).reshape(index.shape))
    for_flat[..., row:].scatter_add_(-1, index, to_right.reshape(index.shape))
    for_values = for_flat.narrow(-1, MARGIN * row, length * row).view(values.shape)
    return for_values, for_offsets.sum_to_size(offsets.shape)


def by_table(tensor: Tensor, axes: int) -> Tensor:
    """A view with one axis before the last `axes`."""
    return tensor[None].flatten(0, -axes - 1)


def zero_past(x: Tensor, lengths: Tensor | None) -> Tensor:
    """Zero x (..., batch, channels, length) past each text's own length."""
    if lengths is None:
        return x
    inside = torch.arange(x.shape[-1], device=x.device) < lengths.to(x.device)[:, None, None]
    return x * inside


def as_batch(x: Tensor) -> Tensor:
    """An unbatched input (channels, length) is a batch of one."""
    return x[None] if x.dim() == 2 else x
