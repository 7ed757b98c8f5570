"""What the open file's labels mean: one setting, which scoring and training both follow."""

from collections.abc import Mapping, Sequence

import streamlit as st

import tfvis
from tfvis.tables import OwnTexts, label_mapping
from tfvis.text import literal

Meanings = Mapping[str, str]  # what a label of the file is read as; "" leaves its rows out
_MOST_CONTROLS = 12
_MOST_LABELS = 1000  # With more, the column holds no classes.
_FEWEST_TEXTS = 3  # that training needs of a label
_LEAVE_OUT = "(leave out)"


def choose(own: OwnTexts, model: tfvis.Model, key: str) -> Meanings:
    """No widget's key names the model, so what is set outlasts a change of model."""
    found = label_mapping.labels_of(own)
    if own.labels is None or not found:
        return {}
    counts = {str(name): n for name, n in own.texts.groupby(own.labels).nunique().items()}
    rare = [name for name in found if counts[name] < _FEWEST_TEXTS]
    doubtful = rare and len(rare) < len(found)
    with st.expander("What the labels mean", bool(doubtful or not paired(own, {}, model))):
        meanings = _by_thresholds(own, found, key)
        others = [name for name in found if name not in meanings]
        meanings |= _one_by_one(own, others, rare, [*model.labels, *others], key)
        _describe(own, meanings, model, counts)
    return meanings


def paired(own: OwnTexts, meanings: Meanings, model: tfvis.Model) -> dict[str, str]:
    """The model's label for each of the file's labels that counts."""
    read = {name: meanings.get(name, name) for name in label_mapping.labels_of(own)}
    by_number = label_mapping.may_be_sentiment(own.chosen.label or "")
    kept = [name for name in read if read[name]]  # Without -1, 0 is negative.
    guess = label_mapping.guess_mapping(kept, model.labels, by_number)
    guess |= label_mapping.guess_mapping([*filter(None, read.values())], model.labels, False)
    # A model that learned each rating as a class knows it by its own name.
    pairs = {name: guess.get(meaning, name) for name, meaning in read.items() if meaning}
    return {name: label for name, label in pairs.items() if label in model.labels}


def _by_thresholds(own: OwnTexts, found: list[str], key: str) -> dict[str, str]:
    values = set(label_mapping.numbers_of(found).values())
    if len(values) < 3 or values == {-1, 0, 1}:
        return {}
    is_sentiment = label_mapping.may_be_sentiment(own.chosen.label or "")
    usual = label_mapping.usual_thresholds(found) if is_sentiment else None
    row = st.container(horizontal=True, vertical_alignment="bottom")
    low, high = (
        row.number_input(
            words,
            value=default,
            step=1.0,
            format="%g",
            placeholder=f"{min(values):g} to {max(values):g}",
            disabled=st.session_state.get(f"apart_{key}", False),
            key=f"{words}_{key}",
            width=170,
            persist_state="session",
        )
        for words, default in zip(
            ("Negative up to", "Positive from"), usual or (None, None), strict=True
        )
    )
    between = row.selectbox(
        "In between",
        ["neutral", _LEAVE_OUT],
        disabled=st.session_state.get(f"apart_{key}", False),
        key=f"between_{key}",
        width=170,
        persist_state="session",
    )
    apart = row.checkbox("Each rating is a class", key=f"apart_{key}", persist_state="session")
    if apart or low is None or high is None:
        return {}
    try:
        meanings = label_mapping.by_thresholds(found, low, high)
    except tfvis.TfvisError as error:
        st.warning(literal(error))
        return {}
    return {
        name: "" if (m, between) == ("neutral", _LEAVE_OUT) else m for name, m in meanings.items()
    }


def _one_by_one(
    own: OwnTexts, found: list[str], rare: list[str], targets: Sequence[str], key: str
) -> dict[str, str]:
    def spelled(name: str) -> str:
        return own.spellings.get(name, name)

    if len(found) > _MOST_LABELS:
        return {}
    if len(found) > _MOST_CONTROLS:
        found = st.multiselect(
            "Labels to rename, merge or leave out",
            found,
            [name for name in rare if name in found][:_MOST_CONTROLS],
            format_func=spelled,
            key=f"changed_{key}_{len(found)}",
            persist_state="session",
        )
    meanings, row = {}, st.container(horizontal=True, vertical_alignment="bottom")
    for name in found:
        widget = f"means_{key}_{name}"
        current = st.session_state.get(widget, name)  # It may be another model's label.
        meaning = row.selectbox(
            f"“{literal(spelled(name)[:24])}” means",
            list(dict.fromkeys([name, _LEAVE_OUT, *targets, current])),
            format_func=spelled,
            key=widget,
            width=170,
            persist_state="session",
        )
        if meaning != name:
            meanings[name] = "" if meaning == _LEAVE_OUT else meaning
    return meanings


def _describe(
    own: OwnTexts, meanings: Meanings, model: tfvis.Model, counts: Mapping[str, int]
) -> None:
    found, mapping = label_mapping.labels_of(own), paired(own, meanings, model)
    lines, classes = [], dict[str, int]()
    if not mapping:
        lines.append(f"No label is one of {model.name}'s. Say what each means, or train a model.")
    elif words := label_mapping.in_words(mapping):
        lines.append(f"Accuracy reads {words}.")
    if mapping and (left_out := [name for name in found if name not in mapping]):
        lines.append(f"Accuracy leaves out {label_mapping.briefly(left_out)}.")
    for name in found:
        meaning = meanings.get(name, name)
        classes[meaning] = classes.get(meaning, 0) + counts[name]
    if rare := [
        own.spellings.get(n, n) for n, texts in classes.items() if n and texts < _FEWEST_TEXTS
    ]:
        lines.append(
            f"Training needs {_FEWEST_TEXTS} different texts of each label, so merge these with "
            f"another or leave them out: {label_mapping.briefly(rare)}."
        )
    if lines:
        st.caption(literal(" ".join(lines)))
