"""Each firing's effect on the logits, in anyone's network.

A firing's effect is its value times the logits' gradient, along the paths that pass no later
filter. The effects then leave over only the biases that come after the last filters.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map_only

from tfvis.errors import TfvisError
from tfvis.networks.foreign.recorder import Cut, Recorder
from tfvis.networks.record import ConvRecord, Intervention, Record, contrast_of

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
        return replace(conv, gradient=gradient, say=self.direct.sum(0))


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
    credits: dict[str, sparse.csc_array],
    like: Container[str] | None = None,
) -> dict[str, _Layer]:
    """Where no ReLU stops it, a value below zero counts as a firing of the opposite filter.

    A pass that hides words has layers of such filters where the pass that it is `like` has them.
    """
    leaves = [cut.leaf for cut in recorder.cuts]
    leaves += [cut.norm.probe for cut in recorder.cuts if cut.norm]
    unfiltered = [cut for cut in recorder.cuts if not cut.filters]
    gradients = [
        [_back(cuts, {logit: torch.ones_like(logit)}, leaves) for logit in logits]
        for cuts in (unfiltered, recorder.cuts)
    ]
    layers = {}
    for cut in recorder.cuts:
        if not (name := cut.filters):
            continue
        conv = recorder.convs[name]
        sums = _laid_out(cut.norm.output if cut.norm else cut.leaf, conv)
        direct, whole = (
            np.stack([_effects(cut, conv, each) for each in by_class], -1) for by_class in gradients
        )
        is_below = (sums <= 0)[..., None]
        is_split = (direct * is_below).any() if like is None else name + BELOW_ZERO in like
        for sign, own in ((1, ~is_below), (-1, is_below)) if is_split else ((1, True),):
            signed = _signed(conv, cut, sign * sums, sign, credits.get(name))
            parts = ((effects * own).sum((0, 1)) for effects in (direct, whole))
            layers[name if sign > 0 else name + BELOW_ZERO] = _Layer(signed, *parts)
    return layers


def _laid_out(tensor: Tensor, conv: ConvRecord) -> np.ndarray:
    """(tables, 1, outputs, filters), as in a record."""
    return _array(tensor.reshape(len(conv.sums), 1, conv.filters, -1).mT)


def _effects(cut: Cut, conv: ConvRecord, gradients: dict[Tensor, Tensor]) -> np.ndarray:
    """Gradient × value, where a batch norm's shift is part of the value."""

    def gradient(leaf: Tensor) -> np.ndarray:
        return _laid_out(gradients.get(leaf, torch.zeros_like(leaf)), conv)

    effects = gradient(cut.leaf) * _laid_out(cut.leaf, conv)
    return effects + gradient(cut.norm.probe) * _array(cut.norm.shift) if cut.norm else effects


def _signed(
    conv: ConvRecord, cut: Cut, sums: np.ndarray, sign: int, credit: sparse.csc_array | None
) -> ConvRecord:
    """The filters with their batch norm folded in, or the opposites of those."""
    scale = _array(cut.norm.scale) if cut.norm else np.ones(conv.filters)
    times, shift = (sign * scale).astype(np.float32), _array(cut.norm.shift) if cut.norm else 0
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
    if not recorder.convs and recorder.largest_batch > 1:
        raise TfvisError(f"Trace one text at a time: the filters got {recorder.largest_batch}.")
    logits = _find_logits(recorder.output, classes)
    if objection := recorder.audit.objection(logits) or _objection_to_paths(recorder, logits):
        raise TfvisError(f"Reasons for this {network} would not be exact: {objection}.")
    if not logits.isfinite().all():
        raise TfvisError(f"This {network}'s logits are not all finite: {logits.tolist()}.")
    return _one_a_class(logits, classes)


def _objection_to_paths(recorder: Recorder, logits: Tensor) -> str | None:
    if not recorder.words:
        return "no word vectors were among its inputs, or were looked up from the ids among them"
    constants = [each for each in recorder.audit.constants if each.tensor.requires_grad]
    leaves = [cut.leaf for cut in recorder.cuts] + [each.tensor for each in constants]
    for logit in logits.flatten() if constants else ():
        found = _back(recorder.cuts, {logit: torch.ones_like(logit)}, list(dict.fromkeys(leaves)))
        for tensor, where, objection in constants:
            if tensor in found and (found[tensor] * where).any():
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
    leaves = [cut.leaf for cut in recorder.cuts] + [words.leaf for words, _ in recorder.words]
    found, parts = _back(recorder.cuts, seeds, leaves, keep_graph=True), []
    for words, start in recorder.words:
        if words.leaf in found:
            scored = (found[words.leaf] * words.leaf.detach()).movedim(words.axes[0], 0)
            parts.append(scored.reshape(len(scored), -1).sum(1)[start:][: recorder.tokens])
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
    cuts: list[Cut], seeds: dict[Tensor, Tensor], leaves: list[Tensor], keep_graph: bool = False
) -> dict[Tensor, Tensor]:
    """A backward pass, from a logit or from some cuts' leaves, that crosses only these cuts."""
    found = dict(seeds)
    ways = [(cut.before, cut.leaf) for cut in cuts] + [(s, s) for s in seeds if not s.is_leaf]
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
