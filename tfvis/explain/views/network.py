"""The few firings that carry an answer, and how much of it flows through each."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tfvis.explain.feeding import feeding_layer, feeding_of
from tfvis.explain.firings import Firing, firing_effects
from tfvis.explain.naming import ranked_words
from tfvis.explain.taps import NO_WORD, Taps, read_taps
from tfvis.explain.views.filter_view import places_of
from tfvis.explain.views.filters import lead_firing, reader_of
from tfvis.networks.record import Record
from tfvis.pictures import Flow, NetworkView, Node, Sample, Stage

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

MOST_FIRINGS = 6  # in a row
FIRING_SHARE = 0.1  # of the largest effect in its row, for a firing to be drawn
FLOW_SHARE = 0.15  # of the largest flow between two rows, for a flow to be drawn


class _Key(NamedTuple):
    layer: str
    filter: int
    position: int


def network_view(trace: Trace) -> NetworkView:
    account, paths = trace.account(), _Paths(trace)
    paths.follow(_carrying(trace))
    stages = paths.stages()
    return NetworkView(
        account=account,
        known=trace.known,
        stages=stages,
        flows=paths.flows(stages),
        notes=_notes(trace.record, stages),
    )


def effects_by_firing(record: Record) -> dict[str, np.ndarray]:
    """By layer, (outputs, filters): each firing's part of the margin, by every path."""
    effects = {layer: np.zeros(conv.activation.shape[1:]) for layer, conv in record.convs.items()}
    for taps, own in firing_effects(record):
        np.add.at(effects[taps.layer], (taps.output, taps.filter), own)
    return effects


def _carrying(trace: Trace) -> list[Firing]:
    """The one behind each reason that is shown, and then the largest."""
    firings = [firing for reason in trace.ledger for firing in reason.firings]
    firings.sort(key=lambda firing: -abs(firing.effect))
    large = [each for each in firings if abs(each.effect) >= FIRING_SHARE * abs(firings[0].effect)]
    leads = map(lead_firing, trace.shown_reasons)
    return list(dict.fromkeys([*leads, *large]))[:MOST_FIRINGS]


