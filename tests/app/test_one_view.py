"""After any clicks, the link, the answer, the heading, the picture and the downloads agree."""

import io
import random
import re

import pandas as pd
import pyarrow as pa
import pytest
import streamlit as st

import tfvis
from tfvis.explain.views import filter_line
from tfvis.library import DEFAULT_MODEL

TEXTS = [
    "The acting was great, the plot was a mess, and I wouldn't watch it again.",
    "Who did not, in the end, like the city?",
    "The parcel left on Tuesday",
]
OFFSETS = {(True, True): "all", (False, True): "static", (True, False): "dynamic"}
SWITCHES = {
    "static": "dynamic offsets off",
    "dynamic": "static offsets off",
    "none": "all offsets off",
}


class Visitor:
    """Clicks on the Sentence page, with its menus open, and keeps what they offer."""

    def __init__(self, open_link, monkeypatch, **settings):
        self.files, self.click = {}, None
        offer = st.download_button

        def offering(label, content, name, *others, **options):
            self.files[name] = content
            return offer(label, content, name, *others, **options)

        monkeypatch.setattr(st, "download_button", offering)
        self.app = open_link(**settings)

        # AppTest cannot click a chart or a custom component, so their callbacks are called here.
        from ui import link
        from views.sentence.view import View

        begin, build = link.begin, View.__init__

        def beginning(page):
            click, self.click = self.click, None
            if click:
                click(self.view)
            begin(page)

        def building(view, *arguments):
            build(view, *arguments)
            self.view = view

        monkeypatch.setattr(link, "begin", beginning)
        monkeypatch.setattr(View, "__init__", building)
        self.run()

    def run(self, click=None):
        self.click = click
        for menu in ("controls", "save_reasons", "save_figure5"):
            self.app.session_state[menu] = True
        self.app.run()
        assert not self.app.warning

    def flip(self, name):
        self.app.toggle(name).set_value(not self.app.toggle(name).value)
        self.run()

    def act(self, chance):
        app, view = self.app, self.view
        match chance.choice(["reason", "switch", "mute", "mute", "text", "cell", "choose", "pin"]):
            case "reason" if view.account.reasons:
                number = chance.randrange(len(view.account.reasons))
                return self.run(lambda view: view.pick_reason(number))
            case "cell":
                cell = chance.choice(self.drawn("curve"))
                return self.run(lambda view: view.pick_cell(cell))
            case "switch":
                return self.flip(chance.choice(["dynamic", "static"]))
            case "text":
                app.text_input("text").set_value(chance.choice(TEXTS))
            case "choose" if view.can_compare and chance.random() < 0.7:
                others = [label for label in view.model.labels if label != view.trace.side]
                app.selectbox("against").set_value(chance.choice(others))
            case "choose":
                app.selectbox("filter").set_value(chance.randrange(20))
            case "pin":
                next(each for each in app.button if re.match("Pin|Unpin", each.label)).click()
            case _:
                return self.flip("mute")
        return self.run()

    def drawn(self, part):
        datasets = self.app.get("vega_lite_chart")[0].proto.datasets
        data = next(each.data.data for each in datasets if each.name == part)
        return pa.ipc.open_stream(data).read_all().to_pylist()

    def sheet(self, name):
        return pd.read_csv(io.BytesIO(self.files[f"{name}.csv"]()))

    def caption(self, name):
        return " ".join(self.files[f"{name}.svg"].args[-1])


def in_python(model, link):
    offsets = OFFSETS.get((link.get("dynamic") != "off", link.get("static") != "off"), "none")
    mute = [(link.get("layer", "conv1"), int(link["filter"]))] if link.get("mute") == "on" else []
    return model.trace(link["text"], offsets, mute).towards(versus=link.get("against"))


def check(visitor, model):
    link, words = visitor.app.query_params, visitor.app.words()
    trace = in_python(model, link)
    assert f">{trace.answer}</strong>" in words

    reasons, expected = visitor.sheet("reasons"), trace.account().rows
    assert reasons["pattern"].tolist() == expected["pattern"].tolist()
    assert reasons["effect"].tolist() == pytest.approx(expected["effect"].tolist(), abs=1e-3)
    assert reasons["total"][0] == pytest.approx(trace.margin, abs=1e-3)
    assert tuple(reasons.loc[0, ["model", "text", "rival"]]) == (
        model.name,
        link["text"],
        trace.rival,
    )

    row = list(visitor.view.rows).index(link["text"])
    taps = visitor.sheet("figure5").query(f"sentence == {row + 1}").dropna(subset="tap")
    layer, index, position = taps[["layer", "filter", "position"]].iloc[0]
    assert (int(link.get("filter", index)), int(link.get("position", position))) == (
        index,
        position,
    )
    view = trace.view(layer, int(index), int(position))
    drawn = [tap["location"] for tap in visitor.drawn("taps") if tap["row"] == row]
    assert (
        drawn == view.taps["location"].tolist() == pytest.approx(list(taps["location"]), abs=1e-3)
    )
    assert filter_line(trace, view) in words
    assert filter_line(trace, view) in visitor.caption("figure5")

    assert trace.answer in visitor.caption("reasons")
    off = [f"{layer} filter {index} off"] if trace.change.mute else []
    for switch in filter(None, [*off, SWITCHES.get(trace.change.offsets)]):
        for said in (words, visitor.caption("reasons"), visitor.caption("figure5")):
            assert switch in said
        assert switch in reasons["switches"][0]
        assert switch in taps["switches"].iloc[0]


@pytest.mark.parametrize(
    ("name", "seed"), [(DEFAULT_MODEL, 0), (DEFAULT_MODEL, 1), ("trec-tf-dcnn", 2)]
)
def test_everything_agrees_after_any_clicks(open_link, monkeypatch, name, seed):
    model, chance = tfvis.load(name), random.Random(seed)
    visitor = Visitor(open_link, monkeypatch, model=name, text=TEXTS[0])
    for _ in range(20):
        visitor.act(chance)
        check(visitor, model)
    before = visitor.app
    again = open_link(**before.query_params)
    assert [text.value for text in again.text] == [text.value for text in before.text]
    assert again._sent("html") == before._sent("html")


def test_a_picked_filter_stays_through_a_switch_and_stays_off(open_link, monkeypatch):
    visitor = Visitor(open_link, monkeypatch, text=TEXTS[0], reason="2")
    index = visitor.view.shown.filter
    visitor.flip("dynamic")
    assert visitor.view.shown.filter == index
    visitor.flip("mute")
    visitor.flip("static")
    assert visitor.view.trace.change.mute == {("conv1", index)}
    assert visitor.app.query_params["filter"] == str(index)


def test_a_click_on_a_pinned_row_loses_no_sentence(open_link, monkeypatch):
    pins = [f"Sentence {number}" for number in range(9)]
    visitor = Visitor(open_link, monkeypatch, text="Mine", pin=pins)
    visitor.run(lambda view: view.pick_cell({"row": 3, "position": 0}))
    assert visitor.view.text == pins[2]
    assert set(visitor.view.rows) == {"Mine", *pins}
