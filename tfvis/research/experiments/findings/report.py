"""The results as Markdown: the Evidence page's tables, for the docs."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from tfvis.research.experiments.findings.advice import scope_table
from tfvis.research.experiments.findings.captures import (
    captures_finding,
    captures_section,
    recorded_captures,
)
from tfvis.research.experiments.findings.claims import Finding, judge_claims
from tfvis.research.experiments.findings.comparison import (
    by_ending,
    mechanism,
    summary,
    table_2,
    table_3,
)
from tfvis.research.experiments.runs.plan import VARIANTS
from tfvis.research.experiments.runs.tuning import TUNED, trial_means
from tfvis.text.markdown import table

Section = tuple[str, pd.DataFrame]  # a table, with the line that explains it

ENDINGS_TITLE = "Does moving pooling help? By how the DCNN ends"
ENDINGS_KEY = (
    "The paper does not say how a DCNN's last pooling layer reaches its classifier, so we tried "
    "three endings, on the four Amazon sets."
)
_EARLIER_KEY = "A row marked † was not tuned, so it is no fair match for the others."
_CELL_KEY = (
    "Test accuracy in percent: our mean, ± the standard deviation if there are several seeds, and "
    "the paper's figure in brackets."
)
_MECHANISM_KEY = (
    "Means over each model's runs: the change in test accuracy when offsets are turned off, in "
    "points; the change in the static taps' span, in positions; and, for models of SST-2, how "
    "often a filter's taps land on both “not” and its adjective. That last count does not test "
    "that the answer needs both words."
)
_SCOPE_KEY = (
    "Accuracy in percent on held-out words, with its 95% interval over seeds. Parameters leave out "
    "the word tables. Seconds are one core's."
)
_TUNING_KEY = "Each trial's mean accuracy on the four Amazon dev splits, in percent."
_TUNED_TITLES = ("Ending", "Learning rate", "Dropout", "Static step", "μ")


def sections(results: pd.DataFrame) -> dict[str, Section]:
    return {
        "Table 2": (f"{_CELL_KEY} {_EARLIER_KEY}", table_2(results)),
        "Table 3": (_CELL_KEY, table_3(results)),
        "What the offsets do": (f"{_MECHANISM_KEY} {_EARLIER_KEY}", mechanism(results)),
    }


def scope_section(scope: pd.DataFrame) -> Section:
    return _SCOPE_KEY, scope_table(scope)


def tuning_section(trials: pd.DataFrame) -> Section:
    means = trial_means(trials)
    cells = means[list(TUNED)].astype(str)
    cells.loc[~means["model"].str.startswith("tf-"), ["static_step", "pooling_mu"]] = "–"
    cells.loc[means["model"].str.endswith("mccnn"), ["ending", "pooling_mu"]] = "–"
    cells.columns = pd.Index(_TUNED_TITLES)
    cells["Dev accuracy"] = means["dev_accuracy"].map("{:.1f}".format)
    cells.index = pd.Index([VARIANTS[model].title for model in means["model"]], name="Model")
    return _TUNING_KEY, cells


def method() -> dict[str, str]:
    """The sections of method.md, by title."""
    parts = Path(__file__).with_name("method.md").read_text("utf-8").split("## ")[1:]
    return {title: text.strip() for title, text in (part.split("\n", 1) for part in parts)}


def tables_markdown(results: pd.DataFrame) -> str:
    verdicts = _verdicts("The paper's claim", judge_claims(results))
    parts = {
        "Verdicts": f"{summary(results)}\n\n{verdicts}",
        ENDINGS_TITLE: f"{ENDINGS_KEY}\n\n{_verdicts('DCNN', by_ending(results))}",
    }
    parts |= {title: _markdown(section) for title, section in sections(results).items()}
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in (parts | method()).items())


def scope_markdown(scope: pd.DataFrame) -> str:
    return _markdown(scope_section(scope))


def captures_markdown() -> str:
    recorded = recorded_captures()
    return f"{captures_finding(recorded)}\n\n{_markdown(captures_section(recorded))}"


def tuning_markdown(trials: pd.DataFrame) -> str:
    return _markdown(tuning_section(trials))


def _verdicts(heading: str, findings: Mapping[str, Finding]) -> str:
    rows = [(name, f"**{verdict}**", evidence) for name, (verdict, evidence) in findings.items()]
    return table([heading, "Here", "Evidence"], rows)


def _markdown(section: Section) -> str:
    key, rows = section
    return f"{key}\n\n{table(['Model', *rows], rows.itertuples())}"
