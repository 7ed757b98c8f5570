"""The answer to the user's sentence, why, and Figure 5: where one filter read it."""

from functools import partial

import streamlit as st

from tfvis import TfvisError, charts, web
from tfvis.explain import caption_of
from tfvis.negation import FILLERS, pull_apart
from tfvis.text import literal
from tfvis.web import wording
from ui import figure, header, link
from ui.downloads import Downloads, offer
from views.sentence.answer import draw_answer
from views.sentence.apart import ask_for_fillers, draw_apart
from views.sentence.controls import draw_controls
from views.sentence.view import View

_HEIGHT = 280  # pixels, which fill a laptop's first screen
_QUESTIONS = (
    "How far is it from Lisbon to Oslo?",
    "Who painted the ceiling of this chapel?",
    "What does the word “tap” mean?",
)


def draw_examples() -> None:
    examples = _QUESTIONS if model.name.startswith("trec-") else wording.EXAMPLES
    current = link.Setting("example", text if text in examples else None)
    st.pills(
        "Examples",
        examples,
        format_func=literal,
        label_visibility="collapsed",
        size="small",
        wrap=False,
        **current.widget(lambda example: link.update({"text": example or text})),
    )


def draw_figure5(view: View) -> None:
    shown, line = view.shown, view.line
    header.headline(line)
    spec = charts.sampling_spec([shown], height=_HEIGHT)
    figure.draw(spec, "figure5", lambda word: view.pick_filter({"position": word["position"]}))
    header.terms("activation", "offset", "skip capture", notes=shown.notes)
    caption = [line, *caption_of(view.trace), f"The layer is {shown.layer}.", *shown.notes]
    numbers = partial(charts.sampling_numbers, [shown])
    menu.chart("Where the filter reads (Figure 5)", "figure5", spec, caption, numbers)


def pull_the_words_apart(view: View, words: tuple[int, int]) -> None:
    place, fillers = st.container(gap="xsmall"), ask_for_fillers(FILLERS)
    with place:
        try:
            rows = pull_apart(model, text, *words, fillers, view.offsets, mute=view.muted)
        except TfvisError as error:
            st.warning(literal(error))
        else:
            draw_apart(rows, model, library, menu)


def draw_network(view: View) -> None:
    shown, network = view.shown, view.trace.network()
    st.markdown("**The whole network.** Click a box for its taps, or a reason for its path.")
    spec = charts.network_spec(network, view.reason, (shown.layer, shown.filter, shown.position))
    figure.draw(spec, "network", view.pick_firing, "The whole network, from words to answer")
    st.caption("  \n".join(map(literal, network.notes)))
    caption = [*caption_of(view.trace), *network.notes]
    numbers = partial(charts.network_numbers, network)
    menu.chart("The whole network", "network", spec, caption, numbers)


def offer_live_page() -> None:
    def content() -> str:
        twin = library.twin_of(model)
        opening = None if is_private and not own_words else text  # It may be one of their rows.
        return web.live_page(model, library.open(twin) if twin else None, opening, own_words)

    section, own_words = menu.section("A live page"), False
    if problem := web.why_not_exportable(model):
        section.caption(literal(problem))
        return
    section.caption("One file that runs this model in any browser, with no server or network.")
    if is_private := bool(web.what_a_page_holds(model)):
        own_words = section.checkbox("Include the words from my file", key=f"own_{model.name}")
        section.caption(literal(web.what_a_page_holds(model, own_words)))
    offer(section, f"{model.name}.html", content)


model, library, text, title, row, below = header.top()
with title:
    st.markdown(f"**{wording.NAME}** · {wording.PURPOSE} :gray[:small[After {wording.CITATION}.]]")
    header.terms("filter", "tap", notes=["Effects are in log-odds: 2 turns even odds into 88%."])
with row:
    menu = Downloads()
with below:
    draw_examples()
    if not text.strip():
        raise TfvisError("Type a sentence above, to see what the model makes of it, and why.")
    view = View(model, text)
    draw_answer(view)
    draw_controls(view)
    if view.is_apart and view.words:
        pull_the_words_apart(view, view.words)
    else:
        draw_figure5(view)
link.wait_for_pause()
with st.container(gap="xsmall"):
    draw_network(view)
if menu.open:
    reasons, numbers = charts.reasons_chart(view.account), charts.reasons_numbers(view.account)
    menu.chart("The reasons", "reasons", reasons, caption_of(view.trace), numbers)
    offer_live_page()
