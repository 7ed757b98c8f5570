"""Each firing's effect on the logits, in anyone's network.

A firing's effect is its value times the logits' gradient, along the paths that pass no later
filter. The effects then leave over only the biases that come after the last filters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map_only

from tfvis.errors import TfvisError
from tfvis.networks.foreign.calls import SteppingIn, find_text, look_up, undisturbed
from tfvis.networks.foreign.recorder import Cut, Recorder
from tfvis.networks.record import ConvRecord, Intervention, Record, contrast_of

BELOW_ZERO = " (below zero)"


class Classifier:
    """One text in a network whose outputs are logits. Its `rerun` is a `Rerun`."""

    def __init__(self, module: nn.Module, inputs: Sequence[Any], tokens: int, classes: int) -> None:
        self._module, self._tokens, self._classes = module, tokens, classes
        self._convs: dict[str, ConvRecord] = {}
        self._effects: dict[str, np.ndarray] = {}  # by layer: (outputs, filters, classes)
        with torch.inference_mode(False), torch.enable_grad():
            self._inputs = tree_map_only(Tensor, lambda each: each.detach().clone(), inputs)
            recorder = Recorder(module, inputs, tokens)
            logits = _exact_logits(recorder, classes, type(module).__name__)
            gradients = [_direct_gradients(recorder, logit) for logit in logits]
            credits = _credits(recorder)
        self._input_axes, self._logits = recorder.input_axes, _array(logits)
        for cut in recorder.cuts:
            if cut.filters:
                self._add_layer(cut.filters, recorder, cut, gradients, credits.get(cut.filters))

    def rerun(self, change: Intervention) -> Record:
        lengths = np.array([self._tokens])
        if change.deleted:
            raise TfvisError("tfvis cannot delete a word from the inputs of your own network.")
        if change.unknown:
            if not np.allclose(self._logits_without(()), self._logits, rtol=1e-2, atol=1e-2):
                raise TfvisError("The module has changed since this trace. Trace it again.")
            logits = [self._logits_without(edit.tokens) for edit in change.unknown]
            return Record(lengths, np.stack(logits))
        contrast, convs = contrast_of(self._logits[None], change), dict(self._convs)
        for name, effects in self._effects.items():
            activation = np.where(convs[name].activation > 0, convs[name].activation, np.inf)
            gradient = effects @ contrast[0] / activation
            convs[name] = replace(convs[name], gradient=gradient, say=effects.sum(0))
        return Record(lengths, self._logits[None], convs, contrast=contrast)

    def _add_layer(
        self,
        name: str,
        recorder: Recorder,
        cut: Cut,
        gradients: list[dict[Tensor, Tensor]],
        credit: sparse.csc_array | None,
    ) -> None:
        """Where no ReLU stops it, a value below zero counts as a firing of the opposite filter."""
        conv = recorder.convs[name]

        def laid_out(tensor: Tensor) -> np.ndarray:
            """(tables, 1, outputs, filters), as in a record."""
            return _array(tensor.reshape(len(conv.sums), 1, conv.filters, -1).mT)

        def by_class(leaf: Tensor) -> np.ndarray:
            found = (each.get(leaf, torch.zeros_like(leaf)) for each in gradients)
            return np.stack([laid_out(each) for each in found], -1)

        sums, scale, shift = laid_out(cut.leaf), np.ones(conv.filters), np.zeros(conv.filters)
        effects = by_class(cut.leaf) * sums[..., None]
        if norm := cut.norm:
            sums, scale, shift = laid_out(norm.output), _array(norm.scale), _array(norm.shift)
            effects += by_class(norm.probe) * shift[:, None]
        for sign, layer in ((1, name), (-1, name + BELOW_ZERO)):
            counted = (effects * (sign * sums > 0)[..., None]).sum((0, 1))
            if counted.any():
                self._effects[layer] = counted
            elif sign < 0:
                continue
            times = (sign * scale).astype(np.float32)
            self._convs[layer] = replace(
                conv,
                weight=conv.weight * times[:, None, None],
                bias=conv.bias * times + sign * shift,
                scores=conv.scores * times,
                sums=np.where(np.isfinite(conv.sums), sign * sums, -np.inf),
                activation=(sign * sums).clip(min=0).sum(0),
                credit=None if credit is None else partial(_credit_at, credit, times),
            )

    def _logits_without(self, tokens: Sequence[int]) -> np.ndarray:
        """With zeros for those tokens' word vectors."""

        def blanked(vectors: Tensor, axis: int, start: int = 0) -> Tensor:
            positions = torch.tensor(tokens, dtype=torch.long, device=vectors.device) + start
            return vectors.index_fill(axis, positions, 0)

        def embedding(*args: Any, **settings: Any) -> Tensor:
            vectors = look_up(*args, **settings)
            found = find_text(args[1], self._inputs, self._tokens)
            return vectors if found is None else blanked(vectors, *found)

        def as_input(value: Tensor) -> Tensor:
            return blanked(value, axes[0]) if (axes := next(input_axes)) else value.clone()

        input_axes = iter(self._input_axes)
        with undisturbed(self._module), torch.no_grad():
            inputs = tree_map_only(Tensor, as_input, self._inputs)
            with SteppingIn({nn.functional.embedding: embedding}):
                output = self._module(*inputs)
            return _array(_one_a_class(_find_logits(output, self._classes), self._classes))


