"""The page that needs no server, held to Python's results."""

import json
import random
from dataclasses import replace
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect

from tfvis import TfvisError
from tfvis.charts import account_html
from tfvis.charts.export import render
from tfvis.charts.figure5.marks import sampling_spec
from tfvis.cli.main import tfvis
from tfvis.explain.views.filter_view import filter_view
from tfvis.explain.views.lines import filter_line, switches_line
from tfvis.model import load
from tfvis.networks.architectures import build_network
from tfvis.research.datasets.readers import load_dataset
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vocabulary import Vocabulary
from tfvis.web import document

NAME = "sentiment-tf-mccnn"
HOSTILE = "</script><img src=x onerror=alert(1)><!--"
AWKWARD = [
    "It ISN’T good… but I can't, cannot, dont; it 's ``so'' -- $1,000.50 -LRB-ok-RRB- a\\/b",
    "Straße ﬁlm ＧＯＯＤ cafe\u0301 ΟΔΟΣ İ so\u00adft\u200bgood ´s ½ ٣.٥ _x_ constructor __proto__",
    "👩‍👩‍👧👍🏽❤️ 🇫🇷🇩🇪 1️⃣ :) :-(( :(a 不好看isn't好 ﾀﾞﾒだ ไม่ดี 좋은 فيلم नहीं",
    "isn&#39;t isn&amp;#x27;t isn ' t&nbsp;<br />bad &notes; &#0;&#150;&#xD800;&#xFFFF;&#9999999;",
    HOSTILE,
    "!",
]
EXPLAIN = "texts => Promise.all(texts.map(tfvis.explain))"


@pytest.fixture
def open_page(page, tmp_path, monkeypatch):
    """Leaves out the presets after the first, which are slow to draw and all made alike."""
    monkeypatch.setattr("tfvis.web.exhibits.PRESETS", {"gap": ("not ___ good", "so | so very")})

    def run(model, **options):
        path = tmp_path / "page.html"
        path.write_text(document.page_html(model, **options), "utf-8")
        page.goto(path.as_uri())

    return run


def plain_twin(model):
    network = build_network(model.network.config.plain_twin(), model.network.words.weight, 2)
    return replace(model, network=network.eval().requires_grad_(False))


def set_fragment(page, **settings):
    page.evaluate("fragment => { location.hash = fragment }", urlencode(settings))


@pytest.mark.parametrize(
    ("predictor", "version", "labels"),
    [("pointer", 2, ("a", "b", "c")), ("conv", 1, ("no", "yes")), ("plain", 2, ("no", "yes"))],
)
def test_it_explains_as_python_does(
    page, open_page, random_model, texts, predictor, version, labels
):
    model = random_model("mccnn", predictor.replace("plain", "conv"), labels)
    model = replace(model, tokenizer=TOKENIZERS[version])
    model = plain_twin(model) if predictor == "plain" else model
    open_page(model)
    cases = [*texts, *AWKWARD]
    for text, found in zip(cases, page.evaluate(EXPLAIN, cases), strict=True):
        trace = model.trace(text)
        reasons = trace.reasons()
        assert found["tokens"] == model.tokenizer.split(text)
        assert found["probabilities"] == pytest.approx(trace.probabilities.to_dict(), abs=1e-3)
        assert [tuple(row["tokens"]) for row in found["reasons"]] == reasons["tokens"].tolist()
        effects = [row["effect"] for row in found["reasons"]]
        assert effects == pytest.approx(reasons["effect"].tolist(), abs=1e-2)

    chance = random.Random(0)
    pieces = [*"".join(AWKWARD), *" ".join(AWKWARD).split(), *"   "]
    jumbles = ["a" + "".join(chance.choices(pieces, k=12)) for _ in range(200)]
    found = [each["tokens"] for each in page.evaluate(EXPLAIN, jumbles)]
    assert found == [model.tokenizer.split(text) for text in jumbles]


def test_it_shows_what_the_sentence_page_shows(page, open_page, random_model, texts):
    model = random_model("mccnn", "pointer", ("a", "b", "c"))
    open_page(model)
    text_of = "html => new DOMParser().parseFromString(html, 'text/html').body.textContent"
    cases = [
        (texts[5], {}, "all"),
        (texts[4], {"filter": 1, "position": 2, "dynamic": "off"}, "static"),
        (f"{texts[6]} isn't {texts[5]}", {"dynamic": "off", "static": "off"}, "none"),
        ("فيلم جيد", {"filter": 5}, "all"),
    ]
    for text, settings, offsets in cases:
        set_fragment(page, text=text, **settings)
        trace = model.trace(text, offsets=offsets)
        view = filter_view(trace, None, settings.get("filter"), settings.get("position"))
        account = account_html(trace.account(), switches_line(trace), clickable=True)
        expect(page.locator("#account")).to_have_text(page.evaluate(text_of, account))
        expect(page.locator("#line")).to_have_text(filter_line(trace, view))
        printed = render(sampling_spec([view]), "svg").decode()
        labels = "svg => [...new DOMParser().parseFromString(svg, 'image/svg+xml')"
        labels += ".querySelectorAll('.mark-text.role-mark text')].map(each => each.textContent)"
        drawn = page.locator("#figure5 .mark-text.role-mark text")
        expect(drawn).to_have_text(page.evaluate(labels, printed))


