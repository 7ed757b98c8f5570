"""Each firing's effect on the logits, in anyone's network.

A firing's effect is its value times the logits' gradient, along the paths that pass no later
filter. The effects then leave over only the biases that come after the last filters.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map_only

from tfvis.errors import TfvisError
from tfvis.networks.foreign.graph import Node, Norm
from tfvis.networks.foreign.recorder import Recorder
from tfvis.networks.record import ConvRecord, Intervention, Record, contrast_of

Credit: TypeAlias = sparse.csc_array  # (tokens, filters · outputs)
BELOW_ZERO = " (below zero)"


@dataclass(frozen=True)
class _Layer:
    conv: ConvRecord
    # Both (outputs, filters, classes): along the paths that pass no later filter, and along all.
    direct: np.ndarray
    whole: np.ndarray

    def record(self, contrast: np.ndarray) -> ConvRecord:
        whole = (self.whole @ contrast)[None] if self.conv.reads_words else None
        conv = replace(self.conv, whole_effects=whole)
        if not self.direct.any():
            return conv
        gradient = self.direct @ contrast / np.where(conv.activation > 0, conv.activation, np.inf)
        return replace(conv, gradient=gradient, votes=self.direct.sum(0))


class Classifier:
    """One text in a network whose outputs are logits. Its `rerun` is a `Rerun`."""

    @torch.inference_mode(False)
    @torch.enable_grad()
    def __init__(self, module: nn.Module, inputs: Sequence[Any], tokens: int, classes: int) -> None:
        inputs = tree_map_only(Tensor, lambda each: each.detach().clone(), inputs)
        recorder = Recorder(module, inputs, tokens)
        logits = _exact_logits(recorder, classes, type(module).__name__)
        self._lengths, self._logits = np.array([tokens]), _array(logits)[None]
        self._layers = _layers(recorder, logits, _credits(recorder))
        axes = [words.axes[0] for words, _ in recorder.words]
        self._run_hiding = partial(Recorder, module, inputs, tokens, text_axes=axes)

    def rerun(self, change: Intervention) -> list[Record]:
        if change.deleted:
            raise TfvisError("tfvis cannot delete a word from the inputs of your own network.")
        if not change.unknown:
            return [self._record(self._logits, self._layers, contrast_of(self._logits, change), 0)]
        if not np.allclose(self._hiding(())[0], self._logits, rtol=1e-2, atol=1e-2):
            raise TfvisError("The module has changed since this trace. Trace it again.")
        return [
            self._record(*self._hiding(edit.tokens), np.array([edit.contrast]), number)
            for number, edit in enumerate(change.unknown)
        ]

    @torch.inference_mode(False)
    @torch.enable_grad()
    def _hiding(self, tokens: Sequence[int]) -> tuple[np.ndarray, dict[str, _Layer]]:
        recorder, classes = self._run_hiding(tokens), self._logits.size
        logits = _one_a_class(_find_logits(recorder.output, classes), classes)
        return _array(logits)[None], _layers(recorder, logits, {}, self._layers)

    def _record(
        self, logits: np.ndarray, layers: dict[str, _Layer], contrast: np.ndarray, row: int
    ) -> Record:
        convs = {name: layer.record(contrast[0]) for name, layer in layers.items()}
        return Record(self._lengths, logits, convs, contrast=contrast, rows=[row])


def _layers(
    recorder: Recorder,
    logits: Tensor,
    credits: dict[str, Credit],
    like: Container[str] | None = None,
) -> dict[str, _Layer]:
    """Where no ReLU stops it, a value below zero counts as a firing of the opposite filter.

    A pass that hides words has layers of such filters where the pass that it is `like` has them.
    """
    layers, filters = {}, [node for node in recorder.graph.nodes if node.is_filters]
    for name, (conv, node) in recorder.convs.items():
        if not node.is_filters:
            continue
        sums = _laid_out(node.norm.output if node.norm else node.value, conv)
        direct, whole = (
            np.stack([_effects(recorder, conv, node, logit, stops) for logit in logits], -1)
            for stops in (filters, [])
        )
        is_below = (sums <= 0)[..., None]
        is_split = (direct * is_below).any() if like is None else name + BELOW_ZERO in like
        for sign, own in ((1, ~is_below), (-1, is_below)) if is_split else ((1, True),):
            signed = _signed(conv, node.norm, sign * sums, sign, credits.get(name))
            parts = ((effects * own).sum((0, 1)) for effects in (direct, whole))
            layers[name if sign > 0 else name + BELOW_ZERO] = _Layer(signed, *parts)
    return layers


def _laid_out(tensor: Tensor, conv: ConvRecord) -> np.ndarray:
    """(tables, 1, outputs, filters), as in a record."""
    return _array(tensor.reshape(len(conv.sums), 1, conv.filters, -1).mT)


def _effects(
    recorder: Recorder, conv: ConvRecord, node: Node, logit: Tensor, stops: list[Node]
) -> np.ndarray:
    """Gradient × value, where a batch norm's shift is part of the value."""
    to = [node.value, node.norm.output] if node.norm else [node.value]
    own, *normed = (_laid_out(each, conv) for each in recorder.graph.gradients(logit, to, stops))
    effects = own * _laid_out(node.value, conv)
    return effects + normed[0] * _array(node.norm.shift) if node.norm else effects