def _exact_logits(recorder: Recorder, classes: int, network: str) -> Tensor:
    if not recorder.convs and recorder.largest_batch > 1:
        raise TfvisError(f"Trace one text at a time: the filters got {recorder.largest_batch}.")
    logits = _find_logits(recorder.output, classes)
    if objection := recorder.audit.objection(logits):
        raise TfvisError(f"Reasons for this {network} would not be exact: {objection}.")
    if not logits.isfinite().all():
        raise TfvisError(f"This {network}'s logits are not all finite: {logits.tolist()}.")
    return _one_a_class(logits, classes)


def _find_logits(output: Any, classes: int) -> Tensor:
    """The output that is called "logits", or else the only one of the right size."""
    named = output.get("logits") if isinstance(output, Mapping) else getattr(output, "logits", None)
    leaves = tree_leaves(output if named is None else named)
    tensors = [each for each in leaves if isinstance(each, Tensor) and each.is_floating_point()]
    fitting = [each for each in tensors if each.numel() == classes]
    if classes == 2 and not fitting:
        fitting = [each for each in tensors if each.numel() == 1]
    if len(fitting) != 1:
        shapes = " and ".join(str(tuple(each.shape)) for each in tensors) or "no tensor of floats"
        raise TfvisError(
            f"There are {classes} labels, but the module returned {shapes}. It must return just "
            'one tensor with a logit for each label, or name that one "logits".'
        )
    return fitting[0]


def _one_a_class(logits: Tensor, classes: int) -> Tensor:
    """A single logit is the second class's, against zero: their softmax is its sigmoid."""
    return nn.functional.pad(logits.flatten(), (classes - logits.numel(), 0))


def _direct_gradients(recorder: Recorder, logit: Tensor) -> dict[Tensor, Tensor]:
    """By leaf, along the paths that pass no later filter."""
    leaves = [cut.leaf for cut in recorder.cuts]
    leaves += [cut.norm.probe for cut in recorder.cuts if cut.norm]
    ways = [(cut.before, cut.leaf) for cut in recorder.cuts if not cut.filters]
    return _back([*ways, (logit, logit)], {logit: torch.ones_like(logit)}, leaves)


def _credits(recorder: Recorder) -> dict[str, sparse.csc_array]:
    """For each deeper layer, (tokens, filters · outputs): gradient × word vector.

    One pass for each token gives its part of every value, which is far fewer than one for each
    value. It is a backward pass through the backward pass, which is linear in its seeds.
    """
    deep = {
        cut.filters: cut.leaf
        for cut in recorder.cuts
        if cut.filters and not recorder.convs[cut.filters].reads_words
    }
    seeds = {leaf: torch.zeros_like(leaf, requires_grad=True) for leaf in deep.values()}
    ways = [(cut.before, cut.leaf) for cut in recorder.cuts]
    leaves = [cut.leaf for cut in recorder.cuts] + [words.leaf for words in recorder.words]
    found = _back(ways, seeds, leaves, True)
    parts = []
    for words in recorder.words:
        if words.leaf in found:
            scored = (found[words.leaf] * words.leaf.detach()).movedim(words.axes[0], 0)
            parts.append(scored.reshape(len(scored), -1).sum(1)[words.start :][: recorder.tokens])
    if not parts:
        return {}
    rows = []
    for part in torch.stack(parts).sum(0):
        by_layer = torch.autograd.grad(
            part, list(seeds.values()), retain_graph=True, materialize_grads=True
        )
        rows.append([sparse.csr_array(_array(each).reshape(1, -1)) for each in by_layer])
    return {
        name: sparse.vstack(own, "csc")
        for name, own in zip(deep, zip(*rows, strict=True), strict=True)
    }


def _credit_at(
    credit: sparse.csc_array, times: np.ndarray, output: np.ndarray, filter: np.ndarray
) -> np.ndarray:
    outputs = credit.shape[1] // len(times)
    return np.asarray(credit[:, filter * outputs + output].toarray().T * times[filter, None])


def _back(
    ways: list[tuple[Tensor, Tensor]],
    seeds: dict[Tensor, Tensor],
    leaves: list[Tensor],
    keep_graph: bool = False,
) -> dict[Tensor, Tensor]:
    """A backward pass that crosses only the given cuts, each a pair of `before` and `leaf`."""
    found = dict(seeds)
    for before, leaf in reversed(ways):
        if leaf in found and before.requires_grad:
            upstream = found[leaf].reshape_as(before)
            gradients = torch.autograd.grad(
                before, leaves, upstream, True, keep_graph, allow_unused=True
            )
            for earlier, gradient in zip(leaves, gradients, strict=True):
                if gradient is not None:
                    found[earlier] = found.get(earlier, 0) + gradient
    return found


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().to("cpu").double().numpy()
