"""The live page's JavaScript, held to Python's results."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tfvis import load
from tfvis.charts import account_html, render, sampling_spec
from tfvis.explain.views import filter_line, switches_line, top_view
from tfvis.library import DEFAULT_MODEL
from tfvis.negation import PRESETS, fill
from tfvis.networks.architectures import build_network
from tfvis.research.datasets.readers import load_dataset
from tfvis.text.labelled import THREE_WAY_SENTIMENT
from tfvis.text.tokens import TOKENIZERS

AWKWARD = [
    "It ISN’T good… but I can't, cannot, dont; it 's ``so'' -- $1,000.50",
    "not goooood, so very baaad 👍🏽 <3",
    "the film is bad. Sent from my phone",
    "!",
]


def plain_twin(model):
    config, words = model.network.config.plain_twin(), model.network.words.weight
    network = build_network(config, words, len(model.labels))
    return replace(model, network=network.eval().requires_grad_(False))


@pytest.mark.parametrize(
    ("predictor", "version", "labels", "band"),
    [
        ("pointer", 3, ("a", "b", "c"), None),
        ("pointer", 3, THREE_WAY_SENTIMENT, 2.0),
        ("conv", 1, ("no", "yes"), None),
        ("plain", 2, ("no", "yes"), None),
    ],
)
def test_it_explains_as_python_does(
    open_page, random_model, texts, predictor, version, labels, band
):
    model = random_model("mccnn", predictor.replace("plain", "conv"), labels, band)
    model = replace(model, tokenizer=TOKENIZERS[version].ignoring("sent from my phone"))
    model = plain_twin(model) if predictor == "plain" else model
    live = open_page(model, own_words=True)
    expect(live.page.locator("#reading-notes")).to_contain_text("ignores “sent from my phone”")
    cases = [*texts, *AWKWARD, f"{'zzz ' * 300}{texts[6]}"]
    for text, found in zip(cases, live.explain(cases), strict=True):
        trace = model.trace(text)
        reasons = trace.reasons()
        assert (found["tokens"], found["read_as"]) == (trace.tokens, trace.read_as)
        assert found["probabilities"] == pytest.approx(trace.probabilities.to_dict(), abs=1e-3)
        for column in ("pattern", "towards", "skip"):
            assert [row[column] for row in found["reasons"]] == reasons[column].tolist()
        for column in ("effect", "joint"):
            values = [row[column] or 0 for row in found["reasons"]]
            assert values == pytest.approx(reasons[column].fillna(0).tolist(), abs=1e-2)


def test_a_phrase_with_a_hidden_name_is_still_taken_out(open_page, known_model):
    model = replace(known_model, tokenizer=known_model.tokenizer.ignoring("so good, Bad Przybylak"))
    found = open_page(model).explain(["it is bad so good, Bad Przybylak", "so good, but bad"])
    assert [" ".join(each["tokens"]) for each in found] == ["it is bad", "so good , but bad"]


def check_same(ours, theirs):
    """A figure that lies on the edge between two roundings may fall either way."""
    ours, theirs = (re.split(r"(\d+\.\d)", text) for text in (ours, theirs))
    assert ours[::2] == theirs[::2]
    assert list(map(float, ours[1::2])) == pytest.approx(list(map(float, theirs[1::2])), abs=0.11)


def check_sentence_view(live, model, text, offsets="all", **settings):
    page = live.page
    live.go(text=text, **settings)
    trace = model.trace(text, offsets=offsets)
    index, position = top_view(trace, "conv1", "reason")
    if "filter" in settings:
        index, position = settings["filter"], settings.get("position")
    view = trace.view("conv1", index, position)
    account = account_html(trace.account(), switches_line(trace), clickable=True)
    text_of = "html => new DOMParser().parseFromString(html, 'text/html').body.textContent"
    check_same(page.locator("#account").text_content(), page.evaluate(text_of, account))
    is_quiet = "filter" not in settings and not trace.account().reasons
    line = "No word counts for much here. " * is_quiet + filter_line(trace, view)
    check_same(page.locator("#line").text_content(), line)
    assert page.locator("#figure-notes").text_content() == " ".join(view.notes)
    printed = render(sampling_spec([view]), "svg").decode()
    labels = "svg => [...new DOMParser().parseFromString(svg, 'image/svg+xml')"
    labels += ".querySelectorAll('.mark-text.role-mark text')].map(each => each.textContent)"
    drawn = page.locator("#figure5 .mark-text.role-mark text")
    # Whether there is room for the padding's name depends on the chart's width.
    expected = [label for label in page.evaluate(labels, printed) if label not in ("", "padding")]
    expect(drawn.filter(has_text=re.compile(r"^(?!padding$)."))).to_have_text(expected)


@pytest.mark.parametrize(("labels", "band"), [(("a", "b", "c"), None), (THREE_WAY_SENTIMENT, 6.0)])
def test_it_shows_what_the_sentence_page_shows(open_page, random_model, texts, labels, band):
    model = random_model("mccnn", "pointer", labels, band)
    live = open_page(model)
    check_sentence_view(live, model, texts[5])
    check_sentence_view(live, model, texts[4], "static", filter=1, position=2, dynamic="off")
    long_text = f"{texts[6]} isn't {texts[5]}"
    check_sentence_view(live, model, long_text, "none", dynamic="off", static="off")
    check_sentence_view(live, model, "فيلم جيد", filter=5)


def test_a_capture_has_its_four_small_answers(open_page, known_model):
    live = open_page(known_model)
    check_sentence_view(live, known_model, "it is not so very goooood")
    expect(live.page.locator("#account .pair > span")).to_have_count(4)
    expect(live.page.locator("#account")).to_contain_text("“goooood” is read as “good”")


def test_the_shipped_file_is_small(shipped_file):
    assert shipped_file.stat().st_size <= 20_000_000


def test_the_twin_in_the_file_answers_as_pythons(shipped):
    model, twin = load(DEFAULT_MODEL), load("sentiment-mccnn")
    frame, fillers = "the pizza was not ___ tasty", "very | really quite | , as usual,"
    for demo in ((frame, fillers), next(iter(PRESETS.values()))):
        shipped.go(view="negation", frame=demo[0], fillers=demo[1])
        filled = fill(demo[0], demo[1].split("|"), model.tokenizer)
        expect(shipped.page.locator("#gaps tbody tr")).to_have_count(len(filled))
        for row, sentence in zip(shipped.cells("#gaps"), filled, strict=True):
            assert row[:2] == [sentence.text, str(sentence.gap)]
            runs = ((model, "all"), (model, "static"), (twin, "all"))
            for cell, (each, offsets) in zip(row[2:], runs, strict=True):
                label, percent = cell.split()[:2]
                chance = each.trace(sentence.text, offsets).probabilities[label]
                assert float(percent[:-1]) / 100 == pytest.approx(chance, abs=0.02)


def test_rounding_changes_little_on_sst_dev(shipped, data_dir):
    texts = [text for text, _ in load_dataset("sst1", data_dir).dev]
    explain = "texts => Promise.all(texts.map(tfvis.explain)).then(JSON.stringify)"
    found = json.loads(shipped.page.evaluate(explain, texts))
    model = load(DEFAULT_MODEL)
    reasons = model.reasons(texts).groupby("row").first()
    leads = dict(
        zip(reasons.index, zip(reasons["tokens"], reasons["skip"], strict=True), strict=True)
    )
    same_lead = 0
    for index, expected in enumerate(model.predict(texts).filter(like="p_").to_numpy()):
        theirs = found[index]
        assert theirs["read_as"] == model.read(texts[index]).read_as
        assert list(theirs["probabilities"].values()) == pytest.approx(expected, abs=0.02)
        worded = ((tuple(row["tokens"]), row["skip"]) for row in theirs["reasons"] if row["tokens"])
        same_lead += next(worded, None) == leads.get(index)
    assert same_lead >= 0.95 * len(texts)