def test_it_works_by_keyboard_and_its_address_restores_the_view(page, open_page, known_model):
    open_page(known_model)
    page.get_by_label("Type a sentence").fill("not so very good")
    expect(page.locator("#account strong")).to_contain_text("negative")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#account [aria-pressed=true]")).to_be_focused()
    expect(page.locator("#line")).to_contain_text("Filter 1 read “good”")
    page.get_by_label("Dynamic offsets", exact=True).press("Space")
    page.get_by_label("Grow the gap").press("End")
    page.locator("#figure5 .mark-rect path").nth(3).click(position={"x": 9, "y": 9})
    settings = {"text": ["not so very good"], "dynamic": ["off"], "gap": ["2"], "position": ["1"]}
    assert parse_qs(urlsplit(page.url).fragment) == settings

    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("#account strong")).to_contain_text("positive")
    expect(page.locator("#gap-line")).to_contain_text("“not so very good”, with a gap of 2")
    expect(page.locator("#shapes svg")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert Axe().run(page).response["violations"] == []

    for text, notice in (("a " * 10_001, "limit of 10,000 tokens"), (" ", "Type a sentence above")):
        page.get_by_label("Type a sentence").fill(text)
        expect(page.get_by_role("status")).to_contain_text(notice)


def test_text_stays_text_in_a_frame_that_can_ask_for_nothing(page, tmp_path, random_model):
    model = random_model("mccnn", labels=(HOSTILE[:30] + '\\"', '\\"\n'))
    words = Vocabulary([HOSTILE, *model.vocabulary.words[3:]])
    model = replace(model, name=HOSTILE, vocabulary=words, recipe={"description": HOSTILE})
    (tmp_path / "page.html").write_text(document.page_html(model, text=HOSTILE), "utf-8")
    (tmp_path / "site.html").write_text('<iframe sandbox="allow-scripts" src="page.html">')
    requests = []
    page.on("request", lambda request: requests.append(request.url.rsplit("/")[-1]))
    page.goto((tmp_path / "site.html").as_uri())
    frame = page.frames[1]
    expect(frame.get_by_label("Type a sentence")).to_have_value(HOSTILE)
    expect(frame.locator("#card")).to_contain_text("<img src=x")
    frame.get_by_label("Type a sentence").fill("<b> good")
    expect(frame.locator("#figure5").get_by_text("good", exact=True)).to_be_attached()
    labels = "async () => Object.keys((await tfvis.explain('good')).probabilities)"
    assert frame.evaluate(labels) == list(model.labels)
    expect(frame.locator("#gap-curve svg")).to_contain_text("probability of")
    assert frame.locator("img").count() == 0
    assert frame.evaluate("fetch('data:,').then(() => 'allowed', () => 'refused')") == "refused"
    assert requests == ["site.html", "page.html"]


@pytest.fixture(scope="module")
def shipped_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "demo.html"
    result = CliRunner().invoke(tfvis, ["page", NAME, "--out", str(path)])
    assert (result.exit_code, result.stderr) == (0, "")
    return path


def test_a_shipped_models_file_is_small(shipped_page):
    assert shipped_page.stat().st_size <= 13_000_000


def test_rounding_changes_little_on_sst_dev(page, shipped_page, data_dir):
    texts = [text for text, _ in load_dataset("sst1", data_dir).dev]
    page.goto(shipped_page.as_uri())
    found = json.loads(page.evaluate(f"texts => ({EXPLAIN})(texts).then(JSON.stringify)", texts))
    same_lead = 0
    model = load(NAME)
    leads = model.reasons(texts).groupby("row")["tokens"].first()
    for index, expected in enumerate(model.predict(texts).filter(like="p_").to_numpy()):
        tokens, chances, theirs = found[index].values()
        assert tokens == model.read(texts[index]).tokens
        assert list(chances.values()) == pytest.approx(expected, abs=0.02)
        lead = next((tuple(row["tokens"]) for row in theirs if row["tokens"]), None)
        same_lead += lead == leads.get(index)
    assert same_lead >= 0.95 * len(texts)


def test_a_dcnn_is_told_what_can_be_exported(random_model):
    with pytest.raises(TfvisError, match=r"is a DCNN.*Any MCCNN can be exported"):
        document.page_html(random_model("dcnn"))
