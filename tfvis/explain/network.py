"""The few firings that carry an answer, and how much of it flows through each."""

from typing import TYPE_CHECKING

import numpy as np

from tfvis.explain.feeding import Feeding, feeding_of
from tfvis.explain.filter_view import places_of
from tfvis.explain.filters import lead_firing, reader_of
from tfvis.explain.firings import Firing, effects_by_firing
from tfvis.explain.naming import ranked_words
from tfvis.explain.taps import NO_WORD, Taps, taps_at
from tfvis.networks.record import PoolRecord, Record
from tfvis.pictures import Flow, NetworkView, Node, Sample, Stage

if TYPE_CHECKING:
    from tfvis.explain.trace import Trace

MOST_FIRINGS = 6  # in a row
FIRING_SHARE = 0.1  # of the largest effect in its row, for a firing to be drawn
FLOW_SHARE = 0.15  # of the largest flow between two rows, for a flow to be drawn
ROUNDING = 1e-4  # log-odds: a smaller flow is none


def network_view(trace: "Trace") -> NetworkView:
    """Works back from the answer, a layer at a time."""
    record, carrying = trace.record, _carrying(trace)
    stages = _stages(record, {firing.layer for firing in carrying})
    rows = {layer: row for row, stage in enumerate(stages, 1) for layer in stage.layers}
    answer, flows = Node("answer", len(stages) + 1), []
    for firing in carrying:
        node = Node("firing", rows[firing.layer], firing.layer, firing.filter, firing.position)
        node.reasons = {n for n, each in enumerate(trace.shown_reasons) if firing in each.firings}
        node.tokens = firing.tokens  # Of words that stand apart, the ledger may name only one.
        flows.append(Flow(node, answer, firing.effect))
    effects, words = effects_by_firing(record), dict[int, Node]()
    for layer, row in reversed(rows.items()):
        if nodes := list(dict.fromkeys(node for node, _, _ in flows if node.layer == layer)):
            taps = taps_at(record, layer, [(node.filter, node.position) for node in nodes])
            shares = _describe(trace, nodes, taps, effects[layer][0], stages[row - 1].pool)
            if feeding := feeding_of(record, taps):
                flows += _from_feeders(trace, nodes, feeding, effects[feeding.feeders.layer][0])
                continue
            for node, token, share in shares:
                word = Node("word", 0, place=token, pattern=trace.typed.words[token])
                flows.append(Flow(words.setdefault(token, word), node, share * node.effect))
    flows = _balanced(flows, answer, trace.margin)
    return NetworkView(trace.account(), trace.known, stages, flows, _notes(record, stages))


def _carrying(trace: "Trace") -> list[Firing]:
    """The one behind each reason that is shown, and then the largest."""
    firings = [firing for reason in trace.ledger for firing in reason.firings]
    firings.sort(key=lambda firing: -abs(firing.effect))
    large = [each for each in firings if abs(each.effect) >= FIRING_SHARE * abs(firings[0].effect)]
    return list(dict.fromkeys([*map(lead_firing, trace.shown_reasons), *large]))[:MOST_FIRINGS]


def _stages(record: Record, drawn: set[str]) -> list[Stage]:
    """Layers that read the words share a row."""
    layers = [layer for layer in record.convs if layer in drawn or record.pools or not drawn]
    rows = [[layer for layer in layers if record.convs[layer].reads_words]]
    rows += [[layer] for layer in layers if layer not in rows[0]]
    pools = {pool.source: name for name, pool in record.pools.items()}
    return [Stage(row, pools.get(row[0], "")) for row in rows if row]


def _describe(
    trace: "Trace", nodes: list[Node], taps: Taps, effects: np.ndarray, pool: str
) -> list[tuple[Node, int, float]]:
    """Fills in one layer's nodes. Returns each one's words, with their shares of its score."""
    record, shares = trace.record, []
    places = places_of(record, taps.layer, taps.filter, taps.output).tolist()
    ranked = ranked_words(record, taps)
    for number, (node, output) in enumerate(zip(nodes, taps.output.tolist(), strict=True)):
        scored = zip(ranked.tokens[number].tolist(), ranked.scores[number].tolist(), strict=True)
        own = {t: s for t, s in scored if t != NO_WORD and t in (node.tokens or [t])}
        has_tokens = record.convs[taps.layer].spans is not None  # or else its places are positions
        node.place = places[number] if has_tokens else next(iter(own), 0)
        node.pattern, node.activation = trace.typed.spell(list(own)), float(taps.activation[number])
        node.effect = float(effects[output, node.filter])
        node.sample = _sample(record.pools[pool], node.filter, output) if pool else None
        own = own or {node.place: 1.0}
        shares += [(node, token, score / sum(own.values())) for token, score in own.items()]
    return shares


