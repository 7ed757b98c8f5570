"""One text passed through one network."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tfvis.errors import TfvisError
from tfvis.explain.ledger import Reason, filter_effects, find_reasons
from tfvis.explain.taps import Taps, peak_taps
from tfvis.explain.typed import TypedText, nameable_tokens
from tfvis.networks.record import ConvRecord, Intervention, Record, Rerun, contest


@dataclass(frozen=True, eq=False)
class Reading:
    name: str  # the model's
    labels: Sequence[str]  # none if the network is not a classifier of ours
    typed: TypedText
    known: Sequence[bool]  # whether each token is in the vocabulary
    rerun: Rerun
    change: Intervention
    _peaks: dict[str, Taps] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def record(self) -> Record:
        return self.rerun(self.change)

    def changed(self, **changes: Any) -> "Reading":
        """The same text, with these fields of its `Intervention` replaced."""
        change = replace(self.change, **changes)
        is_same = "nudge" not in changes and change == self.change
        return self if is_same else replace(self, change=change)

    @cached_property
    def nameable(self) -> np.ndarray:
        return nameable_tokens([self.typed.tokens])

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.record.logits)[0]

    @property
    def predicted(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def answer(self) -> str:
        """Such as "negative 97.0%"."""
        if not self.labels:
            return ""
        return f"{self.labels[self.predicted]} {self.probabilities.max():.1%}"

    @property
    def sides(self) -> tuple[int, int]:
        """The label that effects count towards, and the rival that they count against."""
        labels, rivals = contest(self.record.logits, self.change.label)
        return int(labels[0]), int(rivals[0])

    @property
    def margin(self) -> float:
        label, rival = self.sides
        return float(self.record.logits[0, label] - self.record.logits[0, rival])

    def favoured(self, effect: float) -> str:
        """The class that an effect of this sign speaks for."""
        label, rival = self.sides
        return self.labels[label if effect >= 0 else rival]

    @cached_property
    def reasons(self) -> list[Reason]:
        return find_reasons(self.record, [self.typed])[0]

    @cached_property
    def filter_effects(self) -> dict[str, np.ndarray]:
        return {layer: effects[0] for layer, effects in filter_effects(self.record).items()}

    @property
    def first_layer(self) -> str:
        return self.record.first_layer

    def layer(self, name: str) -> ConvRecord:
        layers = self.record.convs
        if name not in layers:
            raise TfvisError(f"{self.name} has no layer {name}, only {', '.join(layers)}.")
        return layers[name]

    def peaks(self, layer: str) -> Taps:
        """Every filter in turn, at its strongest position."""
        self.layer(layer)
        if layer not in self._peaks:
            self._peaks[layer] = peak_taps(self.record, layer)
        return self._peaks[layer]

    def most_active(self, layer: str) -> int:
        return int(self.peaks(layer).activation.argmax())

    def activations(self, layer: str, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the filter's centre tap, and its activation at each."""
        conv = self.layer(layer)
        if not 0 <= index < conv.filters:
            raise TfvisError(f"{layer} has filters 0 to {conv.filters - 1}, not {index}.")
        stands = np.isfinite(conv.sums[0, 0, :, index])
        return conv.positions[stands], conv.activation[0, stands, index].astype(float)

    def units(self, layer: str) -> list[range]:
        """The tokens that each position of a layer's input stands for; none if that is unknown."""
        conv = self.layer(layer)
        if conv.spans is None:
            return [range(0)] * conv.scores.shape[2]
        return [range(*span) for span in conv.spans.tolist()]


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