def _signed(
    conv: ConvRecord, norm: Norm | None, sums: np.ndarray, sign: int, credit: Credit | None
) -> ConvRecord:
    """The filters with their batch norm folded in, or the opposites of those."""
    scale, shift = map(_array, norm[:2]) if norm else (np.ones(conv.filters), 0)
    times = (sign * np.asarray(scale)).astype(np.float32)
    return replace(
        conv,
        weight=conv.weight * times[:, None, None],
        bias=conv.bias * times + sign * shift,
        scores=conv.scores * times,
        sums=np.where(np.isfinite(conv.sums), sums, -np.inf),
        activation=sums.clip(min=0).sum(0),
        credit=None if credit is None else partial(_credit_at, credit, times),
    )


def _exact_logits(recorder: Recorder, classes: int, network: str) -> Tensor:
    logits = _find_logits(recorder.output, classes)
    if objection := recorder.audit.objection(logits) or _objection_to_paths(recorder, logits):
        raise TfvisError(f"Reasons for this {network} would not be exact: {objection}.")
    if not logits.isfinite().all():
        raise TfvisError(f"This {network}'s logits are not all finite: {logits.tolist()}.")
    return _one_a_class(logits, classes)


def _objection_to_paths(recorder: Recorder, logits: Tensor) -> str | None:
    if not recorder.words:
        return "no word vectors were among its inputs, or were looked up from the ids among them"
    for tensor, where, objection in recorder.audit.constants:
        for logit in logits.flatten() if tensor.requires_grad else ():
            if (recorder.graph.gradients(logit, [tensor], [])[0] * where).any():
                return objection
    return None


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


def _credits(recorder: Recorder) -> dict[str, Credit]:
    """For each deeper layer: gradient × word vector.

    One pass for each token gives its part of every value, which is far fewer than one for each
    value. It is a backward pass through the backward pass, which is linear in its seeds.
    """
    layers = ((name, *layer) for name, layer in recorder.convs.items())
    deep = {
        name: node.value for name, conv, node in layers if node.is_filters and not conv.reads_words
    }
    if not deep:
        return {}
    seeds = [torch.zeros_like(value, requires_grad=True) for value in deep.values()]
    seeded = torch.stack([(a * b).sum() for a, b in zip(deep.values(), seeds, strict=True)]).sum()
    by_token = seeded.new_zeros(recorder.tokens)
    for words, start in recorder.words:
        (gradient,) = recorder.graph.gradients(seeded, [words.value], [], keep_graph=True)
        scored = (gradient * words.value.detach()).movedim(words.axes[0], 0)
        by_token = by_token + scored.reshape(len(scored), -1).sum(1)[start:][: recorder.tokens]
    by_layer = (recorder.graph.gradients(part, seeds, []) for part in by_token)
    rows = [[sparse.csr_array(_array(each).reshape(1, -1)) for each in own] for own in by_layer]
    columns = zip(*rows, strict=True)
    return {name: sparse.vstack(own, "csc") for name, own in zip(deep, columns, strict=True)}


def _credit_at(
    credit: Credit, times: np.ndarray, output: np.ndarray, filter: np.ndarray
) -> np.ndarray:
    outputs = credit.shape[1] // len(times)
    return np.asarray(credit[:, filter * outputs + output].toarray().T * times[filter, None])


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().to("cpu").double().numpy()
