"""The layers against Eq. 4-8, written out densely."""

import subprocess
import sys

import pytest
import torch
from torch.nn.functional import conv1d, max_pool1d, pad
from torch.utils._python_dispatch import TorchDispatchMode

from tfvis.nn import (
    TransformableConv1d,
    TransformableMaxPool1d,
    normalised_step,
    transformable_conv1d,
)


def kernel(locations, length):
    """Eq. 6, for every position q."""
    q = torch.arange(length, device=locations.device)
    return (1 - (locations[..., None] - q).abs()).clamp(min=0)


def dense_conv(x, weight, offsets, bias, padding, stride=1, dilation=1):
    width = weight.shape[-1]
    starts = torch.arange(-padding, x.shape[-1] + padding - dilation * (width - 1), stride)
    regular = (starts + dilation * torch.arange(width)[:, None]).to(x)
    locations = (regular + offsets).expand(len(x), len(weight), *regular.shape)
    read = torch.einsum("bfitq,bcq->bfitc", kernel(locations, x.shape[-1]), x)  # Eq. 5
    return torch.einsum("bfitc,fci->bft", read, weight) + bias[:, None]  # Eq. 4


def assert_same_values_and_gradients(ours, reference, inputs):
    torch.testing.assert_close(ours, reference)
    upstream = torch.randn_like(ours)
    torch.testing.assert_close(
        torch.autograd.grad(ours, inputs, upstream, retain_graph=True),
        torch.autograd.grad(reference, inputs, upstream),
    )


