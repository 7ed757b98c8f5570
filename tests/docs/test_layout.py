"""The rule on the layout that import-linter cannot hold."""

import ast

import pytest


@pytest.fixture(scope="module")
def sources(root):
    paths = (path for folder in ("tfvis", "app") for path in (root / folder).rglob("*.py"))
    return [path for path in paths if not path.name.startswith("__")]


def test_explanation_knows_no_layer_or_architecture_by_name(sources):
    explaining = [path for path in sources if "explain" in path.parts[-3:-1]]
    assert explaining
    for path in explaining:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant):
                assert node.value not in ("conv1", "conv2", "pool1", "pool2", "dcnn", "mccnn"), path
