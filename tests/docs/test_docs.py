import re

from click.testing import CliRunner

from tfvis.checkpoint.shelf import shipped
from tfvis.cli.main import tfvis


def test_the_references_example_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.+?)```", (root / "docs/reference.md").read_text(), re.S)[1])
    written = sorted(path.name for path in tmp_path.iterdir())
    assert written == ["figure5.pdf", "figure6.svg", "reasons.png"]


def test_the_cards_are_the_checkpoints(root):
    cards = CliRunner().invoke(tfvis, ["card"]).output
    assert cards.count("**Accuracy:**") == len(shipped())
    assert (root / "docs/models.md").read_text().endswith(cards)


def test_the_tables_are_the_results_files(root):
    report = CliRunner().invoke(tfvis, ["reproduce", "--report"]).output
    assert "| TF-DCNN |" in report
    assert (root / "docs/evidence.md").read_text().endswith(report)


def test_links_between_pages_lead_somewhere(root):
    for page in [root / "README.md", *(root / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
