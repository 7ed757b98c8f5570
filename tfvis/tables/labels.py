"""How a label is spelled, wherever it comes from, and which cells hold none."""

import re
import unicodedata

import pandas as pd

NUMBER = re.compile(r"[+-]?\d{1,9}(\.\d+|,\d\d?)?(e[+-]?\d\d?)?")
# How spreadsheets, pandas and databases write a missing value. Beside words, NA may be a place.
_ALWAYS_MISSING = re.compile(r"#n/a|#[a-z/0]+[!?]|n/a|nan|null", re.IGNORECASE)
MISSING = re.compile(rf"{_ALWAYS_MISSING.pattern}|na|none|[?.-]+", re.IGNORECASE)


def spelling(label: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    text = text.replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"^([\w ]+)\.$", r"\1", text)  # Typists end a label with a full stop.
    if NUMBER.fullmatch(text) and re.search("[.,e+]", text):  # 01 may be a code, so it stays.
        return f"{float(text.replace(',', '.')):.15g}"
    return text


def clean_labels(cells: pd.Series, keep_minus_one: bool) -> pd.Series:
    """One spelling for each class, and "" for a row with no label."""
    labels = cells.map(spelling)
    classes = set(labels) - {""}
    missing = set(filter(MISSING.fullmatch, classes))
    if not classes - missing or not all(map(NUMBER.fullmatch, classes - missing)):
        missing = set(filter(_ALWAYS_MISSING.fullmatch, classes))
    elif classes - missing == {"-1", "0", "1"} and not keep_minus_one:
        missing.add("-1")
    return labels.mask(labels.isin(missing), "")
