"""The matrix products that take most of a layer's time."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.nn.functional import conv2d
from torch.utils._python_dispatch import is_in_torch_dispatch_mode

_LARGE = 2**24  # multiplications, from which oneDNN repays its set-up
# The dilation changes nothing, but without one torch hands a 1×1 convolution back to MKL.
_ONE_BY_ONE: dict[str, Any] = {"stride": (1, 1), "padding": (0, 0), "dilation": (2, 1), "groups": 1}
_FOR_THE_INPUT = {
    "transposed": False,
    "output_padding": (0, 0),
    "output_mask": (True, False, False),
}


def project(x: Tensor, weight: Tensor, groups: int = 1) -> Tensor:
    """Every tap's dot product with every position: (..., batch, length, tap, filter)."""
    filters, channels, width = weight.shape
    if groups > 1:
        by_group = x.unflatten(-2, (groups, channels)), weight.unflatten(0, (groups, -1))
        return torch.einsum("...gcl,gfct->...ltgf", *by_group).flatten(-2)
    rows = weight.permute(2, 0, 1).flatten(0, 1)
    return product(x.mT, rows.T).unflatten(-1, (width, filters))


def product(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b`, for a matrix b.

    On an x86 CPU, torch gives `@` to MKL and convolutions to oneDNN, which is twice as fast on an
    AMD processor. So a large product runs as a 1×1 convolution over the rows of `a`.
    """
    if not (
        runs_eagerly(a, b)
        and a.is_cpu
        and a.dtype == torch.float32
        and a.numel() * b.shape[1] >= _LARGE
        and torch.backends.mkl.is_available()
        and torch.backends.mkldnn.is_available()
    ):
        return a @ b
    image = _as_image(a.contiguous())
    if b.is_contiguous():
        # A convolution's gradient for its input is the product with the kernel untransposed.
        shape = _as_image(a.new_empty(*a.shape[:-1], b.shape[1]))
        rows, _, _ = torch.ops.aten.convolution_backward(
            image, shape, b[:, :, None, None], None, **_ONE_BY_ONE, **_FOR_THE_INPUT
        )
    else:
        rows = conv2d(image, b.T[:, :, None, None], **_ONE_BY_ONE)
    return rows.permute(0, 2, 3, 1).reshape(*a.shape[:-1], b.shape[1])


def _as_image(rows: Tensor) -> Tensor:
    """One line of pixels, with channels last."""
    return rows.view(1, 1, -1, rows.shape[-1]).permute(0, 3, 1, 2)


def runs_eagerly(*tensors: Tensor) -> bool:
    """Whether these are ordinary tensors, and none of torch's tools is following the operations.

    Those tools see only torch's own operations, so they would miss a loop that runs in NumPy.
    """
    return not (
        torch.compiler.is_compiling()
        or torch.jit.is_tracing()  # type: ignore[attr-defined]
        or torch._C._are_functorch_transforms_active()
        or is_in_torch_dispatch_mode()  # make_fx, FakeTensorMode, FlopCounterMode
        or forward_ad._current_level >= 0
        # torch's own test, before it takes a short cut: fake, batched, functional, meta and so on.
        or any(torch._C._dispatch_isTensorSubclassLike(each) for each in tensors)
    )
