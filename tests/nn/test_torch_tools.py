"""Autocast, the compilers, other ways to differentiate, forks, and life without numba."""

import copy
import subprocess
import sys

import pytest
import torch
from torch import nn
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx

from tfvis.nn import (
    TransformableConv1d,
    TransformableMaxPool1d,
    loops,
    paths,
    transformable_conv1d,
)


@pytest.fixture
def network(shaken):
    layers = nn.Sequential(
        TransformableConv1d(3, 4, 7, padding=3, predictor="pointer"),
        TransformableMaxPool1d(4, 3),
        TransformableConv1d(4, 2, 3, stride=2, padding=2, dilation=2, transformable=1),
    )
    return shaken(layers).float()


def results(run, network, x):
    output = run(x)
    return output, *torch.autograd.grad(output.float().sum(), list(network.parameters()))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision(network, dtype, training, device):
    network, x = network.to(device), torch.randn(2, 3, 14).to(device)
    network.train(training)[0].predictor.keys.data *= 10  # past what float16 can exponentiate
    with torch.autocast(device, dtype):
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


def test_compiling_the_function_whole():
    given = torch.randn(2, 3, 14), torch.randn(2, 3, 3), torch.randn(2, 3, 12)
    compiled = torch.compile(transformable_conv1d, fullgraph=True, backend="eager")
    torch.testing.assert_close(compiled(*given), transformable_conv1d(*given))


FREE = ({0: torch.export.Dim.DYNAMIC, 2: torch.export.Dim.DYNAMIC},)


def test_export_takes_any_batch_and_length(network):
    x = torch.randn(3, 3, 21)
    exported = torch.export.export(network[:2], (torch.randn(2, 3, 14),), dynamic_shapes=FREE)
    torch.testing.assert_close(exported.module()(x), network[:2](x))


def test_onnx_takes_any_batch_and_length(network):
    x, example = torch.randn(3, 3, 21), (torch.randn(2, 3, 14),)
    onnx = torch.onnx.export(network[0], example, dynamic_shapes=FREE, verbose=False)
    torch.testing.assert_close(onnx(x)[0], network[0](x))


@pytest.mark.parametrize("training", [False, True])
def test_an_empty_batch(network, training):
    x = torch.randn(0, 3, 14, requires_grad=training)
    assert results(network.train(training), network, x)[0].shape == (0, 2, 3)
    assert transformable_conv1d(x, torch.randn(2, 3, 3), torch.zeros(())).shape == (0, 2, 12)


def test_gradients_for_each_example_through_torch_func(network):
    x = torch.randn(2, 3, 14).requires_grad_()
    network.train()
    by_example = torch.func.vmap(torch.func.grad(lambda one: network(one).sum()))(x)
    torch.testing.assert_close(by_example, torch.autograd.grad(network(x).sum(), x)[0])


def test_a_gradient_penalty_is_the_same_in_training_as_out_of_it(network, device):
    network = network.to(device)
    x = torch.randn(2, 3, 14).double().to(device).requires_grad_()

    def penalty_gradients(training):
        output = network.double().train(training)(x)
        (slope,) = torch.autograd.grad(output.square().sum(), x, create_graph=True)
        return torch.autograd.grad(slope.square().sum(), list(network.parameters()))

    torch.testing.assert_close(penalty_gradients(True), penalty_gradients(False))


@pytest.mark.parametrize("frozen", [(), ("keys",), ("prior", "roam")])
def test_a_pointer_trains_partly_frozen_and_with_hooks_on_saved_tensors(network, frozen, device):
    layer, x = network[0].to(device).train(), torch.randn(2, 3, 14).to(device)
    expected = dict(zip(layer.parameters(), results(layer, layer, x)[1:], strict=True))
    for name in frozen:
        layer.predictor.get_parameter(name).requires_grad_(False)
    with torch.autograd.graph.save_on_cpu():
        layer(x).sum().backward()
    for parameter in (each for each in expected if each.requires_grad):
        torch.testing.assert_close(parameter.grad, expected[parameter])


def test_second_derivatives_equal_finite_differences():
    sizes = [(1, 2, 5), (2, 2, 3), (1, 2, 3, 3)]
    inputs = [torch.randn(size).double().requires_grad_() for size in sizes]
    assert torch.autograd.gradgradcheck(transformable_conv1d, inputs, fast_mode=True)


@pytest.fixture(params=["layers", "function"])
def in_training(request, network):
    """Each way into the compiled loops, as a function of x."""
    if request.param == "layers":
        return network.train()
    weight, offsets = torch.randn(2, 3, 3), torch.randn(2, 3, 12).requires_grad_()
    return lambda x: transformable_conv1d(x, weight, offsets)


