"""One text's answer, reasons and filter, as plain text for a terminal."""

from tfvis.explain.reading import Reading
from tfvis.explain.reasons import account_of
from tfvis.explain.views.filter_line import filter_line
from tfvis.explain.views.filter_view import FilterView
from tfvis.explain.views.filters import capture_table


def printout(reading: Reading, view: FilterView) -> str:
    chances = sorted(zip(reading.probabilities, reading.labels, strict=True), reverse=True)
    answer = ", ".join(f"{label} {chance:.1%}" for chance, label in chances)
    return "\n\n".join([answer, _reasons(reading), _filter(reading, view), _words(reading)])


def _reasons(reading: Reading) -> str:
    account = account_of(reading)
    lines = [f"Why, in log-odds of {account.label} over {account.rival}:"]
    for pattern, _, effect, towards, skip in account.rows.itertuples(index=False):
        note = ", a skip capture" if skip else ""
        lines.append(f"{effect:+8.2f}  {pattern} ({towards}{note})")
    lines.append(f"{account.margin:+8.2f}  together")
    if account.doubt:
        lines.append(account.doubt)
    return "\n".join(lines)


def _filter(reading: Reading, view: FilterView) -> str:
    taps = view.taps[["tap", "kind", "base", "offset", "location", "score", "reads"]]
    lines = [filter_line(reading, view), taps.to_string(index=False, float_format="{:z.2f}".format)]
    if view.activation > 0:
        lines.append(f"The scores and the bias, {view.bias:.2f}, make {view.activation:.2f}.")
    return "\n".join(lines)


def _words(reading: Reading) -> str:
    found = capture_table(reading).drop_duplicates(["first", "second"])
    listed = [f"{row.pattern} (filter {row.filter})" for row in found.itertuples()]
    lines = [f"Skip captures: {', '.join(listed) or 'none'}"]
    words = zip(reading.typed.words, reading.known, strict=True)
    if unknown := dict.fromkeys(word for word, known in words if not known):
        lines.append(f"Unknown words: {', '.join(unknown)}")
    return "\n".join(lines)
