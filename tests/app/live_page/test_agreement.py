"""The live page's JavaScript, held to Python's results."""

import json
import random
import re
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from tfvis import TfvisError, load
from tfvis.charts import account_html, render, sampling_spec
from tfvis.library import DEFAULT_MODEL, Library
from tfvis.negation import FILLERS, PRESETS, joint_table, opening_pair, pull_apart, summary
from tfvis.networks.architectures import build_network
from tfvis.research.datasets import load_dataset
from tfvis.text.labelled import THREE_WAY_SENTIMENT
from tfvis.text.tokens import TOKENIZERS
from tfvis.web.wording import EXAMPLES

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


def is_same(ours, theirs):
    """A figure that lies on the edge between two roundings may fall either way."""
    ours, theirs = (re.split(r"(\d+\.\d+)", text) for text in (ours, theirs))
    figures = [list(map(float, parts[1::2])) for parts in (ours, theirs)]
    return ours[::2] == theirs[::2] and figures[0] == pytest.approx(figures[1], abs=0.11)


def differing_verdicts(live, model, questions):
    """Asks the page and Python about each text, its two tokens and its fillers."""
    ask = """all => all.map(settings => {
        history.replaceState(null, '', `#${new URLSearchParams(settings)}`);
        dispatchEvent(new Event('hashchange'));
        return ['verdict', 'line'].map(id => document.getElementById(id).textContent);
    })"""
    links = [
        {"text": text, "words": f"{first},{second}", "apart": "on", "fillers": "|".join(fillers)}
        for text, (first, second), fillers in questions
    ]
    answers, differing = map(" ".join, live.page.evaluate(ask, links)), []
    for (text, (first, second), fillers), ours in zip(questions, answers, strict=True):
        try:
            pulled = summary(pull_apart(model, text, first, second, fillers))
        except TfvisError as refusal:
            pulled = str(refusal)
        theirs = f"{model.trace(text).pair(first, second).verdict} {pulled}"
        if not is_same(ours, theirs):
            differing.append((text, fillers, ours, theirs))
    return differing


@pytest.mark.parametrize(
    ("predictor", "labels", "band"),
    [("pointer", THREE_WAY_SENTIMENT, 2.0), ("conv", ("a", "b", "c"), None)],
)
def test_random_pairs_and_fillers_get_pythons_verdicts(
    open_page, random_model, predictor, labels, band
):
    model, chance = random_model("mccnn", predictor, labels, band), random.Random(0)
    model.network.output.weight.mul_(4)  # so that many pairs act together
    words = [*model.vocabulary.words[2:], "isn't", "zzz"]
    questions = []
    for _ in range(40):
        text = " ".join(chance.choices(words, k=chance.randint(2, 9)))
        fillers = [" ".join(chance.choices(words, k=chance.randint(0, 4))) for _ in range(3)]
        questions.append((text, chance.sample(range(len(model.read(text).tokens)), 2), fillers))
    questions.append(("not good", (0, 1), list("abcdefghi")))
    assert differing_verdicts(open_page(model), model, questions) == []
    pairs = [model.trace(text).pair(*tokens) for text, tokens, _ in questions]
    assert {(False, False), (True, False), (True, True)} == {(p.together, p.skip) for p in pairs}


def test_the_shipped_page_gives_pythons_verdicts_despite_its_rounding(shipped):
    model, chance, questions = load(DEFAULT_MODEL), random.Random(0), []
    parts = (
        ("The soup", "My room", "Honestly, this phone", "The cat sat down, and the ending"),
        ("is not", "wasn't", "was never", "is hardly", "is warm and", "is slow but"),
        ("", "very", "all that", ", to my surprise,"),
        ("good.", "bad!", "tasty", "funny", "on the mat.", "clean, and the staff were rude."),
    )
    for _ in range(40):
        text = " ".join(map(chance.choice, parts))
        tokens = model.read(text).tokens
        negators = [at for at, word in enumerate(tokens) if word in ("not", "n't", "never")]
        first = chance.choice(negators or range(len(tokens) - 1))
        second = chance.randrange(first + 1, len(tokens))
        questions.append((text, (first, second), chance.sample(FILLERS, 2)))
    assert len(differing_verdicts(shipped, model, questions)) <= 2


def test_it_opens_on_the_apps_pair(shipped):
    model = load(DEFAULT_MODEL)
    for text in (*EXAMPLES, "not good"):
        shipped.go(text=text)
        pair = opening_pair(model.trace(text))
        assert (
            is_same(shipped.text("#verdict"), pair.verdict)
            if pair
            else "Pick" in shipped.text("#verdict")
        )


