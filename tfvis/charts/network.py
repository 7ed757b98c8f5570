"""One picture of the network: from the words to the answer, by the firings that carry it.

Distances across are shares of the chart's width, and distances down are pixels below the words.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import altair as alt
import numpy as np
import pandas as pd

from tfvis.charts import words as axis
from tfvis.charts.account import answer_of, heading_of
from tfvis.charts.network_template import CARD, network_template
from tfvis.charts.style import GREY, Row, Spec, captioned, class_colour
from tfvis.charts.words import clipped, signed
from tfvis.pictures import Flow, NetworkView, Node

FLOWS_SHARE = 0.3  # of the width, for all the lines of the widest row
SMALLEST_TOTAL = 3.0  # log-odds, so that a weak answer has thin lines
NARROWEST_CARD, CARD_GAP = 0.085, 0.008
KEY_SLOT = 7.0  # characters at least for a word with a line, so that it can slant on a phone
CELL = 0.016  # of the width: a position of a pooling layer's input
MOST_CHARACTERS = 125  # of the words; a longer text keeps those nearest to the firings
DROP, LANE = 80, 15  # pixels: between rows, and for each line of chunks


def network_chart(view: NetworkView) -> alt.LayerChart:
    """The picture for one `trace.network()`."""
    return captioned(network_spec(view), heading_of(view.account))


def network_spec(
    view: NetworkView, reason: int | None = None, firing: tuple[str, int, int] | None = None
) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost.

    `reason` lights the path of that row of `trace.account()`, and `firing` outlines one
    (layer, filter, position).
    """
    layout = _Layout(view)
    keys = (axis.characters(word["word"]) for word in layout.words if word["key"])
    frame = {"depth": layout.depth, "letter": layout.letter, "longest": max(keys, default=0)}
    frame["flipped"] = axis.runs_right_to_left(word["word"] for word in layout.words)
    datasets = {
        "ribbons": [layout.ribbon(flow, reason) for flow in view.flows],
        "cards": [layout.card(node, reason, firing) for node in layout.boxes if node.row],
        "words": layout.words,
        "chunks": layout.chunks,
        "stages": layout.stages,
        "frame": [frame],
    }
    labels = (clipped(label, 20) for label in layout.sides)
    template = network_template(*zip(labels, layout.colours, strict=True))
    return template | {"datasets": datasets, "usermeta": {"print": {"width": 1050}}}


def network_numbers(view: NetworkView) -> pd.DataFrame:
    """A row a line, with the signs that the picture prints."""
    flows = sorted(view.flows, key=lambda flow: (flow.target.row, -abs(flow.effect)))
    rows = [(_title(view, a), _title(view, b), view.account.way * effect) for a, b, effect in flows]
    return pd.DataFrame(rows, columns=["from", "to", "effect"])


def _title(view: NetworkView, node: Node) -> str:
    if node.kind == "firing":
        return f"{node.layer} filter {node.filter} at {node.position}"
    if node.kind == "rest":
        stages = ["the words", *(", ".join(stage.layers) for stage in view.stages)]
        return f"the rest of {stages[node.row]}"
    return f"“{node.pattern}” at {node.place}" if node.kind == "word" else "the answer"


@dataclass
class _Box:
    """Lines come in at the top, and leave at the foot, which is below any pooling."""

    entering: list[Flow] = field(default_factory=list)
    leaving: list[Flow] = field(default_factory=list)
    width: float = 0.0  # of its lines
    x: float = 0.5
    top: int = 0
    foot: int = 0
    figure: float = 0.0  # its effect, as printed

    @property
    def card(self) -> float:
        return max(self.width, NARROWEST_CARD)


