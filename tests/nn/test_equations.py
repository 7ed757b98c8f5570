"""The layers against Eq. 4-8, written out densely."""

import subprocess
import sys

import pytest
import torch
from torch.nn.functional import conv1d, max_pool1d, pad

from tfvis.nn import (
    TransformableConv1d,
    TransformableMaxPool1d,
    normalised_step,
    transformable_conv1d,
)
from tfvis.nn.geometry import TapLayout
from tfvis.nn.products import project
from tfvis.nn.sampling import interpolate_taps, sum_taps

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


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


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("seed", range(12))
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


def test_a_large_batch_matches_the_equations():
    sizes = [(23, 3, 90), (70, 3, 5), (23, 70, 5, 90), (70,)]
    inputs = [torch.randn(size).double().requires_grad_() for size in sizes]
    assert_same_values_and_gradients(
        transformable_conv1d(*inputs, 2), dense_conv(*inputs, 2), inputs
    )


def test_large_products_in_float32_equal_those_in_float64():
    """They take another route, and a batch this long is split."""
    sizes = [(9, 96, 200), (30, 96, 5), (9, 30, 5, 200), (30,)]
    inputs = [torch.randn(size).requires_grad_() for size in sizes]
    upstream = torch.randn(9, 30, 200)

    def results(dtype):
        given = [each.to(dtype) for each in inputs]
        outputs = [transformable_conv1d(*given, 2), project(*given[:2]).sum(-2).mT]
        return [(out.float(), *torch.autograd.grad(out, inputs[:2], upstream)) for out in outputs]

    torch.testing.assert_close(results(torch.float32), results(torch.float64), atol=2e-3, rtol=1e-4)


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


def test_a_tap_far_outside_reads_zero():
    offsets = torch.tensor([-1e30, 50.5, 1e30])[:, None]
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
    reached = 20 + starts[:, None] + tap * layout.dilation + steps
    keys = pad(4 * pointer.keys[number] @ x, (20, 20))[..., reached].clamp(-15, 15)
    scores = pad(conv.weight[..., tap] @ x, (20, 20))[..., reached]
    return (keys + pointer.prior[number, :, None]).softmax(-1), scores


@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 2)])
def test_the_pointer_is_the_mean_step_under_a_softmax(shaken, stride, dilation):
    settings = {"predictor": "pointer", "at_rest": False}
    conv = shaken(TransformableConv1d(3, 2, 5, stride, 4, dilation, **settings)).train()
    x = torch.randn(2, 3, 9).double().requires_grad_()
    left, right = (dense_pointer(conv, x, n)[0] @ torch.arange(4.0).double() for n in (0, 1))
    assert_same_values_and_gradients(
        conv.trace(x).offsets[:, :, [0, 4]],
        torch.stack([-left, right], 2),
        [x, *conv.predictor.parameters()],
    )


def test_the_hint_adds_the_gradient_of_each_taps_mean_score_over_its_reach(shaken):
    conv = shaken(TransformableConv1d(3, 2, 5, padding=4, predictor="pointer", at_rest=False))
    x = torch.randn(2, 3, 9).double().requires_grad_()
    inputs, upstream = [x, *conv.parameters()], torch.randn(2, 2, 13).double()
    taps = [dense_pointer(conv, x, number) for number in (0, 1)]
    mean_scores = sum((softmax * scores.detach()).sum(-1) for softmax, scores in taps)
    expected = torch.autograd.grad(conv.eval()(x) + mean_scores, inputs, upstream)
    torch.testing.assert_close(torch.autograd.grad(conv.train()(x), inputs, upstream), expected)


def test_the_hint_tells_a_tap_of_a_word_that_it_is_not_beside():
    conv = TransformableConv1d(1, 1, 3, predictor="pointer", reach=8, at_rest=False)
    conv.weight.data = torch.tensor([[[0.0, 0.0, 1.0]]])
    x = torch.eye(12)[None, [10]]  # one word, eight steps from the right tap of output 0

    def pull(training):
        return torch.autograd.grad(conv.train(training)(x)[0, 0, 0], conv.predictor.keys)[0][1]

    assert pull(training=False) == 0
    assert pull(training=True) > 0


def test_the_pointers_training_hint_changes_no_value(shaken):
    conv = shaken(TransformableConv1d(3, 4, 7, predictor="pointer"))
    x = torch.randn(2, 3, 12).double()
    torch.testing.assert_close(conv.eval()(x), conv.train()(x))


@pytest.mark.parametrize("device", DEVICES)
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


def test_a_batch_of_long_texts_equals_each_alone():
    x, weight = torch.randn(5, 2, 4000), torch.randn(16, 2, 3)
    offsets = 3 * torch.randn(5, 16, 3, 3998)
    alone = [transformable_conv1d(x[[i]], weight, offsets[[i]]) for i in range(5)]
    torch.testing.assert_close(transformable_conv1d(x, weight, offsets), torch.cat(alone))


@pytest.mark.parametrize("seed", range(8))
def test_the_compiled_loop_equals_the_torch_path_that_other_devices_take(seed):
    torch.manual_seed(seed)
    batch, length, positions, taps, filters, padding = torch.randint(1, 8, (6,)).tolist()
    values = torch.randn(*[2] * (seed % 2), batch, length, taps, filters, requires_grad=True)
    offsets = (12 * torch.randn(batch, positions, taps, filters)).round() / 4  # some are whole
    offsets.view(-1)[0] = 1e30
    ours, reference = (
        read.relu()
        for read in (
            sum_taps(values, offsets.requires_grad_(), TapLayout(taps, padding), training=True),
            interpolate_taps(values, offsets, TapLayout(taps, padding)).sum(-2),
        )
    )
    assert_same_values_and_gradients(ours, reference, [values, offsets])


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
