import random
from html.parser import HTMLParser

import pandas as pd
import pytest
from click.testing import CliRunner

import tfvis
from tfvis.cli import score

MARKUP = '<img src="pixel.png"><b>{{ 1 + 1 }}</b>'
WORDS = "the film is not very so good bad but it".split()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), ""
        self.feed(html)
        self.words = " ".join(self.words.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.words += data


def test_it_has_every_part_and_keeps_text_as_text(random_model):
    labels = ("<i>x</i>", "<script>y")
    model, other = (random_model("mccnn", labels=labels) for _ in range(2))
    chance = random.Random(0)
    texts = [f"{' '.join(chance.choices(WORDS, k=6))} {MARKUP}" for _ in range(40)]
    truth = chance.choices(labels, k=40)
    index = [f"T{number}" for number in range(40)]
    page = Page(tfvis.report(model, pd.Series(texts, index), truth, versus=other))
    assert not page.tags & {"script", "img", "i", "link", "a"}
    assert not page.attributes & {"src", "href"}
    assert MARKUP in page.words and labels[1] in page.words
    assert page.words.index("quotes the texts") < page.words.index("How well it does")
    assert f"right on {(model.predict(texts)['label'] == truth).mean():.1%} of 40" in page.words
    parts = ("TF-IDF", "confusion matrix", "Compared", "worst mistakes", "Suspect", "relies on")
    assert [part for part in (*parts, "Read 40 row") if part not in page.words] == []


def test_texts_without_labels_still_get_their_patterns(known_model):
    page = Page(tfvis.report(known_model, ["it is not so good", ""]))
    assert "no accuracy" in page.words and "it is not so good" in page.words
    assert "no accuracy" in Page(tfvis.report(known_model, [""], ["positive"])).words


def test_many_classes_and_huge_cells_stay_under_5_mb(random_model):
    labels = tuple(f"{number}{'&' * 300}" for number in range(500))
    chance, long_word = random.Random(0), "𐐨" * 60
    texts = [f" {long_word} ".join(chance.choices(WORDS, k=9)) for _ in labels]
    model = random_model("mccnn", labels=labels)
    html = tfvis.report(model, [*texts, "& " * 9_000], labels + labels[:1])
    assert "classes that are confused most" in html
    assert len(html.encode()) < 5_000_000


def test_the_command_writes_once_and_never_over_its_input(root, tmp_path):
    sample, out = root / "app/views/data/sample.csv", tmp_path / "report.html"

    def run(file, *flags):
        return CliRunner().invoke(
            score.report, ["sst2-tf-mccnn", str(file), f"--out={out}", *flags]
        )

    assert run(sample, "--versus=sst2-mccnn").exit_code == 0
    assert "Compared with sst2-mccnn" in Page(out.read_text("utf-8")).words
    assert "already exists" in str(run(sample).exception)
    assert run(sample, "--overwrite").exit_code == 0
    assert "Compared with" not in out.read_text("utf-8")
    assert "being read" in str(run(out, "--overwrite").exception)
    with pytest.raises(tfvis.TfvisError, match="already exists"):
        tfvis.report(tfvis.load("sst2-tf-mccnn"), ["Good."], out=out)