class _Layout:
    def __init__(self, view: NetworkView) -> None:
        self.view, account = view, view.account
        self.sides = (account.side, account.rival)
        self.colours = [class_colour(account.labels, label) for label in self.sides]
        self.boxes: dict[Node, _Box] = defaultdict(_Box)
        for flow in view.flows:
            self.boxes[flow.source].leaving.append(flow)
            self.boxes[flow.target].entering.append(flow)
        sizes = [max(_size(box.entering), _size(box.leaving)) for box in self.boxes.values()]
        totals = np.bincount([node.row for node in self.boxes], sizes)
        self.scale = FLOWS_SHARE / max(SMALLEST_TOTAL, totals.max())
        is_small = all(abs(node.effect) < 1 for node in self.boxes)
        self.digits = max(account.digits, 1 + is_small)
        for box, size in zip(self.boxes.values(), sizes, strict=True):
            box.width, box.figure = size * self.scale, round(_net(box.entering), self.digits)
        self.rests = {node.row: box for node, box in self.boxes.items() if node.kind == "rest"}
        for box in self.rests.values():
            box.x = 1 - box.card / 2
        self.words = self._place_words()
        self.chunks: list[Row] = []
        self.stages = [_stage("words", "", -14)]
        self.depth = self._place_rows()

    def _room(self, row: int) -> float:
        """All but the place of “the rest”, which is on the far side."""
        return 1 - self.rests[row].card - CARD_GAP

    def _place_words(self) -> list[Row]:
        """Each has the room for its letters, and for its lines. A firing starts under its word."""
        typed = self.view.account.typed
        lines = {node.place: box.width for node, box in self.boxes.items() if node.kind == "word"}
        keys = typed.with_verbs(list({node.place for node in self.boxes if node.place >= 0}))
        kept = axis.with_ellipses(_kept(typed.words, keys), len(typed.words))
        tokens = [place if isinstance(place, int) else -1 for place in kept]
        words = [clipped(typed.words[t], 24) if t >= 0 else axis.ELLIPSIS for t in tokens]
        slots = np.maximum(list(map(axis.slot_of, words)), KEY_SLOT * np.isin(tokens, keys))
        least = np.array([lines.get(token, 0) + CARD_GAP / 2 for token in tokens])
        letters = np.linspace(0, 1 / slots.sum(), 200)
        totals = np.maximum(letters[:, None] * slots, least).sum(1)
        self.letter = float(np.interp(self._room(1), totals, letters))
        widths = np.maximum(self.letter * slots, least)
        middles = (widths.cumsum() - widths / 2).tolist()
        for node, box in self.boxes.items():
            if node.place >= 0:
                box.x = middles[tokens.index(node.place)]
        return [
            {"word": word, "known": t < 0 or self.view.known[t], "key": t in keys, "x": x}
            for t, word, x in zip(tokens, words, middles, strict=True)
        ]

    def _place_rows(self) -> int:
        """Returns the picture's depth."""
        y = DROP
        for row, stage in enumerate(self.view.stages, 1):
            nodes = [node for node in self.boxes if node.row == row and node.kind == "firing"]
            nodes.sort(key=lambda node: (node.place, self._pull(node)))
            firings, rest = [self.boxes[node] for node in nodes], self.rests[row]
            _spread(firings, self._room(row))
            # “The rest” takes the rounding, so that a row's figures add up as they are printed.
            total = round(sum(_net(box.entering) for box in (*firings, rest)), self.digits)
            rest.figure = total - sum(box.figure for box in firings)
            self.stages.append(_stage("\n".join(stage.layers), "filters fire", y + CARD // 2))
            foot = y + CARD
            if stage.pool:
                depth = LANE * max(2, self._place_chunks(nodes, foot + LANE)) + LANE
                self.stages.append(_stage(stage.pool, "a chunk's best", foot + depth // 2, depth))
                foot += depth
            for box in (*firings, rest):
                box.top, box.foot = y, foot
            y = foot + DROP
        (answer,) = (box for node, box in self.boxes.items() if node.kind == "answer")
        answer.top, answer.foot = y, y + CARD
        self.stages.append(_stage("answer", "their sum", y + CARD // 2))
        return answer.foot + 3

    def _pull(self, node: Node) -> float:
        """Among firings on one word, those fed from the left stand on the left."""
        flows = [flow for flow in self.boxes[node].entering if flow.source.kind != "rest"]
        return sum(self.boxes[a].x * abs(effect) for a, _, effect in flows) / (_size(flows) or 1)

    def _place_chunks(self, firings: list[Node], y: int) -> int:
        """Each chunk lies so that its sample's arrow ends on the firing. Returns the lines used."""
        ends: list[float] = []
        for node in firings:
            assert node.sample
            sample, x = node.sample, self.boxes[node].x
            before = sample.sample + 0.5 + sample.offset
            after = sample.size - before
            cell = min(CELL, x / max(before, 1), (1 - x) / max(after, 1))
            start, end, ring = x - before * cell, x + after * cell, x - sample.offset * cell
            lane = [*(last + CELL < min(start, x) for last in ends), True].index(True)
            ends[lane : lane + 1] = [max(end, x)]
            places = {"start": start, "end": end, "ring": ring, "x": x, "y": y + lane * LANE}
            self.chunks.append(sample._asdict() | places)
        return len(ends)

    def _meeting(self, flow: Flow, box: _Box, flows: list[Flow], far_end: str) -> float:
        """Where a line meets a box: its lines lie side by side, in the order of their far ends."""
        flows = sorted(flows, key=lambda each: self.boxes[getattr(each, far_end)].x)
        before = _size(flows[: flows.index(flow)])
        return box.x + (before + abs(flow.effect) / 2 - _size(flows) / 2) * self.scale

    def ribbon(self, flow: Flow, reason: int | None) -> Row:
        source, target = self.boxes[flow.source], self.boxes[flow.target]
        reasons = (flow.source if flow.target.kind == "answer" else flow.target).reasons
        opacity = 0.55 if reason is None else 0.75 if reason in reasons else 0.16
        is_rest = "rest" in (flow.source.kind, flow.target.kind)
        return {
            "start": self._meeting(flow, source, source.leaving, "target"),
            "end": self._meeting(flow, target, target.entering, "source"),
            "top": source.foot,
            "bottom": target.top,
            "half": abs(flow.effect) * self.scale / 2,
            "colour": self.colours[flow.effect < 0],
            "opacity": opacity / 5 + 0.04 if is_rest else opacity,
            "source": clipped(_title(self.view, flow.source), 60),
            "target": _title(self.view, flow.target),
            "effect": self.view.account.way * flow.effect,
        }

    def card(self, node: Node, reason: int | None, firing: tuple[str, int, int] | None) -> Row:
        account, box = self.view.account, self.boxes[node]
        name, colour, half = f"filter {node.filter}", self.colours[node.effect < 0], box.card / 2
        if node.kind == "rest":
            name, colour = "the rest", GREY
        elif node.kind == "answer":
            name, half = answer_of(account), max(half, 0.24)
            colour = class_colour(account.labels, account.label)
        fields = ("kind", "layer", "filter", "position", "activation")
        return {each: getattr(node, each) for each in fields} | {
            "title": _title(self.view, node),
            "name": name,
            "short": name if node.kind == "answer" else name.split()[1],
            "pattern": clipped(node.pattern),
            "figure": signed(account.way * box.figure, self.digits),
            "colour": colour,
            "lit": reason is None or reason in node.reasons,
            "chosen": (node.layer, node.filter, node.position) == firing,
            "x": box.x,
            "half": half,
            "stem": _size(box.leaving) * self.scale / 2,
            "y": box.top,
            "foot": box.foot,
        }


def _net(flows: list[Flow]) -> float:
    return sum(flow.effect for flow in flows)


def _size(flows: list[Flow]) -> float:
    return sum(abs(flow.effect) for flow in flows)


def _stage(name: str, job: str, y: int, depth: int = 0) -> Row:
    return {"name": name, "job": job, "y": y, "depth": depth}


def _kept(words: list[str], keys: list[int]) -> list[int]:
    """The keys, and as many of the tokens around them as there is room for."""
    distances = abs(np.arange(len(words))[:, None] - np.array(keys or [0])).min(1)
    slots = np.array([axis.slot_of(word[:24]) for word in words])
    if slots.sum() <= MOST_CHARACTERS:
        return list(range(len(words)))
    # A word on each side of every key, then two, and so on. Each key may also need an ellipsis.
    needed = np.bincount(distances, slots).cumsum() + axis.slot_of(axis.ELLIPSIS) * len(keys) / 2
    reach = max(0, needed.searchsorted(MOST_CHARACTERS) - 1)
    return np.flatnonzero(distances <= reach).tolist()


def _spread(boxes: list[_Box], room: float) -> None:
    """Moves the boxes apart, in their order, as evenly to the left as to the right."""
    slots = np.array([box.card + CARD_GAP for box in boxes])
    packed = slots.cumsum() - slots / 2
    shifts = np.array([box.x for box in boxes]) - packed
    pushed = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
    places = packed + pushed.clip(0, max(0.0, room - slots.sum()))
    for box, x in zip(boxes, places.tolist(), strict=True):
        box.x = x
