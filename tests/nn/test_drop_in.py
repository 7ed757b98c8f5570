"""`TransformableConv1d` in place of `torch.nn.Conv1d`."""

import inspect

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from tfvis.nn import TransformableConv1d, TransformableMaxPool1d, transformable_conv1d
from tfvis.nn.sampling import sum_taps

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same' with even kernel")
predictors = st.sampled_from(["conv", "pointer"])


@st.composite
def arguments(draw, modes=("zeros", "reflect", "replicate", "circular")):
    """`Conv1d`'s, in its order, with a length that they fit."""
    groups, width, dilation = (draw(st.integers(1, most)) for most in (3, 7, 3))
    padding = draw(st.integers(0, 4) | st.sampled_from(["same", "valid", (2,)]))
    stride = 1 if padding == "same" else draw(st.integers(1, 3))
    channels, filters = (groups * draw(st.integers(1, 3)) for _ in range(2))
    size, bias = draw(st.sampled_from([width, (width,)])), draw(st.booleans())
    length = max(5, dilation * (width - 1) + 1) + draw(st.integers(0, 6))
    mode = draw(st.sampled_from(modes))
    sizes = channels, filters, size, stride, padding, dilation, groups
    return (*sizes, bias, mode, "cpu", torch.float64), length


def test_it_has_conv1ds_arguments_in_their_places():
    ours, theirs = (
        [
            (each.name, each.kind, each.default)
            for each in inspect.signature(kind).parameters.values()
        ]
        for kind in (TransformableConv1d, nn.Conv1d)
    )
    assert ours[: len(theirs)] == theirs


@given(arguments(), predictors, st.sampled_from([(), (1,), (3,)]), st.booleans(), st.data())
def test_at_rest_it_equals_conv1d(case, predictor, batch, training, data):
    settings, length = case
    plain, moving = nn.Conv1d(*settings), data.draw(st.none() | st.integers(0, settings[1]))
    conv = TransformableConv1d(*settings, predictor=predictor, transformable=moving)
    conv.train(training).load_state_dict(plain.state_dict(), strict=False)
    x = torch.randn(*batch, plain.in_channels, length).double().requires_grad_()
    ours, theirs = conv(x), plain(x)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        torch.autograd.grad(ours.square().sum(), [x, conv.weight]),
        torch.autograd.grad(theirs.square().sum(), [x, plain.weight]),
    )
    if plain.padding_mode == "zeros":
        steps = {"stride": plain.stride[0], "dilation": plain.dilation[0], "groups": plain.groups}
        padding = plain.padding if isinstance(plain.padding, str) else plain.padding[0]
        by_hand = transformable_conv1d(
            x, plain.weight, torch.zeros(1), plain.bias, padding, **steps
        )
        torch.testing.assert_close(by_hand, theirs)


@given(arguments(), predictors, st.sampled_from(["all", "static", "dynamic", "none"]), st.data())
def test_the_taps_scores_add_up_to_the_output(shaken, case, predictor, offsets, data):
    settings, length = case
    moving = data.draw(st.integers(0, settings[1]))
    conv = shaken(TransformableConv1d(*settings, predictor=predictor, transformable=moving))
    trace = conv.trace(torch.randn(2, conv.in_channels, length).double(), offsets=offsets)
    bias = 0 if conv.bias is None else conv.bias[:, None]
    moved = trace.offsets.permute(0, 3, 2, 1)
    scores = sum_taps(conv.projections(trace), moved, conv.read_layout, training=False)
    torch.testing.assert_close(scores.mT + bias, trace.output)
    assert not trace.offsets[:, moving:].any()


@given(arguments(modes=["zeros"]), predictors)
def test_a_text_in_a_padded_batch_equals_the_text_alone(shaken, case, predictor):
    settings, length = case
    conv = shaken(TransformableConv1d(*settings, predictor=predictor))
    x = torch.randn(2, conv.in_channels, length + 5).double()
    trace, alone = conv.trace(x, torch.tensor([length, length + 5])), conv(x[0, :, :length])
    assert trace.lengths.tolist() == [alone.shape[-1], trace.output.shape[-1]]
    torch.testing.assert_close(trace.output[0, :, : alone.shape[-1]], alone)


@pytest.mark.parametrize("predictor", ["conv", "pointer"])
@pytest.mark.parametrize("shape", [(0, 3, 4), (2, 3, 1)])
def test_it_takes_an_empty_batch_and_a_text_of_one_word(predictor, shape):
    conv = TransformableConv1d(3, 4, 7, padding=3, predictor=predictor)
    output = conv(torch.randn(shape))
    output.sum().backward()
    assert output.shape == (shape[0], 4, shape[2])


def test_pooling_takes_an_unbatched_input(shaken):
    pool, x = shaken(TransformableMaxPool1d(3, 4)), torch.randn(3, 9).double()
    torch.testing.assert_close(pool(x), pool(x[None])[0])


def test_a_pointer_saved_without_roam_keeps_its_outputs(shaken):
    saved = shaken(TransformableConv1d(3, 4, 5, predictor="pointer", at_rest=False))
    assert {*saved.predictor.state_dict()} == {"keys", "prior"}
    conv = TransformableConv1d(3, 4, 5, predictor="pointer").double()
    conv.load_state_dict(saved.state_dict())
    x = torch.randn(2, 3, 12).double()
    torch.testing.assert_close(conv(x), saved(x))


@pytest.mark.parametrize("predictor", ["conv", "pointer"])
def test_a_reset_puts_the_taps_back_at_rest(shaken, predictor):
    conv = shaken(TransformableConv1d(3, 4, 5, predictor=predictor))
    conv.reset_parameters()
    assert not conv.trace(torch.randn(2, 3, 9).double()).offsets.any()


def test_lengths_are_refused_where_padding_would_read_past_them():
    conv = TransformableConv1d(1, 1, 3, padding=1, padding_mode="reflect")
    with pytest.raises(ValueError, match="lengths need padding_mode 'zeros'"):
        conv(torch.ones(1, 1, 5), torch.tensor([3]))


def test_a_large_product_equals_conv1d():
    """From some size on, a CPU takes the product as a convolution."""
    conv, x = TransformableConv1d(64, 64, 7), torch.randn(2, 3, 64, 120).requires_grad_()
    ours, theirs = conv(x).flatten(0, 1), nn.Conv1d.forward(conv, x.flatten(0, 1))
    found = [(y, *torch.autograd.grad(y.square().mean(), [x, conv.weight])) for y in (ours, theirs)]
    torch.testing.assert_close(*found)
