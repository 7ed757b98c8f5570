"""Controls that say what a file's labels mean: one by one, or by thresholds for ratings."""

import streamlit as st

from tfvis.model import Model
from tfvis.tables import label_mapping
from tfvis.tables.label_mapping import SENTIMENT, briefly, labels_of, numbers_of
from tfvis.tables.own import OwnTexts
from tfvis.text.markdown import literal
from views.data.upload import OpenFile

_MOST_CONTROLS = 24
_FEWEST_RATINGS = 4


def for_model(file: OpenFile, model: Model) -> dict[str, str]:
    """The model's label for each of the file's labels that counts."""
    found = labels_of(file.own)
    by_number = label_mapping.may_be_sentiment(file.columns.label or "")
    mapping = label_mapping.guess_mapping(found, model.labels, by_number)
    key = file.key(f"means_{model.name}")
    if any(mapping.get(name) != name for name in found):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if len(numbers_of(found)) >= _FEWEST_RATINGS and model.labels == SENTIMENT:
                mapping = _thresholds(found, mapping, key)
            elif len(found) <= _MOST_CONTROLS:
                mapping = _one_by_one(found, model.labels, mapping, key)
            elif len(model.labels) <= _MOST_CONTROLS:
                mapping = _by_class(found, model.labels, mapping, key)
    if mapping and (left_out := [name for name in found if name not in mapping]):
        st.caption(literal(f"Rows with these labels are left out: {briefly(left_out)}."))
    return mapping


def for_training(file: OpenFile) -> OwnTexts:
    """The file's texts, with its ratings in two classes if the user asks for that."""
    found, key = labels_of(file.own), file.key("classes")
    if len(numbers_of(found)) < _FEWEST_RATINGS:
        return file.own
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not st.toggle("Group the ratings in two classes", key=key, persist_state="session"):
            return file.own
        mapping = _thresholds(found, label_mapping.guess_mapping(found, SENTIMENT), key)
    return label_mapping.renamed(file.own, dict.fromkeys(found, "") | mapping)


def _thresholds(found: list[str], guess: dict[str, str], key: str) -> dict[str, str]:
    defaults = label_mapping.STAR_THRESHOLDS if guess else (None, None)
    values = numbers_of(found).values()
    low, high = (
        st.number_input(
            words,
            value=default,
            step=1.0,
            format="%g",
            placeholder=f"{min(values):g} to {max(values):g}",
            key=f"{key}_{words}",
            width=170,
            persist_state="session",
        )
        for words, default in zip(("Negative up to", "Positive from"), defaults, strict=True)
    )
    if low is None or high is None:
        return {}
    return label_mapping.by_thresholds(found, low, high)


def _one_by_one(
    found: list[str], labels: tuple[str, ...], guess: dict[str, str], key: str
) -> dict[str, str]:
    options = [None, *labels]
    chosen = {
        name: st.selectbox(
            f"“{literal(name[:24])}” means",
            options,
            options.index(guess.get(name)),
            format_func=lambda label: "(leave out)" if label is None else label,
            key=f"{key}_{name}",
            width=170,
            persist_state="session",
        )
        for name in found
    }
    return {name: label for name, label in chosen.items() if label is not None}


def _by_class(
    found: list[str], labels: tuple[str, ...], guess: dict[str, str], key: str
) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for label in labels:
        names = st.multiselect(
            f"Labels that mean “{literal(label[:24])}”",
            found,
            [name for name in guess if guess[name] == label],
            key=f"{key}_{label}",
            width=300,
            persist_state="session",
        )
        mapping |= dict.fromkeys(names, label)
    return mapping
