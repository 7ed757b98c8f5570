"""What the recorded runs show."""

from tfvis.research.experiments.findings.advice import answer, scope_curves
from tfvis.research.experiments.findings.captures import (
    captures_finding,
    captures_section,
    recorded_captures,
)
from tfvis.research.experiments.findings.claims import judge_claims
from tfvis.research.experiments.findings.comparison import by_ending, gains, summary
from tfvis.research.experiments.findings.report import (
    ENDINGS_KEY,
    ENDINGS_TITLE,
    Section,
    method,
    scope_section,
    sections,
    tuning_section,
)
from tfvis.research.experiments.runs.results import SCOPE, TABLES, TRIALS

__all__ = [
    "ENDINGS_KEY",
    "ENDINGS_TITLE",
    "SCOPE",
    "TABLES",
    "TRIALS",
    "Section",
    "answer",
    "by_ending",
    "captures_finding",
    "captures_section",
    "gains",
    "judge_claims",
    "method",
    "recorded_captures",
    "scope_curves",
    "scope_section",
    "sections",
    "summary",
    "tuning_section",
]
