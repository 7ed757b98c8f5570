"""One text's way through a network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain import tables
from tfvis.explain.account import account_of, few_that_matter, reason_table
from tfvis.explain.filter_view import filter_view
from tfvis.explain.filters import capture_table, tap_table
from tfvis.explain.ledger import Reason, find_reasons
from tfvis.explain.network import network_view
from tfvis.explain.pairs import Pair, answer_pairs, verdict_on
from tfvis.networks.record import ConvRecord, Edit, Intervention, Record, Rerun
from tfvis.pictures import Account, FilterView, NetworkView
from tfvis.text.typed import TypedText

_SWITCHED_OFF = {"static": "dynamic", "dynamic": "static", "none": "all"}  # by what stays on


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Made by `Model.trace` or `tfvis.trace`. A notebook shows its reasons and Figure 5."""

    name: str  # the model's
    labels: Sequence[str]  # none if the network's logits have no names
    typed: TypedText
    known: Sequence[bool]  # whether each token, as it was read, is in the vocabulary
    rerun: Rerun
    change: Intervention

    @property
    def tokens(self) -> list[str]:
        return list(self.typed.tokens)

    @property
    def read_as(self) -> list[str]:
        """The word that the model looked up for each token."""
        return list(self.typed.read_as)

    @property
    def probabilities(self) -> pd.Series:
        self._require_labels()
        return pd.Series(tables.softmax(self.record.logits)[0], pd.Index(self.labels, name="label"))

    def reasons(self, label: str | None = None, versus: str | None = None) -> pd.DataFrame:
        """A row a reason, the largest first.

        The effects add up to logit(label) − logit(versus). By default the label is the predicted
        one, and it is compared with the mean of the others. A model with a neutral band compares
        the two ends of its scale.
        """
        trace = self.towards(label, versus)
        table = reason_table(trace, [reason for reason in trace.ledger if reason.effect])
        return tables.largest_first(table, "effect")

    def account(self, label: str | None = None, versus: str | None = None) -> Account:
        """What `tfvis.charts.reasons_chart` draws: the few reasons that matter, and the rest."""
        return account_of(self.towards(label, versus))

    def word_effects(self, label: str | None = None, versus: str | None = None) -> pd.DataFrame:
        """A row a token: token, word, and the effect that is lost when it is removed."""
        trace, tokens = self.towards(label, versus), range(len(self.known))
        deletions, without = [Edit(0, (token,)) for token in tokens], np.empty(len(tokens))
        for record in self.rerun(replace(trace.change, deleted=deletions)):
            without[record.rows] = record.logits @ trace.record.contrast[0]
        effects = trace.margin - without
        return pd.DataFrame({"token": tokens, "word": self.typed.words, "effect": effects})

    def link(self, first: int, second: int, label: str | None = None) -> pd.DataFrame:
        """Each first-layer filter's part of two tokens' joint effect, the largest first.

        The columns are filter, joint, reads_both, moved, position and layer. A last row, with no
        filter, holds what later layers' biases bring.
        """
        return tables.link_table(self.pair(first, second, label))

    def pair(self, first: int, second: int, label: str | None = None) -> Pair:
        """Whether two tokens act together, the filter that does most of it, and a `verdict`."""
        trace = self.towards(label)
        first, second = sorted((self._token(first), self._token(second)))
        if first == second:
            raise TfvisError("Pick two different words.")
        (pair,) = answer_pairs(trace.record, [(0, first, second)], trace._run_hidden)
        words = [self.typed.spell([token]) for token in (first, second)]
        if words[0] == words[1] == self.typed.spell([first, second]):  # ca + n't
            words = [self.typed.words[first], self.typed.words[second]]
        is_deep = not all(conv.reads_words for conv in trace.record.convs.values())
        return replace(pair, verdict=verdict_on(pair, words, trace.favoured(pair.joint), is_deep))

    def taps(self) -> pd.DataFrame:
        """A row a tap of each filter, at the filter's strongest position."""
        return tap_table(self.record)

    def captures(self) -> pd.DataFrame:
        """A row for each filter whose moved tap reads two words across a gap, strongest first.

        This says where taps landed. `reasons` marks only the pairs that the answer needs.
        """
        return capture_table(self.record)

    def view(
        self,
        layer: str | None = None,
        filter: int | None = None,
        position: int | None = None,
        picked: Sequence[int] = (),
    ) -> FilterView:
        """What `tfvis.charts.sampling_chart` draws.

        By default, the first layer's most active filter at its peak. `picked` tokens are marked.
        """
        layer = self.layers[0] if layer is None else layer
        return filter_view(self, layer, filter, position, [self._token(each) for each in picked])

    def network(self, label: str | None = None, versus: str | None = None) -> NetworkView:
        """What `tfvis.charts.network_chart` draws: the few firings that carry the answer."""
        return network_view(self.towards(label, versus))

    def towards(self, label: str | None = None, versus: str | None = None) -> "Trace":
        """The same trace, with its effects counted towards `label` and against `versus`."""
        self._require_labels()
        given = {"label": label, "versus": versus}
        chosen = {key: self._number_of(name) for key, name in given.items() if name is not None}
        if chosen.get("versus") == chosen.get("label", int(self.record.logits.argmax())):
            raise TfvisError(f"{versus!r} is the label being explained. Compare it with another.")
        return self.changed(**chosen)

    def changed(self, **changes: Any) -> "Trace":
        """The same text, with these fields of its `Intervention` replaced."""
        change = replace(self.change, **changes)
        return self if change == self.change else replace(self, change=change)

    # The answer

    @cached_property
    def record(self) -> Record:
        (record,) = self.rerun(self.change)
        return replace(record, rows=[0], texts=[self.typed])

    def _run_hidden(self, edits: Sequence[Edit]) -> Iterable[Record]:
        return self.rerun(replace(self.change, unknown=edits))

    @property
    def answer(self) -> str:
        """Such as "negative 97.0%"."""
        chances = tables.softmax(self.record.logits) if self.labels else np.empty(0)
        return f"{self.labels[int(chances.argmax())]} {chances.max():.1%}" if self.labels else ""

    @cached_property
    def switches(self) -> str:
        """Such as "dynamic offsets off"."""
        kinds = [layer.kind for layer in (self.record.convs | self.record.pools).values()]
        can_move = any(np.isin(kind, ("static", "dynamic")).any() for kind in kinds)
        off = [f"{layer} filter {index} off" for layer, index in sorted(self.change.mute)]
        if can_move and self.change.offsets != "all":
            off.insert(0, f"{_SWITCHED_OFF[self.change.offsets]} offsets off")
        return " and ".join(off) or ("all offsets on" if can_move else "no offsets")

    @property
    def side(self) -> str:
        """The class that effects count towards."""
        return self.labels[int(self.record.contrast[0].argmax())]

    @property
    def rival(self) -> str:
        """The class that they count against, or "the others" for their mean."""
        (rivals,) = np.nonzero(self.record.contrast[0] < 0)
        return self.labels[rivals[0]] if len(rivals) == 1 else "the others"

    @property
    def margin(self) -> float:
        """What the effects add up to."""
        return float(self.record.logits[0] @ self.record.contrast[0])

    @property
    def band(self) -> float | None:
        """If the margin runs between the ends of one scale: how far from zero it is neutral."""
        if not self.record.has_band or self.record.contrast[0, 1] != 0:
            return None
        return max(0.0, 2 * float(self.record.logits[0, 1]))

    def favoured(self, effect: float) -> str:
        """Whom an effect of this sign speaks for: the side, or else its strongest rival."""
        rivals = np.where(self.record.contrast[0] < 0, self.record.logits[0], -np.inf)
        return self.side if effect >= 0 else self.labels[int(rivals.argmax())]

    # Its reasons

    @cached_property
    def ledger(self) -> list[Reason]:
        """Every reason, the largest first."""
        return find_reasons(self.record, self._run_hidden)[0]

    @cached_property
    def shown_reasons(self) -> list[Reason]:
        return few_that_matter(self.ledger, self.band)

    # Its layers

    @property
    def layers(self) -> list[str]:
        """The convolutions' names, in the order in which they ran."""
        return list(self.record.convs)

    def layer(self, name: str) -> ConvRecord:
        if name not in self.record.convs:
            raise TfvisError(f"{self.name} has no layer {name}, only {', '.join(self.layers)}.")
        return self.record.convs[name]

    def _token(self, index: object) -> int:
        if not isinstance(index, Integral) or int(index) not in range(len(self.known)):
            raise TfvisError(f"The tokens are numbered 0 to {len(self.known) - 1}, not {index!r}.")
        return int(index)

    def _number_of(self, label: str) -> int:
        """A trained model's labels are in lower case, but its card spells them as the file did."""
        for name in (label, str(label).casefold()):
            if name in self.labels:
                return self.labels.index(name)
        raise TfvisError(f"There is no label {label!r}, only {', '.join(self.labels)}.")

    def _require_labels(self) -> None:
        if not self.labels:
            raise TfvisError("This needs the logits' names: pass labels=[...] to tfvis.trace.")

    def __repr__(self) -> str:
        return f"<Trace of {len(self.known)} tokens through {self.name}>"

    def _repr_svg_(self) -> str:
        from tfvis.charts import render, sampling_chart

        return render(sampling_chart(self.view()), "svg").decode()

    def _repr_html_(self) -> str | None:
        from tfvis.charts import account_html

        return account_html(self.account()) + self._repr_svg_() if self.labels else None
