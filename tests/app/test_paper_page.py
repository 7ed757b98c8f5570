import pandas as pd

from tfvis import paper


def test_each_part_has_its_claim_its_figure_and_its_verdict(open_link, root):
    app = open_link("evidence")
    assert [each.value for each in app.subheader] == [part.title for part in paper.PARTS.values()]
    lines = [line for part in paper.PARTS.values() for line in (part.claim, part.verdict)]
    places = [app.words().index(line) for line in lines]
    assert places == sorted(places)
    assert not any(each.proto.expanded for each in app.expander)

    runs = pd.read_csv(root / "tfvis/paper/tables.csv")
    books = runs.query("model == 'tf-dcnn' and dataset == 'books'")["test_accuracy"]
    table_2 = next(each.value for each in app.table if "IMDB" in each.value).set_index("Model")
    assert table_2["Books"]["TF-DCNN"] == f"{books.mean():.1f} ±{books.std():.1f} (82.0)"

    figures = [name for name in app.downloads() if name.endswith(".svg")]
    assert {"figure5.svg", "figure6.svg", "table3.svg", "scope.svg"} < set(figures)
    assert len(figures) == len(app.charts()) - 3  # Figures 5 and 6 are drawn in parts
