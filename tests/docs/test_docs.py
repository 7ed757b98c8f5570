import re

import pandas as pd

import tfvis


def test_the_references_example_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.+?)```", (root / "docs/reference.md").read_text(), re.S)[1])
    written = sorted(path.name for path in tmp_path.iterdir())
    assert written == ["figure5.pdf", "figure6.svg", "network.svg", "reasons.png"]


def test_the_references_recipe_for_dask_scores_every_row_in_other_processes(
    root, tmp_path, monkeypatch
):
    from distributed import Client

    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame({"text": ["Not at all bad.", "Dull.", None, "A joy."] * 5})
    rows.to_parquet("reviews.parquet", row_group_size=5)
    blocks = re.findall(r"```python\n(.+?)```", (root / "docs/reference.md").read_text(), re.S)
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None):
        exec(next(block for block in blocks if "map_partitions" in block), {})
    expected = tfvis.load("sentiment-tf-mccnn").predict(rows["text"].fillna(""))
    scored = pd.read_parquet("scored")
    assert scored["label"].tolist() == expected["label"].tolist()
    pd.testing.assert_series_equal(scored["p_positive"], expected["p_positive"], check_index=False)


def test_links_between_pages_lead_somewhere(root):
    for page in [root / "README.md", *(root / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|\.\./site/)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
