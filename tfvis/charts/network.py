"""One picture of the network: from the words to the answer, by the firings that carry it.

Distances across are shares of the chart's width, and distances down are pixels below the words.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from tfvis.charts.account import answer_of
from tfvis.charts.markup import clipped, direction, signed
from tfvis.charts.network_template import CARD, network_template
from tfvis.charts.palette import GREY, class_colour
from tfvis.charts.style import Row, Spec, captioned
from tfvis.charts.words import ELLIPSIS, characters, runs_right_to_left, slot_of, with_ellipses
from tfvis.pictures import Flow, NetworkView, Node

FLOWS_SHARE = 0.3  # of the width, for all the lines of the widest row
SMALLEST_TOTAL = 3.0  # log-odds, so that a weak answer has thin lines
NARROWEST_CARD, CARD_GAP = 0.085, 0.008
KEY_SLOT = 7.0  # characters at least for a word with a line, so that it can slant on a phone
CELL = 0.016  # of the width: a position of a pooling layer's input
MOST_CHARACTERS = 125  # of the words; a longer text keeps those nearest to the firings
DROP, LANE = 80, 15  # pixels: between rows, and for each line of chunks


def network_chart(
    view: NetworkView, reason: int | None = None, firing: tuple[str, int, int] | None = None
) -> alt.LayerChart:
    """The picture for one `trace.network()`.

    `reason` lights the path of that row of `trace.account()`, and `firing` outlines one
    (layer, filter, position).
    """
    account = view.account
    caption = [
        f"“{clipped(account.typed.text, 200)}”",
        f"{account.model}, with {account.switches}.",
    ]
    return captioned(network_spec(view, reason, firing), caption)


def network_spec(
    view: NetworkView, reason: int | None = None, firing: tuple[str, int, int] | None = None
) -> Spec:
    """The same as a Vega-Lite dict, at a fraction of the cost."""
    account, layout = view.account, _Layout(view)
    colours = [class_colour(account.labels, label) for label in (account.side, account.rival)]
    lit = [flow for flow in view.flows if reason is None or reason in flow.reasons]
    datasets = {
        "ribbons": layout.ribbons(colours, lit, stressed=reason is not None),
        "cards": layout.cards(colours, {node for flow in lit for node in flow[:2]}, firing),
        "words": layout.words,
        "chunks": layout.chunks,
        "stages": layout.stages,
        "frame": [layout.frame()],
    }
    labels = (clipped(account.side, 20), clipped(account.rival, 20))
    template = network_template(*zip(labels, colours, strict=True))
    return template | {"datasets": datasets, "usermeta": {"print": {"width": 1050}}}


def network_numbers(view: NetworkView) -> pd.DataFrame:
    """A row a line, with the signs that the picture prints."""
    way = _way(view)
    flows = sorted(view.flows, key=lambda flow: (flow.target.row, -abs(flow.effect)))
    rows = [(_name(view, a), _name(view, b), way * effect) for a, b, effect, _ in flows]
    return pd.DataFrame(rows, columns=["from", "to", "effect"])


def _way(view: NetworkView) -> int:
    return direction(view.account.labels, view.account.side, view.account.rival)


def _name(view: NetworkView, node: Node) -> str:
    if node.kind == "firing":
        return f"{node.layer} filter {node.filter} at {node.position}"
    if node.kind == "rest":
        stages = ["the words", *(", ".join(stage.layers) for stage in view.stages)]
        return f"the rest of {stages[node.row]}"
    return f"“{node.pattern}” at {node.place}" if node.kind == "word" else "the answer"


@dataclass
class _Box:
    """Lines come in at the top, and leave at the foot, which is below any pooling."""

    width: float  # of its lines
    x: float = 0.0
    top: int = 0
    foot: int = 0

    @property
    def card(self) -> float:
        return max(self.width, NARROWEST_CARD)


class _Layout:
    def __init__(self, view: NetworkView) -> None:
        self.view = view
        self.entering: dict[Node, list[Flow]] = defaultdict(list)
        self.leaving: dict[Node, list[Flow]] = defaultdict(list)
        for flow in view.flows:
            self.entering[flow.target].append(flow)
            self.leaving[flow.source].append(flow)
        sizes = {
            node: max(_size(self.entering[node]), _size(self.leaving[node]))
            for node in [*self.leaving, *self.entering]
        }
        totals = np.bincount([node.row for node in sizes], list(sizes.values()))
        self.scale = FLOWS_SHARE / max(SMALLEST_TOTAL, totals.max())
        self.boxes = {node: _Box(size * self.scale) for node, size in sizes.items()}
        self.boxes[Node("rest", 0)].x = 1 - self.boxes[Node("rest", 1)].card / 2
        self.words = self._place_words()
        self.chunks: list[Row] = []
        self.stages = [_stage("words", "", -14)]
        self.height = self._place_rows()

    def _room(self, row: int) -> float:
        """All but the place of “the rest”, which is on the far side."""
        return 1 - self.boxes[Node("rest", row)].card - CARD_GAP

    def _place_words(self) -> list[Row]:
        """Each has the room for its letters, and for its lines."""
        typed = self.view.account.typed
        lines = {node.place: box.width for node, box in self.boxes.items() if node.kind == "word"}
        keys = typed.with_verbs(list({node.place for node in self.boxes if node.place >= 0}))
        words: list[Row] = []
        for place in with_ellipses(_kept(typed.words, keys), len(typed.words)):
            token = int(place) if isinstance(place, int) else -1
            word = clipped(typed.words[token], 24) if token >= 0 else ELLIPSIS
            known = token < 0 or bool(self.view.known[token])
            slot = max(slot_of(word), KEY_SLOT * (token in keys))
            words.append(
                {"token": token, "word": word, "known": known, "key": token in keys, "slot": slot}
            )
        slots = np.array([word.pop("slot") for word in words])
        least = np.array([lines.get(word["token"], 0) + CARD_GAP / 2 for word in words])
        letters = np.linspace(0, 1 / slots.sum(), 200)
        totals = np.maximum(letters[:, None] * slots, least).sum(1)
        self.letter = float(np.interp(self._room(1), totals, letters))
        widths = np.maximum(self.letter * slots, least)
        middles = (widths.cumsum() - widths / 2).tolist()
        return [word | {"x": x} for word, x in zip(words, middles, strict=True)]

    def _place_rows(self) -> int:
        across = {word["token"]: word["x"] for word in self.words}
        for node, box in self.boxes.items():
            if node.place >= 0:
                box.x = across[node.place]
            elif node.row:
                box.x = 1 - box.card / 2
        y = DROP
        for row, stage in enumerate(self.view.stages, 1):
            firings = [node for node in self.boxes if node.row == row and node.kind == "firing"]
            firings.sort(key=lambda node: (node.place, self._pull(node)))
            _spread([self.boxes[node] for node in firings], self._room(row))
            self.stages.append(_stage("\n".join(stage.layers), "filters fire", y + CARD // 2))
            foot = y + CARD
            if stage.pool:
                depth = LANE * max(2, self._place_chunks(firings, foot + LANE)) + LANE
                self.stages.append(_stage(stage.pool, "a chunk's best", foot + depth // 2, depth))
                foot += depth
            for node, box in self.boxes.items():
                if node.row == row:
                    box.top, box.foot = y, foot
            y = foot + DROP
        (answer,) = (box for node, box in self.boxes.items() if node.kind == "answer")
        answer.x, answer.top, answer.foot = 0.5, y, y + CARD
        self.stages.append(_stage("answer", "their sum", y + CARD // 2))
        return answer.foot + 3

    def _pull(self, node: Node) -> float:
        """Among firings on one word, those fed from the left stand on the left."""
        flows = [flow for flow in self.entering[node] if flow.source.kind != "rest"]
        return sum(self.boxes[flow.source].x * abs(flow.effect) for flow in flows) / (
            _size(flows) or 1
        )

    def _place_chunks(self, firings: list[Node], y: int) -> int:
        """Each chunk lies so that its sample's arrow ends on the firing. Returns the lines used."""
        ends: list[float] = []
        for node in firings:
            if (sample := node.sample) is None:
                continue
            x = self.boxes[node].x
            before = sample.sample + 0.5 + sample.offset
            after = sample.size - before
            cell = min(CELL, x / max(before, 1), (1 - x) / max(after, 1))
            start, end = x - before * cell, x + after * cell
            lane = next(
                (i for i, last in enumerate(ends) if last + CELL < min(start, x)), len(ends)
            )
            ends[lane : lane + 1] = [max(end, x)]
            self.chunks.append(
                sample._asdict()
                | {"filter": node.filter, "start": start, "end": end, "y": y + lane * LANE}
                | {"ring": x - sample.offset * cell, "x": x}
            )
        return len(ends)

    def ribbons(self, colours: list[str], lit: list[Flow], stressed: bool) -> list[Row]:
        starts, ends = self._stacked(self.leaving, "target"), self._stacked(self.entering, "source")
        lines = []
        for flow in self.view.flows:
            is_rest = "rest" in (flow.source.kind, flow.target.kind)
            opacity = (0.75 if stressed else 0.55) if flow in lit else 0.16
            line = {
                "start": starts[flow],
                "end": ends[flow],
                "top": self.boxes[flow.source].foot,
                "bottom": self.boxes[flow.target].top,
                "half": abs(flow.effect) * self.scale / 2,
                "colour": colours[flow.effect < 0],
                "opacity": opacity / 5 + 0.04 if is_rest else opacity,
                "from": clipped(_name(self.view, flow.source), 60),
                "to": _name(self.view, flow.target),
                "effect": _way(self.view) * flow.effect,
            }
            lines.append(line)
        return lines

    def _stacked(self, flows: dict[Node, list[Flow]], far_end: str) -> dict[Flow, float]:
        """Where each line meets its box: side by side, in the order of their far ends."""
        middles = {}
        for node, own in flows.items():
            left = self.boxes[node].x - _size(own) * self.scale / 2
            for flow in sorted(own, key=lambda flow: self.boxes[getattr(flow, far_end)].x):
                middles[flow] = left + abs(flow.effect) * self.scale / 2
                left += abs(flow.effect) * self.scale
        return middles

    def cards(
        self, colours: list[str], lit: set[Node], firing: tuple[str, int, int] | None
    ) -> list[Row]:
        account, figures, cards = self.view.account, self._figures(), []
        for node, box in self.boxes.items():
            if not node.row:
                continue
            effect = sum(flow.effect for flow in self.entering[node])
            card = {
                "kind": node.kind,
                "layer": node.layer,
                "filter": node.filter,
                "position": node.position,
                "pattern": clipped(node.pattern),
                "activation": node.activation,
                "name": str(node.filter) if node.kind == "firing" else "rest",
                "figure": figures[node],
                "colour": GREY if node.kind == "rest" else colours[effect < 0],
                "tint": colours[effect < 0],
                "lit": node in lit,
                "chosen": (node.layer, node.filter, node.position) == firing,
                "x": box.x,
                "half": box.card / 2,
                "stem": _size(self.leaving[node]) * self.scale / 2,
                "y": box.top,
                "foot": box.foot,
            }
            if node.kind == "answer":
                card["name"], card["half"] = answer_of(account), max(box.card / 2, 0.24)
                card["colour"] = class_colour(account.labels, account.label)
            cards.append(card)
        return cards

    def _figures(self) -> dict[Node, str]:
        """“The rest” takes the rounding, so that a row's figures add up as they are printed."""
        effects = {node: sum(flow.effect for flow in own) for node, own in self.entering.items()}
        firings = [node for node in effects if node.kind == "firing"]
        is_small = all(abs(effects[node]) < 1 for node in firings)
        digits = max(self.view.account.digits, 1 + is_small)
        rounded = {node: round(effect, digits) for node, effect in effects.items()}
        for rest in (node for node in effects if node.kind == "rest"):
            row = [node for node in firings if node.row == rest.row]
            total = round(effects[rest] + sum(effects[node] for node in row), digits)
            rounded[rest] = total - sum(rounded[node] for node in row)
        return {node: signed(_way(self.view) * each, digits) for node, each in rounded.items()}

    def frame(self) -> Row:
        keys = (characters(word["word"]) for word in self.words if word["key"])
        return {
            "depth": self.height,
            "letter": self.letter,
            "longest": max(keys, default=0),
            "flipped": runs_right_to_left(word["word"] for word in self.words),
        }


def _size(flows: Iterable[Flow]) -> float:
    return sum(abs(flow.effect) for flow in flows)


def _stage(name: str, job: str, y: int, depth: int = 0) -> Row:
    return {"name": name, "job": job, "y": y, "depth": depth}


def _kept(words: list[str], keys: list[int]) -> list[int]:
    """The keys, and as many of the tokens around them as there is room for."""
    distances = abs(np.arange(len(words))[:, None] - np.array(keys or [0])).min(1)
    slots = np.array([slot_of(word[:24]) for word in words])
    if slots.sum() <= MOST_CHARACTERS:
        return list(range(len(words)))
    # A word on each side of every key, then two, and so on. Each key may also need an ellipsis.
    needed = np.bincount(distances, slots).cumsum() + slot_of(ELLIPSIS) * len(keys) / 2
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
