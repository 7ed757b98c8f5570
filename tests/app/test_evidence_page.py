import json
import re

import pandas as pd
from click.testing import CliRunner

from tfvis.cli.main import tfvis
from tfvis.research.experiments.findings.report import captures_markdown


def test_the_evidence_page_shows_the_results_files(open_link, root):
    app = open_link("evidence?table2=on")
    runs = pd.read_csv(root / "tfvis/research/experiments/results.csv")
    books = runs.query("model == 'tf-dcnn' and dataset == 'books'")["test_accuracy"]
    assert re.search(rf">TF-DCNN</th>.*?>{books.mean():.1f}[^<]*\(82\.0\)<", app.words())
    verdicts = re.findall(r">(?:reproduced|not reproduced here|can&#x27;t tell)<", app.words())
    assert len(verdicts) == 6 + 3  # the claims, and pooling's under each ending
    assert len(app.charts()) == 4

    scope = pd.read_csv(root / "tfvis/research/experiments/scope.csv")
    wide = scope.query("model == 'mccnn-wide' and gap > 6")["accuracy"].mean()
    answer = next(each.value for each in app.markdown if each.value.startswith("- **"))
    assert len(answer.splitlines()) == 3
    assert f"much wider filters gets {wide:.0f}%" in answer


def test_the_docs_end_with_the_report_and_hold_each_section_once(root):
    """To find the report somewhere in the page would miss an older copy left after it."""
    page = (root / "docs/evidence.md").read_text()
    assert page.endswith(CliRunner().invoke(tfvis, ["reproduce", "--report"]).output)
    headings = re.findall(r"^## .*", page, re.M)
    assert len(set(headings)) == len(headings)


def test_each_model_with_moving_taps_has_a_row_of_real_captures(open_link, root):
    words, page = open_link("evidence").words(), (root / "docs/evidence.md").read_text()
    configs = {
        p.parent.name: json.loads(p.read_text()) for p in root.glob("checkpoints/*/config.json")
    }
    counts = {name: c["metrics"]["real_captures"] for name, c in configs.items() if "-tf-" in name}
    assert len(counts) == 5
    for name, own in counts.items():
        assert re.search(
            rf">{name}</th><td[^>]*>{own['captures']}</td><td[^>]*>{own['shuffled']}<", words
        )
    assert captures_markdown() in page
