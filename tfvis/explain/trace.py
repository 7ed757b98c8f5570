"""The public face of one text's way through a network."""

import pandas as pd

from tfvis.errors import TfvisError
from tfvis.explain.deletion import word_effects
from tfvis.explain.reading import Reading
from tfvis.explain.reasons import Account, account_of, reason_table
from tfvis.explain.views.filter_view import FilterView, filter_view
from tfvis.explain.views.filters import capture_table, tap_table


class Trace:
    """Made by `Model.trace` or `tfvis.trace`. A notebook shows its reasons and Figure 5."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    @property
    def tokens(self) -> list[str]:
        return list(self._reading.typed.tokens)

    @property
    def probabilities(self) -> pd.Series:
        reading = self._towards(None)
        return pd.Series(reading.probabilities, pd.Index(reading.labels, name="label"), copy=True)

    def reasons(self, label: str | None = None) -> pd.DataFrame:
        """A row a reason, the largest first: pattern, tokens, effect, towards, skip, filters.

        The effects add up to logit(label) − logit(the strongest other label). By default the
        label is the predicted one.
        """
        return reason_table(self._towards(label))

    def account(self, label: str | None = None) -> Account:
        """What `tfvis.charts.reasons_chart` draws: the few reasons that matter, and the rest."""
        return account_of(self._towards(label))

    def word_effects(self, label: str | None = None) -> pd.DataFrame:
        """A row a token: token, word, and the effect that is lost when it is removed."""
        return word_effects(self._towards(label), range(len(self.tokens)))

    def taps(self) -> pd.DataFrame:
        """A row a tap of each filter, at the filter's strongest position."""
        return tap_table(self._reading)

    def captures(self) -> pd.DataFrame:
        """A row for each skip capture, strongest first."""
        return capture_table(self._reading)

    def view(
        self, layer: str | None = None, filter: int | None = None, position: int | None = None
    ) -> FilterView:
        """What `tfvis.charts.sampling_chart` draws.

        By default, the first layer's most active filter at its peak.
        """
        return filter_view(self._reading, layer, filter, position)

    def _towards(self, label: str | None) -> Reading:
        labels = self._reading.labels
        if not labels:
            raise TfvisError("This needs a model from tfvis.load or tfvis.train.")
        if label is None:
            return self._reading
        if label not in labels:
            raise TfvisError(f"There is no label {label!r}, only {', '.join(labels)}.")
        return self._reading.changed(label=labels.index(label))

    def __repr__(self) -> str:
        return f"<Trace of {len(self.tokens)} tokens through {self._reading.name}>"

    def _repr_svg_(self) -> str:
        from tfvis.charts.export import render
        from tfvis.charts.figure5.marks import sampling_chart

        return render(sampling_chart(self.view()), "svg").decode()

    def _repr_html_(self) -> str | None:
        from tfvis.charts.account import account_html

        if not self._reading.labels:
            return None
        return account_html(self.account()) + self._repr_svg_()
