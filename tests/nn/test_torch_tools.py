"""Autocast, the compilers, second derivatives, and a machine where numba cannot help."""

import copy
import sys

import pytest
import torch
from torch import nn

from tfvis.nn import TransformableConv1d, TransformableMaxPool1d, sampling, transformable_conv1d


@pytest.fixture
def network(shaken):
    layers = nn.Sequential(
        TransformableConv1d(3, 4, 3, padding=1, predictor="pointer"),
        TransformableMaxPool1d(4, 3),
        TransformableConv1d(4, 2, 3, stride=2, padding=2, dilation=2, transformable=1),
    )
    return shaken(layers).float()


def results(run, network, x):
    output = run(x)
    return output, *torch.autograd.grad(output.float().sum(), list(network.parameters()))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision(network, dtype, training):
    x = torch.randn(2, 3, 14)
    network.train(training)[0].predictor.keys.data *= 10  # past what float16 can exponentiate
    with torch.autocast("cpu", dtype):
        mixed = results(network, network, x)
    halved = copy.deepcopy(network).to(dtype)
    for output, *gradients in (mixed, results(halved, halved, x.to(dtype))):
        assert output.dtype == dtype
        torch.testing.assert_close(output.float(), network(x), atol=0.1, rtol=0.05)
        assert all(gradient.isfinite().all() for gradient in gradients)


def test_compiling_the_whole_graph_in_training(network):
    x = torch.randn(2, 3, 14)
    compiled = torch.compile(network.train(), fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(results(compiled, network, x), results(network, network, x))


def test_export_takes_any_length(network):
    free, x = {2: torch.export.Dim.DYNAMIC}, torch.randn(2, 3, 21)
    exported = torch.export.export(network[:2], (torch.randn(2, 3, 14),), dynamic_shapes=(free,))
    torch.testing.assert_close(exported.module()(x), network[:2](x))


def test_onnx(network):
    x = torch.randn(2, 3, 14)
    onnx = torch.onnx.export(network[0], (torch.randn_like(x),), verbose=False, optimize=False)
    torch.testing.assert_close(onnx(x)[0], network[0](x))


def test_gradients_for_each_example_through_torch_func(network):
    x = torch.randn(2, 3, 14).requires_grad_()
    network.train()
    by_example = torch.func.vmap(torch.func.grad(lambda one: network(one).sum()))(x)
    torch.testing.assert_close(by_example, torch.autograd.grad(network(x).sum(), x)[0])


def test_a_gradient_penalty_is_the_same_in_training_as_out_of_it(network):
    x = torch.randn(2, 3, 14).double().requires_grad_()

    def penalty_gradients(training):
        output = network.double().train(training)(x)
        (slope,) = torch.autograd.grad(output.square().sum(), x, create_graph=True)
        return torch.autograd.grad(slope.square().sum(), list(network.parameters()))

    torch.testing.assert_close(penalty_gradients(True), penalty_gradients(False))


def test_second_derivatives_equal_finite_differences():
    sizes = [(1, 2, 5), (2, 2, 3), (1, 2, 3, 3)]
    inputs = [torch.randn(size).double().requires_grad_() for size in sizes]
    assert torch.autograd.gradgradcheck(transformable_conv1d, inputs, fast_mode=True)


def test_training_without_numba(network, monkeypatch):
    x = torch.randn(2, 3, 14)
    expected = results(network.train(), network, x)
    for name in ("numba", "tfvis.nn.fused"):
        monkeypatch.setitem(sys.modules, name, None)  # importing it now fails
    monkeypatch.setattr(sampling, "_has_numba", sampling._has_numba.__wrapped__)
    torch.testing.assert_close(results(network, network, x), expected)


def test_a_loop_compiles_where_no_cache_folder_is_writable(monkeypatch):
    from numba.core.caching import _CacheLocator

    from tfvis.nn import loops

    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    assert loops._compiled(loops.sum_rows.py_func).stats.cache_path is None
