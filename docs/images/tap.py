"""Makes tap.svg, the README's animation, from the default model: python docs/images/tap.py

Words come between “not” and “boring”, and one filter's tap follows “boring”.
"""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import tfvis
from tfvis.charts import palette
from tfvis.library import DEFAULT_MODEL

GAPS = ("", " that", " all that", ", frankly,", ", for one moment,")
SENTENCES = [f"The film is not{gap} boring" for gap in GAPS]
NOT = 3  # its place among the tokens
SECONDS, MOVING = 1.7, 0.35  # for each sentence, and the share of that in which things move
WIDTH, HEIGHT, SLOT = 800, 232, 74  # pixels
WORDS, TAPS, FILTER, ANSWERS = 36, 88, 132, 214  # pixels from the top
# The page around it may be light or dark, so it brings its own background.
STYLE = "text { font: 17px system-ui, sans-serif; fill: #1d2129; text-anchor: middle }"


def following_filter(traces: Sequence[tfvis.Trace]) -> int:
    """Of the filters behind every sentence's main reason, the one that never loses “boring”."""

    def pull(trace: tfvis.Trace, index: int) -> float:
        view = trace.view(filter=index)
        on_word = abs(view.taps["location"] - (len(trace.tokens) - 1)) < 0.25
        return view.activation if on_word.any() and NOT in view.read else 0.0

    filters = [index for _, index in traces[-1].reasons()["filters"][0]]
    best = max(filters, key=lambda index: min(pull(trace, index) for trace in traces))
    if not all(pull(trace, best) for trace in traces):
        raise SystemExit("No one filter follows “boring” through all the sentences.")
    return int(best)


def animation(model: tfvis.Model) -> str:
    traces = [model.trace(sentence) for sentence in SENTENCES]
    index = following_filter(traces)
    taps = [trace.view(filter=index).taps for trace in traces]
    last_word = [_x(len(trace.tokens) - 1) for trace in traces]
    left = [_x(each["base"].iloc[0]) - 26 for each in taps]
    width = SLOT * (len(taps[0]) - 1) + 52
    parts = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="12" fill="#f6f8fa"/>',
        _moving("rect", f'y="{FILTER}" width="{width}" height="24" rx="12" fill="#dde1e7"', x=left),
    ]
    caption = f'y="{FILTER + 42}" style="font-size:13px;fill:#565c66"'
    middle = [x + width // 2 for x in left]
    parts.append(_moving("text", caption, "one filter, and where its taps read", x=middle))
    for tap in range(len(taps[0])):
        parts += _tap([each.iloc[tap] for each in taps])
    parts += [_word(place, word) for place, word in enumerate(traces[0].typed.words[: NOT + 1])]
    parts.append(_moving("text", f'y="{WORDS}" style="font-weight:700"', "boring", x=last_word))
    for number, trace in enumerate(traces):
        gap = [
            _word(place, trace.typed.words[place])
            for place in range(NOT + 1, len(trace.tokens) - 1)
        ]
        still = model.trace(SENTENCES[number], offsets="none")
        answers = [
            _answer(0.25, "The answer", trace),
            _answer(0.7, "With its taps held still", still),
        ]
        parts.append(_shown_during(number, [*gap, *answers]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}">\n'
        f"<title>A tap of filter {index} follows “boring” as the gap after “not” grows</title>\n"
        f"<style>{STYLE}</style>\n" + "\n".join(parts) + "\n</svg>\n"
    )


def _tap(rows: Sequence[dict[str, float]]) -> list[str]:
    """Its wire from the filter, its column under the word, and itself. A weak one is faint."""
    opacity = [round(min(1, 0.15 + 3 * row["share"]), 2) for row in rows]
    home, there = ([_x(row[name]) for row in rows] for name in ("base", "location"))
    bend = (TAPS + FILTER + 12) // 2
    wires = [
        f"M{start} {FILTER + 12}C{start} {bend - 8} {end} {bend + 8} {end} {TAPS}V{WORDS + 12}"
        for start, end in zip(home, there, strict=True)
    ]
    stroke = f'fill="none" stroke="{palette.TAP}" stroke-width="3"'
    return [
        _moving("path", stroke, d=wires, opacity=opacity),
        _moving("circle", f'cy="{FILTER + 12}" r="5" fill="{palette.GREY}"', cx=home),
        _moving("circle", f'cy="{TAPS}" r="11" fill="{palette.TAP}"', cx=there, opacity=opacity),
    ]


def _x(place: float) -> int:
    return round(SLOT * (place + 0.9))


def _word(place: int, word: str) -> str:
    bold = ' style="font-weight:700"' if place == NOT else ""
    return f'<text x="{_x(place)}" y="{WORDS}"{bold}>{escape(word)}</text>'


def _answer(across: float, title: str, trace: tfvis.Trace) -> str:
    chances = trace.probabilities
    label = str(chances.idxmax())
    style = f"font-weight:700;fill:{palette.class_colour(trace.labels, label)}"
    said = f'<tspan style="{style}">{label} {chances.max():.0%}</tspan>'
    return f'<text x="{across * WIDTH:.0f}" y="{ANSWERS}">{title}: {said}</text>'


def _moving(tag: str, fixed: str, text: str = "", **changing: Sequence[object]) -> str:
    """Each of `changing` has a value for each sentence. A still picture shows the last one's."""
    count = len(SENTENCES)
    times = [time for number in range(count) for time in (number, number + MOVING)] + [count]
    animations = [
        _animate(
            name,
            [v for n in range(count) for v in (values[n - 1], values[n])] + [values[-1]],
            times,
        )
        for name, values in changing.items()
    ]
    last = " ".join(f'{name}="{values[-1]}"' for name, values in changing.items())
    return f"<{tag} {fixed} {last}>{text}{''.join(animations)}</{tag}>"


def _shown_during(number: int, parts: Iterable[str]) -> str:
    count = len(SENTENCES)
    times = [0, number + MOVING / 2, number + MOVING, number + 0.95, number + 1, count]
    fade = _animate("opacity", [0, 0, 1, 1, 0, 0], times)
    return f'<g opacity="{int(number == count - 1)}">{fade}{"".join(parts)}</g>'


def _animate(name: str, values: Sequence[object], times: Sequence[float]) -> str:
    count = len(SENTENCES)
    return (
        f'<animate attributeName="{name}" dur="{SECONDS * count:g}s" repeatCount="indefinite" '
        f'values="{";".join(map(str, values))}" '
        f'keyTimes="{";".join(f"{time / count:.3g}" for time in times)}"/>'
    )


if __name__ == "__main__":
    Path(__file__).with_suffix(".svg").write_text(animation(tfvis.load(DEFAULT_MODEL)), "utf-8")