@pytest.mark.parametrize("seed", range(8))
def test_convolution_matches_the_equations(seed, device):
    torch.manual_seed(seed)
    batch, channels, filters, width = torch.randint(1, 7, (4,)).tolist()
    stride, dilation = torch.randint(1, 4, (2,)).tolist()
    span, steps = dilation * (width - 1) + 1, {"stride": stride, "dilation": dilation}
    length, padding = span + int(torch.randint(9, ())), int(torch.randint(width + 1, ()))
    full = (batch, filters, width, (length + 2 * padding - span) // stride + 1)
    shape = [size if seed < 4 or torch.rand(()) < 0.6 else 1 for size in full]
    sizes = [(batch, channels, length), (filters, channels, width), shape, (filters,)]
    inputs = [(3 * torch.randn(size).double()).to(device).requires_grad_() for size in sizes]
    assert_same_values_and_gradients(
        transformable_conv1d(*inputs, padding, **steps),
        dense_conv(*inputs, padding, **steps),
        inputs,
    )
    with torch.no_grad():
        torch.testing.assert_close(
            transformable_conv1d(*inputs, padding, **steps), dense_conv(*inputs, padding, **steps)
        )


@pytest.mark.parametrize("padding", [0, 2, 4])
def test_zero_offsets_equal_conv1d_and_still_get_a_gradient(padding):
    x, weight, bias = torch.randn(2, 3, 9), torch.randn(4, 3, 5), torch.randn(4)
    offsets = torch.zeros(4, 5, 1, requires_grad=True)
    output = transformable_conv1d(x, weight, offsets, bias, padding)
    torch.testing.assert_close(output, conv1d(x, weight, bias, padding=padding))
    output.sum().backward()
    padded = pad(x, (padding, padding + 1))
    forward_difference = padded.diff().unfold(-1, 5, 1)
    expected = torch.einsum("bcti,fci->fi", forward_difference, weight)
    torch.testing.assert_close(offsets.grad[..., 0], expected)


@pytest.mark.parametrize("training", [False, True])
def test_a_tap_far_outside_reads_zero(training):
    offsets = torch.tensor([-1e30, 50.5, 1e30], requires_grad=training)[:, None]
    assert not transformable_conv1d(torch.randn(1, 2, 6), torch.randn(3, 2, 3), offsets).any()


@pytest.mark.parametrize("predictor", ["conv", "pointer"])
@pytest.mark.parametrize(
    ("width", "stride", "dilation"),
    [(1, 1, 1), (2, 2, 1), (3, 1, 3), (5, 3, 2), (6, 1, 1), (7, 1, 1)],
)
def test_the_module_reads_where_its_trace_says(shaken, predictor, width, stride, dilation):
    conv = shaken(
        TransformableConv1d(3, 4, width, stride, width - 1, dilation, predictor=predictor)
    )
    x = torch.randn(2, 3, 11).double()
    for training in (True, False):
        trace = conv.train(training).trace(x)
        reference = dense_conv(
            x, conv.weight, trace.offsets, conv.bias, width - 1, stride, dilation
        )
        torch.testing.assert_close(trace.output, reference)


def test_only_the_outer_taps_of_transformable_filters_depend_on_the_input(shaken):
    conv = shaken(TransformableConv1d(3, 4, 6, transformable=3))
    offsets = conv.trace(torch.randn(5, 3, 12).double()).offsets
    varies = offsets.std((0, 3)) > 1e-9
    assert varies.tolist() == [[True, False, False, False, True, True]] * 3 + [[False] * 6]
    assert not offsets[:, 3].any()


def dense_pointer(conv, x, number):
    """For one dynamic tap: the softmax over its steps, and its score at each. Both are
    (batch, filter, position, step)."""
    pointer, layout, tap = conv.predictor, conv.layout, conv.layout.dynamic[number]
    starts = layout.stride * torch.arange(layout.output_length(x.shape[-1])) - layout.padding
    steps = torch.arange(pointer.reach + 1) * (-1 if tap < layout.centre else 1)
    reached = 40 + starts[:, None] + tap * layout.dilation + steps
    keys = pad(4 * pointer.keys[number] @ x, (40, 40))[..., reached].clamp(-15, 15)
    scores = pad(conv.weight[: pointer.filters, :, tap] @ x, (40, 40))[..., reached]
    return (keys + pointer.prior[number, :, None]).softmax(-1), scores


POINTERS = pytest.mark.parametrize(
    ("width", "stride", "dilation"), [(2, 1, 1), (5, 2, 2), (6, 1, 3), (7, 1, 1), (10, 3, 1)]
)


def pointing(shaken, device, width, stride, dilation):
    settings = {"transformable": 2, "predictor": "pointer", "at_rest": False}
    conv = TransformableConv1d(3, 3, width, stride, width - 1, dilation, **settings)
    return shaken(conv).to(device), torch.randn(2, 3, 9).double().to(device).requires_grad_()


@POINTERS
def test_the_pointer_is_the_mean_step_under_a_softmax_and_keeps_the_taps_in_order(
    shaken, device, width, stride, dilation
):
    conv, x = pointing(shaken, device, width, stride, dilation)
    layout, distances = conv.layout, {}
    for tap in sorted(layout.dynamic, key=lambda tap: abs(tap - layout.centre)):
        softmax, _ = dense_pointer(conv, x, layout.dynamic.index(tap))
        distances[tap] = softmax @ torch.arange(4).to(x)
        if (inner := tap + (1 if tap < layout.centre else -1)) in distances:
            distances[tap] = distances[tap].maximum(distances[inner].detach())
    expected = [distances[tap] * (-1 if tap < layout.centre else 1) for tap in layout.dynamic]
    assert_same_values_and_gradients(
        conv.train().trace(x).offsets[:, :2, layout.dynamic],
        torch.stack(expected, 2),
        [x, *conv.predictor.parameters()],
    )


@POINTERS
def test_the_hint_adds_the_gradient_of_each_taps_mean_score_over_its_reach(
    shaken, device, width, stride, dilation
):
    conv, x = pointing(shaken, device, width, stride, dilation)
    taps = [dense_pointer(conv, x, number) for number in range(len(conv.layout.dynamic))]
    mean_scores = sum((softmax * scores.detach()).sum(-1) for softmax, scores in taps)
    hint = pad(mean_scores - mean_scores.detach(), (0, 0, 0, 1))
    expected = conv.eval()(x) + hint
    assert_same_values_and_gradients(conv.train()(x), expected, [x, *conv.parameters()])


def test_word_tables_share_the_offsets_that_their_sum_has(shaken, device):
    conv, _ = pointing(shaken, device, 7, 1, 1)
    tables = torch.randn(2, 3, 3, 9).double().to(device).requires_grad_()
    ours, summed = conv.train()(tables).sum(0), conv(tables.sum(0)) + conv.bias[:, None]
    assert_same_values_and_gradients(ours, summed, [tables, *conv.parameters()])


def test_a_wider_filter_takes_no_more_operations():
    class Counter(TorchDispatchMode):
        count = 0

        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            self.count += not operation.is_view
            return operation(*args, **kwargs or {})

    def operations(width):
        conv = TransformableConv1d(4, 3, width, predictor="pointer")
        with Counter() as counter:
            conv(torch.randn(2, 4, 20, requires_grad=True)).sum().backward()
        return counter.count

    assert operations(15) == operations(7)


def test_the_hint_tells_a_tap_of_a_word_that_it_is_not_beside():
    conv = TransformableConv1d(1, 1, 3, predictor="pointer", reach=8, at_rest=False)
    conv.weight.data = torch.tensor([[[0.0, 0.0, 1.0]]])
    x = torch.eye(12)[None, [10]]  # one word, eight steps from the right tap of output 0

    def pull(training):
        return torch.autograd.grad(conv.train(training)(x)[0, 0, 0], conv.predictor.keys)[0][1]

    assert pull(training=False) == 0
    assert pull(training=True) > 0


@pytest.mark.parametrize(("size", "length"), [(7, 20), (7, 3), (5, 15), (2, 5)])
def test_pooling_matches_the_equations(shaken, size, length, device):
    pool = shaken(TransformableMaxPool1d(3, size)).to(device)
    x = torch.randn(2, 3, length).double().to(device).requires_grad_()
    chunks = pad(x, (0, -length % size)).unflatten(-1, (-1, size))
    predicted = iter(pool.predictor(chunks.amax(-1).mT).tanh().split(3, -1))
    static = iter(pool.static_offsets.T)
    samples = []
    for sample in range(size):
        is_static = abs(sample - (size - 1) // 2) == 1
        normalised = next(static)[:, None] if is_static else next(predicted).mT
        regular = torch.arange(0, length, size, device=device) + sample
        location = regular + 0.1 * length * normalised  # Eq. 8
        samples.append((kernel(location, length) * x[:, :, None]).sum(-1))
    reference = torch.stack(samples).amax(0)  # Eq. 7
    assert_same_values_and_gradients(pool(x), reference, [x, *pool.parameters()])


def test_new_layers_equal_their_plain_forms():
    x, conv = torch.rand(2, 3, 17), TransformableConv1d(3, 4, 5, padding=2)
    torch.testing.assert_close(conv(x), conv1d(x, conv.weight, conv.bias, padding=2))
    torch.testing.assert_close(TransformableMaxPool1d(3, 7)(x), max_pool1d(x, 7, ceil_mode=True))


def test_wrong_shapes_are_named():
    with pytest.raises(ValueError, match="do not broadcast"):
        transformable_conv1d(torch.zeros(1, 2, 6), torch.zeros(3, 2, 3), torch.zeros(5))
    with pytest.raises(ValueError, match="shorter than width"):
        TransformableConv1d(2, 3, 5)(torch.zeros(1, 2, 3))


@pytest.mark.parametrize(
    ("package", "unwanted"), [("nn", "pandas streamlit pydantic"), ("charts", "torch streamlit")]
)
def test_a_package_imports_only_what_it_needs(package, unwanted):
    code = f"import sys, tfvis.{package}; print(*set({unwanted.split()}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_layers_have_the_same_gradients_in_training_and_out_of_it(shaken):
    layers = shaken(torch.nn.Sequential(TransformableConv1d(3, 4, 5), TransformableMaxPool1d(4, 5)))
    x = torch.randn(2, 3, 16).double().requires_grad_()
    assert_same_values_and_gradients(layers.train()(x), layers.eval()(x), [x, *layers.parameters()])


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("offset", [torch.nan, torch.inf])
def test_an_offset_that_is_no_number_shows_in_the_output(offset, training):
    x = torch.ones(1, 1, 4, requires_grad=training)
    assert transformable_conv1d(x, torch.ones(1, 1, 3), torch.tensor(offset)).isnan().all()


def test_the_normalised_step_moves_by_the_gradients_sign_and_hides_it_from_the_optimiser():
    layers = torch.nn.Sequential(TransformableConv1d(1, 4, 3), TransformableMaxPool1d(1, 3))
    conv, pool = (layer.static_offsets for layer in layers)
    conv.grad = torch.tensor([[1e-9], [-300.0], [0.0], [torch.inf]])
    pool.grad, pool.data = -torch.ones(1, 2), torch.tensor([[0.0, 0.5]])
    normalised_step(layers, 0.25, limit=0.625)
    torch.optim.AdamW(layers.parameters(), 1.0).step()
    assert conv.tolist() == [[-0.25], [0.25], [0.0], [0.0]]
    assert pool.tolist() == [[0.25, 0.625]]
