"""One text passed through one model."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from tfvis.checkpoint.contents import Checkpoint
from tfvis.errors import TfvisError
from tfvis.explain.taps import Taps, first_position, read_taps
from tfvis.models.batches import pad_rows
from tfvis.models.layer import BankPass, ConvLayer, Intervention
from tfvis.models.networks import Pass
from tfvis.nn.sampling import Offsets


class Reading:
    def __init__(
        self,
        model: Checkpoint,
        text: str,
        offsets: Offsets = "all",
        nudge: Mapping[str, Tensor] | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise TfvisError(f"The text is {type(text).__name__}, not a string.")
        located = model.tokenizer.locate(text)
        if not located:
            raise TfvisError("The text is empty.")
        self.model, self.text, self.offsets = model, text, offsets
        self.tokens = [token.form for token in located]
        self.words = [text[token.start : token.end] for token in located]  # as typed
        self.known = [token in model.vocabulary for token in self.tokens]
        self.rows = model.vocabulary.encode(self.tokens)
        self._input = pad_rows([self.rows], torch.device("cpu"))
        self.change = Intervention(offsets, nudge=nudge or {})
        self.result = self.rerun(self.change)
        self._peaks: dict[str, Taps] = {}

    @torch.no_grad()
    def rerun(self, change: Intervention) -> Pass:
        result: Pass = self.model.network(*self._input, change)
        return result

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.result.logits)[0]

    @property
    def predicted(self) -> int:
        return int(self.probabilities.argmax())

    def layer(self, name: str) -> ConvLayer:
        layers = self.model.network.convs
        if name not in layers:
            raise TfvisError(f"{self.model.name} has no layer {name}, only {', '.join(layers)}.")
        return layers[name]

    def taps(self, layer: str, position: int | None = None) -> Taps:
        """At `position`, or else at each filter's strongest."""
        self.layer(layer)
        if position is not None:
            return read_taps(self.result, layer, self._input[1], position)
        if layer not in self._peaks:
            self._peaks[layer] = read_taps(self.result, layer, self._input[1])
        return self._peaks[layer]

    def most_active(self, layer: str) -> int:
        return int(self.taps(layer).activation[0].argmax())

    def bank(self, layer: str, index: int) -> BankPass:
        filters = self.layer(layer).filters
        if not 0 <= index < filters:
            raise TfvisError(f"{layer} has filters 0 to {filters - 1}, not {index}.")
        return [bank for bank in self.result.convs[layer] if bank.first_filter <= index][-1]

    def activations(self, layer: str, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the filter's centre tap, and its activation at each."""
        bank = self.bank(layer, index)
        values = bank.activation[0, index - bank.first_filter].double().numpy()
        return np.arange(len(values)) + first_position(bank.conv), values

    def units(self, layer: str) -> list[range]:
        """The tokens that each position of a layer's input stands for.

        A pooled position stands for the tokens on which its chunk's conv1 windows are centred.
        """
        count = len(self.tokens)
        if layer == "conv1":
            return [range(index, index + 1) for index in range(count)]
        chunks, size = self.result.pools["pool1"].samples.shape[2:]
        first = first_position(self.result.convs["conv1"][0].conv)
        starts = (first + chunk * size for chunk in range(chunks))
        return [range(max(0, start), min(count, start + size)) for start in starts]


def softmax(logits: Tensor) -> np.ndarray:
    return logits.double().softmax(-1).numpy()
