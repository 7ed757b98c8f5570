import ast

import nbformat
from nbclient import NotebookClient


def test_the_notebook_runs_and_its_transformed_network_learns_what_the_plain_one_cannot(root):
    notebook = nbformat.read(root / "examples/tour.ipynb", 4)
    NotebookClient(notebook, timeout=180).execute()
    results = [output.data for cell in notebook.cells for output in cell.get("outputs", [])]
    shipped, *_, plain, transformed, figure5, figure6 = results
    assert ">boring<" in shipped["image/svg+xml"]
    before, after = ast.literal_eval(transformed["text/plain"])
    assert float(plain["text/plain"]) == before < 0.85
    assert after > 0.95
    assert "TextCNN, conv, filter" in figure5["text/html"]
    assert "conv, filter 7" in figure6["text/html"]
