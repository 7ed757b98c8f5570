import re

import nbformat
from click.testing import CliRunner
from nbclient import NotebookClient

from tfvis.cli.main import tfvis


def test_the_notebook_runs(root):
    notebook = nbformat.read(root / "examples/tour.ipynb", 4)
    NotebookClient(notebook, timeout=180).execute()
    results = [output.data for cell in notebook.cells for output in cell.get("outputs", [])]
    figure, _, _, accuracy, offsets = results
    assert ">boring<" in figure["image/svg+xml"]
    assert float(accuracy["text/plain"]) > 0.95
    assert "place of the 1" in offsets["text/html"]


def test_the_references_example_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.+?)```", (root / "docs/reference.md").read_text(), re.S)[1])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["figure5.pdf", "figure6.svg"]


def test_the_cards_are_the_checkpoints(root):
    cards = CliRunner().invoke(tfvis, ["card"]).output
    assert cards.count("**Accuracy:**") == 6
    assert (root / "docs/models.md").read_text().endswith(cards)


def test_the_tables_are_the_results_files(root):
    report = CliRunner().invoke(tfvis, ["reproduce", "--report"]).output
    assert "| TF-DCNN |" in report
    assert (root / "docs/evidence.md").read_text().endswith(report)


def test_links_between_pages_lead_somewhere(root):
    for page in [root / "README.md", *(root / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
