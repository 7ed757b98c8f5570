import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tfvis import TfvisError
from tfvis.charts import sampling_chart, sampling_spec, save, shapes_chart
from tfvis.charts.export import render
from tfvis.charts.markup import probability_row


def labels(svg):
    return ["".join(node.itertext()) for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_marks_stand_at_the_traces_locations(any_model, texts):
    trace = any_model.trace(texts[4])
    view = trace.view()
    taps = trace.taps().query(f"layer == 'conv1' and filter == {view.filter}")
    marks = sampling_spec([view])["datasets"]
    drawn = sorted(marks["taps"], key=lambda tap: tap["tap"])
    assert [tap["location"] for tap in drawn] == taps["location"].tolist()
    assert [tap["base"] for tap in drawn] == taps["base"].tolist()
    words = [(word["position"], word["word"]) for word in marks["words"]]
    assert words == list(enumerate(trace.tokens))


def test_typing_changes_only_the_data(random_model):
    model = random_model()
    first, second = (
        sampling_spec([model.trace(text).view(filter=index)]) | {"datasets": 0, "usermeta": 0}
        for text, index in (("good", 0), ("zzz " * 60, 5))
    )
    assert first == second


def test_the_peak_stands_over_the_word_that_caused_it(any_model, texts):
    for text in texts[2:6]:
        trace = any_model.trace(text)
        for index in range(6):
            view = trace.view(filter=index)
            curve = sampling_spec([view])["datasets"]["curve"]
            assert {point["place"] - point["position"] for point in curve} == {view.shift}
            if view.read:
                assert max(curve, key=lambda point: point["activation"])["place"] in view.read
            assert trace.view(filter=index, position=0).shift == view.shift


def test_a_tap_is_drawn_by_how_much_it_matters(known_model):
    view = known_model.trace("it is not so good").view(filter=0)
    marks = sampling_spec([view])["datasets"]
    assert [tap["weight"] for tap in marks["taps"]] == pytest.approx([0, 0, 0, 1, 1], abs=0.01)
    assert view.sum == "0.0 + 0.0 + 0.0 + 2.0 + 2.0 − 3.0 (bias) = 1.0"


def test_the_printed_scores_and_bias_add_up_to_the_printed_activation(any_model, texts):
    for text in texts:
        view = any_model.trace(text).view()
        terms = re.findall(r"-?[\d.]+", view.sum.replace("− ", "-"))
        *parts, total = map(float, terms)
        assert sum(parts) == pytest.approx(total) == round(view.activation, 1)
        assert parts[-1] == pytest.approx(view.bias, abs=0.05 * len(terms))


def test_a_deeper_layer_prints_the_words_that_it_names(random_model):
    trace = random_model().trace("it is not so very good , but the film is bad " * 9)
    view = trace.view("conv2")
    printed = "".join(labels(render(sampling_chart(view), "svg")))
    carrying = view.taps.query("carries != ''")
    assert len(carrying)
    assert all(words in printed for words in carrying["carries"])


def test_a_layer_that_knows_no_words_says_that_it_shows_positions(known_model):
    view = replace(known_model.trace("not so good").view(), knows_words=False)
    assert "so it shows positions" in " ".join(labels(render(sampling_chart(view), "svg")))


@pytest.mark.parametrize(("text", "direction"), [("good film", 1), ("فيلم جيد", -1)])
def test_words_run_the_way_that_they_are_read(random_model, text, direction):
    svg = ElementTree.fromstring(random_model().trace(text)._repr_svg_())
    places = {node.text: node.get("transform") for node in svg.findall(".//{*}text")}
    first, second = (float(re.search(r"[\d.]+", places[word])[0]) for word in text.split())
    assert (second - first) * direction > 0


@pytest.mark.parametrize("text", ["good", "so so so", "$5 and $10 *stars* <b> 😀 漢字 \x01"])
def test_words_are_drawn_as_typed(random_model, text):
    trace = random_model().trace(text)
    words = [token.replace("\x01", "\ufffd") for token in trace.tokens]
    assert " ".join(words) in " ".join(labels(trace._repr_svg_()))


def test_a_long_text_opens_at_the_peak(known_model):
    view = known_model.trace("so " * 700 + "not very good " + "so " * 300).view(filter=0)
    words = [word["word"] for word in sampling_spec([view])["datasets"]["words"]]
    assert len(words) < 40
    assert "not very good" in " ".join(words)


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_charts_are_saved(random_model, tmp_path, kind, start):
    save(shapes_chart(random_model().shapes()), tmp_path / f"shapes.{kind}")
    assert (tmp_path / f"shapes.{kind}").read_bytes().startswith(start)
    with pytest.raises(TfvisError, match="already exists"):
        save(shapes_chart(random_model().shapes()), tmp_path / f"shapes.{kind}")


def test_an_export_is_white_and_captioned(known_model):
    chart = sampling_chart(known_model.trace("not so good", "static").view(filter=0))
    svg = render(chart, "svg")
    assert ElementTree.fromstring(svg)[0].get("fill") == "white"
    assert "known, conv1, filter 0, dynamic offsets off" in labels(svg)
    with pytest.raises(TfvisError, match="svg, png, pdf"):
        render(chart, "gif")


def test_labels_stay_text_in_html(known_model):
    chances = known_model.predict("good").filter(like="p_").iloc[0].to_numpy()
    html = probability_row(["<b>", "&"], {"<i>": chances})
    assert "".join(ElementTree.fromstring(html).itertext()) == "<i><b> 11.9%& 88.1%"