def test_the_presets_and_the_twin_in_the_file_are_pythons(shipped):
    model = load(DEFAULT_MODEL)
    twin = load(Library().twin_of(model))
    for number, preset in enumerate(PRESETS):
        shipped.go(view="negation", preset=number)
        rows = pull_apart(model, preset.text, *preset.tokens(model), preset.fillers)
        assert shipped.text("#line").startswith(summary(rows, preset.leans))
    right = (twin.predict([row.text for row in rows])["label"] == preset.leans).sum()
    expect(shipped.page.locator("#line")).to_contain_text(f"twin is right in {right} of")
    points = shipped.page.locator("#joint .mark-symbol.role-mark path")
    expected = joint_table(rows, twin)["joint"].abs().tolist()
    expect(points).to_have_count(len(expected))
    labels = points.evaluate_all("all => all.map(each => each.__data__.datum.joint)")
    assert list(map(abs, labels)) == pytest.approx(expected, abs=0.1)


def check_figure(page, selector, spec):
    """The same words and figures, at the same places."""
    width = page.locator(selector).evaluate("place => place.clientWidth")
    printed = render(spec | {"usermeta": {"print": {"width": width}}}, "svg").decode()
    labels = """svg => [...svg.querySelectorAll('.mark-text.role-mark text')]
        .filter(each => each.textContent).map(each => each.textContent)"""
    parsed = "new DOMParser().parseFromString(svg, 'image/svg+xml')"
    expected = page.evaluate(f"svg => ({labels})({parsed})", printed)
    drawn = page.locator(f"{selector} .mark-text.role-mark text").filter(has_text=re.compile("."))
    expect(drawn).to_have_text(expected)
    places = page.locator(f"{selector} .mark-symbol.role-mark path").evaluate_all(
        "all => all.map(each => each.__data__.datum).filter(tap => 'kind' in tap).map(tap => tap.x)"
    )
    taps = [tap["x"] for tap in spec["datasets"]["taps"]]
    assert places[: len(taps)] == pytest.approx(taps, abs=0.05)


@pytest.mark.parametrize(("labels", "band"), [(("a", "b", "c"), None), (THREE_WAY_SENTIMENT, 6.0)])
def test_it_draws_pythons_reasons_and_figure(open_page, random_model, texts, labels, band):
    model = random_model("mccnn", "pointer", labels, band)
    live = open_page(model)
    why = """html => new DOMParser().parseFromString(html, 'text/html')
        .querySelector('.why').textContent"""
    for text, offsets, settings in (
        (texts[5], "all", {"filter": 0}),
        (texts[4], "static", {"filter": 1, "dynamic": "off"}),
        (f"{texts[6]} isn't {texts[5]}", "none", {"filter": 2, "dynamic": "off", "static": "off"}),
        ("فيلم جيد", "all", {"filter": 5}),
    ):
        live.go(text=text, words="0,1", **settings)
        trace = model.trace(text, offsets=offsets)
        account = account_html(trace.account(), clickable=True)
        assert is_same(live.text("#why"), live.page.evaluate(why, account))
        assert live.text("#answer-notes").startswith(trace.account().doubt)
        view = trace.view("conv1", settings["filter"], picked=(0, 1))
        assert live.text("#figure-notes") == " ".join(view.notes)
        check_figure(live.page, "#figure5", sampling_spec([view]))


def test_constants_that_share_a_name_with_pythons_share_its_value(root):
    ported = (
        "tfvis.text",
        "tfvis.explain",
        "tfvis.negation",
        "tfvis.charts.sampling",
        "tfvis.charts.account",
    )
    ours = [vars(module) for name, module in sys.modules.items() if name.startswith(ported)]
    scripts = "".join(path.read_text("utf-8") for path in root.glob("tfvis/web/*/*.js"))
    compared = 0
    for name, spelled in re.findall(
        r'^(?:export )?const ([A-Z_]+) = ([\d./_ ]+|"[^"]*");', scripts, re.M
    ):
        is_text = spelled.startswith('"')
        value = json.loads(spelled) if is_text else float(Fraction(spelled.replace(" ", "")))
        theirs = [names[key] for names in ours for key in (name, f"_{name}") if key in names]
        theirs = [getattr(each, "pattern", each) for each in theirs]
        assert value in theirs or not theirs, name
        compared += bool(theirs)
    assert compared >= 40


def test_the_shipped_file_is_small(shipped_file):
    assert shipped_file.stat().st_size <= 20_000_000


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
