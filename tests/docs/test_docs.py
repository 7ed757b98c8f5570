import re

import pytest
from click.testing import CliRunner

from tfvis.cli.main import tfvis
from tfvis.networks.checkpoint.shelf import shipped
from tfvis.research.experiments.findings.advice import answer
from tfvis.research.experiments.runs.results import SCOPE, TABLES


def test_the_references_example_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.+?)```", (root / "docs/reference.md").read_text(), re.S)[1])
    written = sorted(path.name for path in tmp_path.iterdir())
    assert written == ["figure5.pdf", "figure6.svg", "reasons.png"]


def test_the_cards_are_the_checkpoints(root):
    cards = CliRunner().invoke(tfvis, ["card"]).output
    assert cards.count("**Accuracy:**") == len(shipped())
    assert (root / "docs/models.md").read_text().endswith(cards)


@pytest.mark.parametrize("experiment", ["tables", "scope", "tuning"])
def test_the_tables_are_the_results_files(root, experiment):
    report = CliRunner().invoke(tfvis, ["reproduce", "--experiment", experiment, "--report"]).output
    assert "| TF" in report
    assert report in (root / "docs/evidence.md").read_text()


@pytest.mark.parametrize("page", ["README.md", "docs/evidence.md"])
def test_the_answer_on_moving_taps_is_the_computed_one(root, page):
    text = " ".join((root / page).read_text().split())
    for line in answer(TABLES.read(), SCOPE.read()):
        assert line in text


def test_links_between_pages_lead_somewhere(root):
    for page in [root / "README.md", *(root / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|\.\./site/)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
