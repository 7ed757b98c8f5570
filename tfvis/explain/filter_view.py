"""Everything that Figure 5 shows of one filter on one text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.captures import in_order, spell, words_read
from tfvis.explain.effects import filter_effects
from tfvis.explain.reading import Reading
from tfvis.explain.taps import NO_WORD, first_position

_WINDOW = {"conv1": 28, "conv2": 8}  # positions drawn at once
_STRETCH = 1.4  # a text this much longer than the window is still drawn whole
_NO_EFFECT, _SLIGHT_EFFECT = 0.01, 0.3  # in log-odds
_OFFSET_SWITCHES = {
    "all": "all offsets on",
    "static": "dynamic offsets off",
    "dynamic": "static offsets off",
    "none": "all offsets off",
}


@dataclass(frozen=True)
class FilterView:
    """Positions count a layer's input from 0: tokens for conv1, pooled chunks for conv2."""

    model: str
    layer: str
    filter: int
    switches: str
    prediction: str
    position: int  # of the filter's centre tap
    at_peak: bool
    activation: float
    bias: float
    pattern: str
    units: pd.DataFrame  # in the window: position, words (as typed), known, read
    curve: pd.DataFrame  # in the window: position, activation
    taps: pd.DataFrame  # tap, kind, base, offset, location, score, raw_score, share, reads
    tokens: range  # those in the window

    @property
    def centred_on(self) -> str:
        words = self.units["words"][self.units["position"] == self.position]
        if self.layer != "conv1":
            return f"pooled position {self.position}"
        return f"“{words.iloc[0][0]}”" if len(words) else "the padding"

    @property
    def caption(self) -> str:
        return f"{self.model}, {self.layer}, filter {self.filter}, {self.switches}"


def describe_switches(reading: Reading) -> str:
    has_offsets = reading.model.network.config.has_offsets
    return _OFFSET_SWITCHES[reading.offsets] if has_offsets else "no offsets"


def filter_view(
    reading: Reading, layer: str = "conv1", index: int | None = None, position: int | None = None
) -> FilterView:
    """By default, the most active filter at its peak."""
    index = reading.most_active(layer) if index is None else index
    positions, activations = reading.activations(layer, index)
    peak = int(reading.taps(layer).position[0, index])
    position = peak if position is None else position
    if position not in positions:
        raise TfvisError(f"The positions are {positions[0]} to {positions[-1]}, not {position}.")
    taps = reading.taps(layer, None if position == peak else position)
    read = in_order(words_read(taps)[0, index])
    units = reading.units(layer)
    window = _window(position, positions, _WINDOW[layer])
    shown = range(max(0, window.start), min(len(units), window.stop))
    width = int((taps.kind[index] != "").sum())
    by_tap = ("base", "offset", "location", "score", "raw_score", "share")
    location = taps.location[0, index, :width]
    if layer == "conv1":
        reads = [_blend(reading.words, place) for place in location]
    else:
        reads = [
            "nothing"
            if word == NO_WORD
            else f"mostly “{reading.words[word]}”, via conv1 filter {via}"
            for word, via in zip(taps.word[0, index], taps.via[0, index], strict=True)
        ]
    in_window = (positions >= window.start) & (positions < window.stop)
    label = reading.predicted
    return FilterView(
        model=reading.model.name,
        layer=layer,
        filter=index,
        switches=describe_switches(reading),
        prediction=f"{reading.model.labels[label]} {reading.probabilities[label]:.0%}",
        position=position,
        at_peak=position == peak,
        activation=float(taps.activation[0, index]),
        bias=float(taps.bias[0, index]),
        pattern=spell(read, reading.words),
        units=pd.DataFrame(
            {
                "position": shown,
                "words": [[reading.words[token] for token in units[unit]] for unit in shown],
                "known": [[reading.known[token] for token in units[unit]] for unit in shown],
                "read": [[token in read for token in units[unit]] for unit in shown],
            }
        ),
        curve=pd.DataFrame(
            {"position": positions[in_window], "activation": activations[in_window]}
        ),
        taps=pd.DataFrame(
            {"tap": range(width), "kind": taps.kind[index, :width]}
            | {name: getattr(taps, name)[0, index, :width] for name in by_tap}
            | {"reads": reads}
        ),
        tokens=range(units[shown[0]].start, units[shown[-1]].stop),
    )


def explain(reading: Reading, view: FilterView) -> str:
    """One line of plain text."""
    name = f"Filter {view.filter}"
    if view.activation <= 0:
        where = "on this text" if view.at_peak else "here"
        return f"{name} is silent {where}: its taps' scores and its bias add up to zero or less."
    effects = filter_effects(reading, view.layer, [view.filter])[0]
    label = reading.model.labels[int(effects.argmax())]
    push = f"pushes {'slightly ' * bool(effects.max() < _SLIGHT_EFFECT)}towards {label}"
    if effects.max() < _NO_EFFECT:
        push = "barely affects the answer"
    found = f"read “{view.pattern}”" if view.pattern else "fired on no word in particular"
    if view.at_peak:
        return f"{name} {found}, and {push}."
    return f"{name} {found} here. Over the whole text, it {push}."


def view_of_same_text(reading: Reading, view: FilterView, layer: str) -> FilterView:
    """A view of `layer` whose window holds the place that `view` is centred on."""
    if layer == view.layer:
        return view
    own = reading.units(view.layer)
    token = min(own[min(max(0, view.position), len(own) - 1)].start, len(reading.tokens) - 1)
    position = next(i for i, unit in enumerate(reading.units(layer)) if token in unit)
    return filter_view(reading, layer, position=position)


def whole_text(reading: Reading, view: FilterView) -> pd.DataFrame:
    """position, activation and words, for the view's filter all along the text."""
    positions, activations = reading.activations(view.layer, view.filter)
    units = enumerate(reading.units(view.layer))
    words = {i: " ".join(reading.words[unit.start : unit.stop]) for i, unit in units}
    table = pd.DataFrame({"position": positions, "activation": activations})
    return table.assign(words=[words.get(position, "(padding)") for position in positions])


def layer_map(reading: Reading, layer: str, window: pd.Series) -> pd.DataFrame:
    """filter, position and activation, for all filters at the positions in `window`."""
    parts = []
    for bank in reading.result.convs[layer]:
        outputs = window.to_numpy() - first_position(bank.conv)
        outputs = outputs[(outputs >= 0) & (outputs < bank.activation.shape[-1])]
        values = bank.activation[0].numpy()[:, outputs]
        filters, columns = np.indices(values.shape).reshape(2, -1)
        table = {
            "filter": filters + bank.first_filter,
            "position": outputs[columns] + first_position(bank.conv),
            "activation": values.ravel(),
        }
        parts.append(pd.DataFrame(table))
    return pd.concat(parts, ignore_index=True)


def _window(centre: int, positions: np.ndarray, size: int) -> range:
    if len(positions) <= _STRETCH * size:
        return range(positions[0], positions[-1] + 1)
    start = max(positions[0], min(centre - size // 2, positions[-1] + 1 - size))
    return range(start, start + size)


def _blend(words: list[str], location: float) -> str:
    """Eq. 6's two weights, such as: 80% “not” + 20% “so”."""
    if not -1 < location < len(words):
        return "100% padding"
    left = int(np.floor(location))
    weights = {left: 1 - (location - left), left + 1: location - left}
    return " + ".join(
        f"{weight:.0%} " + (f"“{words[token]}”" if 0 <= token < len(words) else "padding")
        for token, weight in weights.items()
        if weight >= 0.005
    )