class _Paths:
    """Works back from the answer, a layer at a time."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.record = trace, trace.record
        self.effects = effects_by_firing(self.record)
        self.counted: dict[_Key, Firing] = {}
        self.between: dict[tuple[_Key, _Key], float] = {}
        self.reasons: dict[_Key, set[int]] = {}  # of every firing that is drawn
        self.chunks: dict[_Key, int] = {}  # through which a firing feeds the next layer most
        readers = (reader_of(trace, reason) for reason in trace.shown_reasons)
        self.readers = [_Key(*reader) for reader in readers if reader]

    def follow(self, firings: list[Firing]) -> None:
        for firing in firings:
            key, shown = _Key(*firing[1:4]), enumerate(self.trace.shown_reasons)
            self.counted[key] = firing
            self.reasons[key] = {number for number, reason in shown if firing in reason.firings}
        for layer in reversed(self.record.convs):
            fed = [key for key in self.reasons if key.layer == layer]
            if fed and feeding_layer(self.record, layer):
                self._add_feeders(fed)

    def _add_feeders(self, fed: list[_Key]) -> None:
        taps = self._taps(fed)
        feeding = feeding_of(self.record, taps)
        assert feeding is not None
        feeders, channels = feeding.feeders, self.record.convs[taps.layer].weight.shape[2]
        gradients = self.effects[taps.layer][taps.output, taps.filter] / taps.activation
        sent = np.stack([feeding.back(row) * feeders.activation for row in np.diag(gradients)], 1)
        # Several chunks' samples may take the same firing, which is still one feeder.
        parts: dict[_Key, np.ndarray] = defaultdict(lambda: np.zeros(len(fed)))
        for row in np.argsort(abs(sent).sum(1)).tolist():
            key = _Key(feeders.layer, int(feeders.filter[row]), int(feeders.position[row]))
            parts[key] += sent[row]
            self.chunks[key] = int(feeding.slot[row]) // channels
        sizes = {key: float(abs(own).max()) for key, own in parts.items() if own.any()}
        largest = max(sizes.values(), default=0.0)
        large = [key for key in sizes if sizes[key] >= FLOW_SHARE * largest]
        large.sort(key=lambda key: -abs(self._effect(key)))
        readers = [key for key in self.readers if key in sizes]
        for key in list(dict.fromkeys([*readers, *large]))[:MOST_FIRINGS]:
            reasons = self.reasons.setdefault(key, set())
            for target, part in zip(fed, parts[key].tolist(), strict=True):
                if abs(part) >= min(FLOW_SHARE * largest, sizes[key]):
                    self.between[key, target] = part
                    reasons |= self.reasons[target]

    def stages(self) -> list[Stage]:
        """Layers that read the words share a row."""
        convs, drawn = self.record.convs, {key.layer for key in self.reasons}
        layers = [layer for layer in convs if layer in drawn or self.record.pools or not drawn]
        rows = [[layer for layer in layers if convs[layer].reads_words]]
        rows += [[layer] for layer in layers if not convs[layer].reads_words]
        pools = {pool.source: name for name, pool in self.record.pools.items()}
        return [Stage(row, pools.get(row[0], "")) for row in rows if row]

    def flows(self, stages: list[Stage]) -> list[Flow]:
        """What a firing takes from, or gives to, those that are not drawn goes by “the rest”."""
        rows = {layer: row for row, stage in enumerate(stages, 1) for layer in stage.layers}
        nodes, words = self._nodes(stages, rows)
        rest = [Node("rest", row) for row in range(len(stages) + 1)]
        rest.append(Node("answer", len(rest)))
        flows = [
            Flow(nodes[source], nodes[target], effect, frozenset(self.reasons[target]))
            for (source, target), effect in self.between.items()
        ]
        for key, node in nodes.items():
            effect, reasons = self._effect(key), frozenset(self.reasons[key])
            if key in self.counted:
                flows.append(Flow(node, rest[-1], self.counted[key].effect, reasons))
            if feeding_layer(self.record, key.layer):
                taken = sum(flow.effect for flow in flows if flow.target == node)
                flows.append(Flow(rest[node.row - 1], node, effect - taken, reasons))
            else:
                flows += [Flow(word, node, effect * share, reasons) for word, share in words[key]]
            given = sum(flow.effect for flow in flows if flow.source == node)
            flows.append(Flow(node, rest[node.row + 1], effect - given))
        needed = self.trace.margin
        for source, target in zip(rest[-2::-1], rest[::-1], strict=False):
            taken = sum(flow.effect for flow in flows if flow.target == target)
            flows.append(Flow(source, target, needed - taken))
            needed = sum(flow.effect for flow in flows if flow.source == source)
        return [flow for flow in flows if abs(flow.effect) > 1e-5 or flow.source in rest]

    def _nodes(
        self, stages: list[Stage], rows: dict[str, int]
    ) -> tuple[dict[_Key, Node], dict[_Key, list[tuple[Node, float]]]]:
        """Each firing's node, and its words with their shares of its score."""
        nodes, words, typed = {}, {}, self.trace.typed
        for layer, row in rows.items():
            if not (keys := [key for key in self.reasons if key.layer == layer]):
                continue
            taps = self._taps(keys)
            places = places_of(self.record, layer, taps.filter, taps.output).tolist()
            ranked = ranked_words(self.record, taps)
            for number, (key, place) in enumerate(zip(keys, places, strict=True)):
                tokens, scores = ranked.tokens[number].tolist(), ranked.scores[number].tolist()
                # Of words that stand apart, the ledger names both only if the answer needs both.
                named = self.counted[key].tokens if key in self.counted else tokens
                own = {
                    t: s for t, s in zip(tokens, scores, strict=True) if t in named and t != NO_WORD
                }
                if self.record.convs[layer].spans is None:  # its positions are not tokens
                    place = next(iter(own), 0)
                words[key] = [
                    (Node("word", 0, token, pattern=typed.words[token]), share)
                    for token, share in _shares(own or {place: 1.0}).items()
                ]
                sample = self._sample(stages[row - 1].pool, key, int(taps.output[number]))
                activation, pattern = float(taps.activation[number]), typed.spell(list(own))
                nodes[key] = Node("firing", row, place, *key, pattern, activation, sample)
        return nodes, words

    def _sample(self, name: str, key: _Key, output: int) -> Sample | None:
        """In the last pooling it is the highest of the winning samples that touch the firing."""
        if not name:
            return None
        pool = self.record.pools[name]
        channel, size = key.filter // pool.folded, len(pool.kind)
        values, chunks = pool.samples[0, :, :, channel], np.arange(pool.samples.shape[1])
        winners = values.argmax(1)
        offsets = pool.offsets[0, chunks, winners, channel]
        touches = abs(chunks * size + winners + offsets - output) < 1
        chunk = self.chunks.get(key, int((values.max(1) * touches).argmax()))
        sample = int(winners[chunk])
        return Sample(chunk, size, sample, str(pool.kind[sample]), float(offsets[chunk]) + 0.0)

    def _taps(self, keys: list[_Key]) -> Taps:
        layer, filters = keys[0].layer, np.array([key.filter for key in keys])
        outputs = self.record.convs[layer].positions.searchsorted([key.position for key in keys])
        return read_taps(self.record, layer, np.zeros_like(filters), filters, outputs)

    def _effect(self, key: _Key) -> float:
        output = self.record.convs[key.layer].positions.searchsorted(key.position)
        return float(self.effects[key.layer][output, key.filter])


def _shares(scores: dict[int, float]) -> dict[int, float]:
    return {token: score / sum(scores.values()) for token, score in scores.items()}


def _notes(record: Record, stages: list[Stage]) -> list[str]:
    """A line for each row. The first of each kind also says how to read it."""
    notes, boxes = [], " A box is one filter firing, near the word that gives it most."
    bars = " Under each box, a bar is the chunk that took it, and a ring the sample that won."
    if any(pool.offsets.any() for pool in record.pools.values()):
        bars += " An arrow shows how far that sample moved."
    for stage in stages:
        convs = [record.convs[layer] for layer in stage.layers]
        reads = "the words" if convs[0].reads_words else "what the layers before them found"
        count = sum(conv.filters for conv in convs)
        notes.append(f"{', '.join(stage.layers)}: {count} filters slide along {reads}.{boxes}")
        if stage.pool:
            pool = record.pools[stage.pool]
            folds = f"adds the filters up in groups of {pool.folded}, and " * (pool.folded > 1)
            keeps = f"keeps the highest sample in each chunk of {len(pool.kind)} positions"
            notes.append(f"{stage.pool}: {folds}{keeps}.{bars}")
        boxes = bars = ""
    answer = (
        "The answer: a line is as wide as its effect, in log-odds. “The rest” holds the other "
        "firings and the biases, so each row adds up to the answer."
    )
    return [*notes, answer]