def _sample(pool: PoolRecord, filter: int, output: int) -> Sample:
    """The highest of the winning samples that touch the firing."""
    channel, size = filter // pool.folded, len(pool.kind)
    values, chunks = pool.samples[0, :, :, channel], np.arange(pool.samples.shape[1])
    winners = values.argmax(1)
    offsets = pool.offsets[0, chunks, winners, channel]
    touches = abs(chunks * size + winners + offsets - output) < 1
    chunk = int((values.max(1) * touches).argmax())
    sample = int(winners[chunk])
    return Sample(chunk, size, sample, str(pool.kind[sample]), float(offsets[chunk]) + 0.0)


def _from_feeders(
    trace: "Trace", fed: list[Node], feeding: Feeding, effects: np.ndarray
) -> list[Flow]:
    """From those that read the words of the reasons shown, and then from the largest."""
    feeders, positions = feeding.feeders, trace.layer(feeding.feeders.layer).positions
    sent, places = np.zeros((len(fed), *effects.shape)), (feeders.output, feeders.filter)
    gradients = np.diag([node.effect / node.activation for node in fed])
    for row, gradient in zip(sent, gradients, strict=True):
        # Several chunks' samples may take the same firing, which is still one feeder.
        np.add.at(row, places, feeding.back(gradient) * feeders.activation)
    sizes = abs(sent).max(0)
    least = FLOW_SHARE * sizes.max()
    readers = filter(None, (reader_of(trace, each, feeders.layer) for each in trace.shown_reasons))
    chosen = [(int(positions.searchsorted(position)), index) for index, position in readers]
    large = [(output, index) for output, index in np.argwhere(sizes > least).tolist()]
    chosen += sorted(large, key=lambda place: -abs(effects[place]))
    flows = []
    for output, index in list(dict.fromkeys(chosen))[:MOST_FIRINGS]:
        node = Node("firing", fed[0].row - 1, feeders.layer, index, int(positions[output]))
        for target, part in zip(fed, sent[:, output, index].tolist(), strict=True):
            if part and abs(part) >= min(least, sizes[output, index]):
                flows.append(Flow(node, target, part))
                node.reasons |= target.reasons
    return flows


def _balanced(flows: list[Flow], answer: Node, margin: float) -> list[Flow]:
    """What a firing takes from, or gives to, those that are not drawn goes by “the rest”."""
    rest = [*(Node("rest", row) for row in range(answer.row)), answer]

    def total(end: str, node: Node) -> float:
        return sum(flow.effect for flow in flows if getattr(flow, end) is node)

    for node in dict.fromkeys([flow.source for flow in flows if flow.source.kind == "firing"]):
        taken = Flow(rest[node.row - 1], node, node.effect - total("target", node))
        given = Flow(node, rest[node.row + 1], node.effect - total("source", node))
        flows += [flow for flow in (taken, given) if abs(flow.effect) > ROUNDING]
    for target in rest[:0:-1]:
        needed = margin if target is answer else total("source", target)
        flows.append(Flow(rest[target.row - 1], target, needed - total("target", target)))
    return flows


def _notes(record: Record, stages: list[Stage]) -> list[str]:
    """A line for each row. The first of each kind also says how to read it."""
    notes, boxes = [], " A box is one filter firing, near the word that gives it most."
    bars = " A bar is the chunk that took a firing, a ring its best sample, and an arrow any move."
    for layers, name in stages:
        reads = "the words" if record.convs[layers[0]].reads_words else "what earlier layers found"
        count = sum(record.convs[layer].filters for layer in layers)
        notes.append(f"{', '.join(layers)}: {count} filters slide along {reads}.{boxes}")
        if pool := record.pools.get(name):
            folds = f"adds the filters up in groups of {pool.folded}, and " * (pool.folded > 1)
            keeps = f"keeps the highest sample in each chunk of {len(pool.kind)} positions"
            notes.append(f"{name}: {folds}{keeps}.{bars}")
        boxes = bars = ""
    rest = "“The rest” holds the other firings and the biases, so each row adds up to the answer."
    return [*notes, f"The answer: a line is as wide as its effect, in log-odds. {rest}"]