@pytest.mark.parametrize("settings", [{}, {"pre_dispatch": True}])
def test_make_fx_gives_a_graph_that_is_right_for_another_input(in_training, settings):
    x = torch.randn(2, 3, 14)
    graph = make_fx(in_training, **settings)(torch.randn_like(x))
    torch.testing.assert_close(graph(x), in_training(x))


def test_tools_that_follow_only_the_backward_pass(in_training):
    x = torch.randn(2, 3, 14).requires_grad_()
    output = in_training(x)

    def back(upstream):
        return torch.autograd.grad(output, x, upstream, retain_graph=True)[0]

    upstreams = torch.randn(2, *output.shape)
    expected = torch.stack([back(each) for each in upstreams])
    torch.testing.assert_close(make_fx(back)(upstreams[0])(upstreams[1]), expected[1])
    torch.testing.assert_close(torch.vmap(back)(upstreams), expected)


def test_forward_mode_and_a_vectorized_jacobian_equal_the_jacobian(in_training):
    x, tangent = torch.randn(2, 1, 3, 14)
    jacobian = torch.autograd.functional.jacobian
    expected = jacobian(in_training, x)
    torch.testing.assert_close(jacobian(in_training, x, vectorize=True), expected)
    with forward_ad.dual_level():
        found = forward_ad.unpack_dual(in_training(forward_ad.make_dual(x, tangent))).tangent
    torch.testing.assert_close(found, (expected * tangent).sum((-3, -2, -1)))


def test_a_hessian_through_torch_func_is_the_same_in_training_as_out_of_it(network):
    x, layer = torch.randn(1, 3, 5), network[0]
    hessian = torch.func.hessian(lambda x: layer(x).square().sum())
    expected = hessian(x)
    layer.train()
    torch.testing.assert_close(hessian(x), expected)


def test_fake_tensors_inside_their_mode_and_outside_it(in_training):
    x = torch.randn(2, 3, 14).requires_grad_()
    shape = in_training(x).shape
    with FakeTensorMode(allow_non_fake_inputs=True) as mode:
        fake = mode.from_tensor(x)
        output = in_training(fake)
        assert (output.shape, torch.autograd.grad(output.sum(), fake)[0].shape) == (shape, x.shape)
    assert in_training(fake).shape == shape


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning", "ignore::DeprecationWarning")
def test_jit_trace_works_and_jit_script_raises(network):
    x = torch.randn(2, 3, 14)
    traced = torch.jit.trace(network.train(), torch.randn_like(x), check_trace=False)
    torch.testing.assert_close(traced(x), network(x))
    with pytest.raises((RuntimeError, torch.jit.frontend.FrontendError)):
        torch.jit.script(network)


def test_symbolic_tracing_needs_the_layers_as_leaves(network):
    class Tracer(torch.fx.Tracer):
        def is_leaf_module(self, module, name):
            return isinstance(module, TransformableConv1d | TransformableMaxPool1d)

    with pytest.raises(torch.fx.proxy.TraceError):
        torch.fx.symbolic_trace(network)
    x, graph = torch.randn(2, 3, 14), torch.fx.GraphModule(network, Tracer().trace(network))
    torch.testing.assert_close(graph(x), network(x))


FORKING = """
import os, sys, torch
from tfvis.nn import TransformableConv1d

torch.set_num_threads(2)
TransformableConv1d(3, 4, 5, predictor="pointer")(torch.randn(2, 3, 9)).sum().backward()
if os.fork() == 0:
    os._exit(torch.get_num_threads())
print(os.waitstatus_to_exitcode(os.wait()[1]), "numba.np.ufunc.omppool" in sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_child_keeps_its_threads_and_numba_starts_no_openmp():
    printed = subprocess.check_output([sys.executable, "-c", FORKING], text=True)
    assert printed.split() == ["2", "False"]


def test_training_without_numba(network, monkeypatch):
    x = torch.randn(2, 3, 14)
    expected = results(network.train(), network, x)
    for name in ("numba", "tfvis.nn.loops"):
        monkeypatch.setitem(sys.modules, name, None)  # importing it now fails
    monkeypatch.setattr(paths, "_loops", paths._loops.__wrapped__)
    torch.testing.assert_close(results(network, network, x), expected)


def test_a_loop_compiles_where_no_cache_folder_is_writable(monkeypatch):
    from numba.core.caching import _CacheLocator

    def add(number, total):
        total[0] += number

    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    total = torch.zeros(1)
    loops._compiled(add)(3, total)
    assert total.tolist() == [3]
