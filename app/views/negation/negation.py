"""Two demonstrations of what a moving tap is for."""

from tfvis.negation import TWO_PLAIN_LAYERS
from ui import header, link
from views.negation.growing_gap import draw_growing_gap
from views.negation.many_sentences import draw_many_sentences
from views.negation.same_words import draw_same_words

_DEMOS = {"scope": "Same words, opposite answers", "gap": "A growing gap"}

if link.was_opened_with("frame", "fillers", "gap", "sweep") and not link.was_opened_with("demo"):
    link.settle({"demo": "gap"})
demo = link.choice("demo", _DEMOS, "scope")
with header.row():
    controls = header.row()
    model, library = header.with_text()[:2]
controls.segmented_control(
    "Show",
    _DEMOS,
    format_func=_DEMOS.__getitem__,
    required=True,
    label_visibility="collapsed",
    **demo.widget(),
)

twin_name = library.twin_of(model)
twin = library.open(twin_name) if twin_name else None
if demo.value == "gap":
    draw_growing_gap(model, twin, controls)
    draw_many_sentences(model, twin)
else:
    draw_same_words(model, twin, library.open(TWO_PLAIN_LAYERS), controls)
