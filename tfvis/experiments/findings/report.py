"""The results as Markdown: the Evidence page's tables, for the docs."""

from pathlib import Path

import pandas as pd

from tfvis.experiments.findings import comparison
from tfvis.experiments.findings.claims import claims
from tfvis.text.markdown import table

_MECHANISM_KEY = (
    "Means over each model's runs: the change in test accuracy when offsets are turned off, in "
    "points; the change in the static taps' span, in positions; and skip captures, on SST-2."
)


def sections(results: pd.DataFrame) -> dict[str, tuple[str, pd.DataFrame]]:
    """Each table, by title, with the line that explains it."""
    return {
        "Table 2": (comparison.CELL_KEY, comparison.table_2(results)),
        "Table 3": (comparison.CELL_KEY, comparison.table_3(results)),
        "What the offsets do": (_MECHANISM_KEY, comparison.mechanism(results)),
    }


def method() -> dict[str, str]:
    """The sections of method.md, by title."""
    parts = Path(__file__).with_name("method.md").read_text("utf-8").split("## ")[1:]
    return {title: text.strip() for title, text in (part.split("\n", 1) for part in parts)}


def report(results: pd.DataFrame) -> str:
    verdicts = [(claim, f"**{v}**", evidence) for claim, (v, evidence) in claims(results).items()]
    parts = {"Verdicts": f"{comparison.summary(results)}\n\n"}
    parts["Verdicts"] += table(["The paper's claim", "Here", "Evidence"], verdicts)
    for title, (key, rows) in sections(results).items():
        parts[title] = f"{key}\n\n{table(['Model', *rows], rows.itertuples())}"
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in (parts | method()).items())
