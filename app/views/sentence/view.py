"""What the Sentence page shows, read from the link. Nothing is drawn here."""

from collections.abc import Mapping
from typing import Any

from tfvis import Model
from tfvis.explain import filter_line, lead_firing, top_view
from tfvis.negation import opening_pair
from ui import link, offsets

BY_PAIR, BY_REASON, BY_ACTIVATION = "pair", "reason", "activation"
_NEW_TRACE = ("model", "text")
_ANY_FILTER = dict.fromkeys(("rank", "reason", "layer", "filter", "position"))


class View:
    """A text's trace, two of its words, and one filter at one position."""

    def __init__(self, model: Model, text: str) -> None:
        self.model = model
        self.offsets = offsets.asked_for(model)
        self.muted = link.parsed("mute", self._parse_filters, None, ["model"]).value or []
        self.trace = trace = model.trace(text, self.offsets, self.muted)
        self.account = trace.account()
        words = link.parsed("words", self._parse_words, None, _NEW_TRACE).value
        self.pair = trace.pair(*words) if words else opening_pair(trace)
        self.words = (self.pair.first, self.pair.second) if self.pair else None
        self.is_apart = link.switch("apart").value and self.pair is not None
        self.ranks = [BY_REASON, BY_ACTIVATION]
        if self.pair and self.pair.together:
            self.ranks.insert(0, BY_PAIR)

        # A link counts reasons from 1.
        numbers = range(1, len(trace.shown_reasons) + 1)
        number = link.choice("reason", numbers, 0, _NEW_TRACE).value
        self.reason = number - 1 if number else None
        layer, index, position = self._choose_filter()
        self.shown = trace.view(layer, index, position, self.words or ())
        position = link.choice("position", self.shown.positions, None, _NEW_TRACE).value
        if position is not None:
            self.shown = trace.view(layer, index, position, self.words or ())

    @property
    def line(self) -> str:
        """What the filter in Figure 5 does."""
        pair, shown = self.pair, self.shown
        if self.rank == BY_PAIR and pair and pair.linked and shown.activation <= 0:
            return (
                f"Filter {shown.filter} is silent here, and that is its part: it would fire "
                "without one of the two words, but a tap that reads that word holds it back."
            )
        line = filter_line(self.trace, shown)
        is_quiet = self.rank == BY_REASON and not self.account.reasons
        return f"No word counts for much here. {line}" if is_quiet else line

    @property
    def marked_reason(self) -> int | None:
        """The reason that Figure 5 is about."""
        if self.rank == BY_PAIR and self.words in self.account.reasons:
            return self.account.reasons.index(self.words)
        return 0 if self.rank == BY_REASON else self.reason

    def pick_words(self, first: int, second: int) -> None:
        link.update(_ANY_FILTER | {"words": (min(first, second), max(first, second))})

    def pick_reason(self, number: int) -> None:
        reason = self.trace.shown_reasons[number]
        words = {"words": (reason.pair.first, reason.pair.second)} if reason.pair else {}
        link.update(_ANY_FILTER | words | {"reason": number + 1, "apart": None})

    def pull_apart(self, on: bool) -> None:
        link.update({"words": self.words, "apart": on or None})

    def pick_rank(self, rank: str | None) -> None:
        link.update(_ANY_FILTER | {"rank": rank})

    def pick_filter(self, place: Mapping[str, Any]) -> None:
        """`place` has a layer, a filter and a position. What it leaves out stays as it is."""
        link.update(self._staying() | dict(place) | {"apart": None})

    def pick_firing(self, box: Mapping[str, Any]) -> None:
        self.pick_filter({name: box[name] for name in ("layer", "filter", "position")})

    def switch(self, changes: Mapping[str, object]) -> None:
        """The words and the filter stay, so that before and after can be compared."""
        link.update(self._staying() | {"words": self.words, **changes})

    def turn(self, layer: str, index: int, off: bool) -> None:
        muted = {*self.muted, (layer, index)} if off else set(self.muted) - {(layer, index)}
        self.switch({"mute": tuple(f"{name}-{each}" for name, each in sorted(muted)) or None})

    def _staying(self) -> dict[str, object]:
        shown = self.shown
        place = {"layer": shown.layer, "filter": shown.filter, "position": shown.position}
        return _ANY_FILTER | place

    def _choose_filter(self) -> tuple[str, int, int | None]:
        """The one behind a clicked reason, else one chosen by number, else the first by `rank`."""
        trace = self.trace
        rank = link.choice("rank", (BY_PAIR, BY_REASON, BY_ACTIVATION), None).value
        layer = link.choice("layer", trace.layers, trace.layers[0], _NEW_TRACE).value
        index = link.choice("filter", range(trace.layer(layer).filters), None, _NEW_TRACE).value
        self.rank: str | None = None
        if self.reason is not None:
            firing = lead_firing(trace.shown_reasons[self.reason])
            return firing.layer, firing.filter, firing.position
        if index is not None:
            links = self.pair.links if self.pair and layer == trace.layers[0] else None
            return layer, index, None if links is None else int(links.position[index])
        self.rank = rank if rank in self.ranks else self.ranks[0]
        if self.rank == BY_PAIR and self.pair and self.pair.filter is not None:
            return trace.layers[0], self.pair.filter, self.pair.position
        return layer, *top_view(trace, layer, self.rank)

    def _parse_words(self, spelled: str) -> tuple[int, int] | None:
        first, second = sorted(map(int, spelled.split(",")))
        if not 0 <= first < second < len(self.trace.tokens):
            raise ValueError(spelled)
        return first, second

    def _parse_filters(self, spelled: str) -> list[tuple[str, int]]:
        """Such as "conv1-3,conv1-17"."""
        counts = dict(zip(self.model.network.convs, self.model.network.config.filters, strict=True))
        named = [each.rpartition("-") for each in spelled.split(",")]
        return [(layer, range(counts[layer]).index(int(index))) for layer, _, index in named]
