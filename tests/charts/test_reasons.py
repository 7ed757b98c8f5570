import re
from xml.etree import ElementTree

import pytest

from tfvis import charts
from tfvis.charts import style
from tfvis.explain import filter_line

THREE = ("negative", "neutral", "positive")
KINDS = [(("negative", "positive"), None), (THREE, 1.1), (tuple("abcd"), None)]


def parsed(html):
    return ElementTree.fromstring(re.sub(r"<style>.*</style>", "", html, flags=re.S))


def bars_of(account):
    return charts.reasons_chart(account).layer[1].data.values


def figures(account):
    cells = parsed(charts.account_html(account)).findall(".//*[@class='figure']")
    return [float(cell.text.replace("−", "-")) for cell in cells]


@pytest.mark.parametrize(("labels", "band"), KINDS)
def test_the_printed_figures_add_up_and_match_the_chart(random_model, texts, labels, band):
    model = random_model("mccnn", labels=labels, band=band)
    for text in texts:
        for versus in (None, labels[-1]):
            account = model.trace(text).account(labels[0] if versus else None, versus)
            *parts, total = figures(account)
            assert sum(parts) == pytest.approx(total, abs=1e-9)
            assert abs(total) == round(abs(account.margin), account.digits)
            bars = bars_of(account)
            assert [bar["length"] for bar in bars] == [*parts, total]
            numbers = charts.reasons_numbers(account)
            assert numbers["effect"].tolist() == [*parts, total]
            assert numbers["pattern"].tolist()[-3:] == ["the rest", "baseline", "together"]


@pytest.mark.parametrize(("labels", "band"), KINDS[:2])
def test_negative_keeps_its_sign_and_colour_in_every_picture(random_model, texts, labels, band):
    model = random_model("mccnn", labels=labels, band=band)
    looks = {"negative": ("−", style.NEGATIVE), "positive": ("+", style.POSITIVE)}
    for text in texts:
        for label in looks:
            trace = model.trace(text).towards(label)
            for bar in bars_of(trace.account()):
                if bar["towards"] in looks:
                    assert (bar["figure"][0], bar["colour"]) == looks[bar["towards"]]


@pytest.mark.parametrize("labels", [THREE, tuple("abcdef"), (*THREE, "mixed"), ("ham", "spam")])
def test_each_class_has_a_colour_of_its_own(labels):
    colours = {style.class_colour(labels, label) for label in labels}
    assert len(colours - {style.TAP, style.ACTIVATION}) == len(labels)


def test_a_neutral_total_lies_inside_the_band(random_model):
    account = random_model("mccnn", labels=THREE, band=40).trace("it is good").account()
    html = parsed(charts.account_html(account))
    band = float(re.search(r"[\d.]+", html.find("*[@class='why']").get("style"))[0])
    total = html.find(".//*[@class='total']")
    assert float(re.search(r"width:([\d.]+)", total.find(".//i").get("style"))[1]) < band < 50
    assert "".join(total.itertext()).endswith("neutral")
    assert "Neutral, because" in "".join(html.itertext())
    assert "neutral ±40.0" in charts.render(charts.reasons_chart(account), "svg").decode()


@pytest.mark.parametrize("beyond", [-0.03, -0.002, 0.002, 0.03])
def test_a_total_at_the_bands_edge_has_enough_digits_to_tell(random_model, beyond):
    model = random_model("mccnn", labels=THREE, band=1)
    model.network.neutral.fill_((abs(model.trace("it is good").margin) - beyond) / 2)
    account = model.trace("it is good").account()
    band = float(re.search(r"±([\d.]+)", charts.account_html(account))[1])
    *parts, total = figures(account)
    assert (abs(total) - band) * beyond > 0
    assert sum(parts) == pytest.approx(total, abs=1e-9)


def test_a_capture_has_an_arc_and_a_badge(known_model):
    trace = known_model.trace("it is not so good <b>")
    account = trace.account()
    html = parsed(charts.account_html(account))
    assert "".join(html.find(".//*[@class='text']").itertext()) == "it is not so good <b>"
    assert "".join(html.find(".//*[@class='arc']").itertext()) == "not so good"
    assert "not … good skip capture" in "".join(html.itertext())


def test_a_filters_line_never_contradicts_its_bar(random_model, texts):
    model, checked = random_model("mccnn"), 0
    for trace in map(model.trace, texts):
        for reason in trace.shown_reasons:
            for firing in reason.firings:
                line = filter_line(
                    trace, trace.view(filter=firing.filter, position=firing.position)
                )
                if "barely" not in line:
                    checked += 1
                    assert f"gives {abs(firing.effect):.1f} " in line
                    assert (
                        f"{abs(reason.effect):.1f} towards {trace.labels[reason.towards]}" in line
                    )
    assert checked > 10
