"""Skip captures in real text, from what `tfvis measure` recorded in the shipped checkpoints."""

from typing import Any

import pandas as pd

from tfvis.networks.checkpoint.read import read_manifest
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, shipped
from tfvis.research.experiments.findings.comparison import text_table

_COLUMNS = ("As written", "Words shuffled", "With a negator", "Commonest patterns")
_KEY = (
    "Skip captures in 1,000 sentences that no model trained on: 500 from SST's dev split and 500 "
    "from GoEmotions', or TREC's questions for the model of questions. A capture counts only if "
    "the answer needs both of its words, and not merely because two taps landed apart."
)


def recorded_captures() -> dict[str, dict[str, Any]]:
    """By model, the default first."""
    metrics = {name: read_manifest(folder).metrics for name, folder in shipped().items()}
    names = sorted(metrics, key=lambda name: name != DEFAULT_MODEL)
    return {n: metrics[n]["real_captures"] for n in names if "real_captures" in metrics[n]}


def captures_section(recorded: dict[str, dict[str, Any]]) -> tuple[str, pd.DataFrame]:
    rows = {
        name: [
            *(str(own[count]) for count in ("captures", "shuffled", "with_negator")),
            ", ".join(f"“{pattern}” ({n})" for pattern, n in own["patterns"].items() if n > 1)
            or "None comes twice",
        ]
        for name, own in recorded.items()
    }
    return _KEY, text_table(rows, _COLUMNS)


def captures_finding(recorded: dict[str, dict[str, Any]]) -> str:
    """Markdown, on the first model and then on all."""
    name, first = next(iter(recorded.items()))
    # Two counts of rare events differ by chance if they are within two standard errors.
    commoner = [
        f"`{model}`"
        for model, own in recorded.items()
        if own["captures"] - own["shuffled"] > 2 * (own["captures"] + own["shuffled"]) ** 0.5
    ]
    who = f"Only {' and '.join(commoner)}" if commoner else "No model"
    if len(commoner) == len(recorded):
        who = "Every model"
    verb = "make" if 1 < len(commoner) < len(recorded) else "makes"
    return (
        f"**`{name}` makes {first['captures']} skip captures in {first['texts']:,} real sentences, "
        f"and {first['with_negator']} of them hold a negator such as “not”.** {who} {verb} clearly "
        "more in real sentences than in the same sentences with their words shuffled. Shuffling "
        "leaves both words in the text, so an equal count does not make a capture false. It means "
        "that a filter pairs the two words wherever they stand."
    )
