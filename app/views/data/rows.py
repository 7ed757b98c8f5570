"""The file's rows with the model's answers: all of them, or those that answer one question."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tfvis import Model, TfvisError
from tfvis.charts import account_html
from tfvis.corpus import POOR_FIT, Evaluation
from tfvis.corpus.atlas import filter_table
from tfvis.text import literal
from ui import header, link
from ui.downloads import Downloads, offer
from views.data import training
from views.data.work import Work

VIEWS = {
    "predictions": "All rows",
    "accuracy": "Mistakes",
    "captures": "Skip captures",
    "filters": "One filter's texts",
    "compare": "Where two models differ",
}
_FILES = {"accuracy": "mistakes", "filters": "filter-texts", "compare": "disagreements"}
_COLUMNS = {
    "text": st.column_config.TextColumn(width="large"),
    "true_label": "your label",
    "label": "answer",
    "confidence": st.column_config.NumberColumn("how sure", format="percent"),
    "other_label": "the other's answer",
    "twin_label": "the plain twin's",
    "main_reason": "main reason for it",
    "pattern": "words read",
    "effect": st.column_config.NumberColumn("effect, in log-odds", format="%.2f"),
    "activation": st.column_config.NumberColumn(format="%.2f"),
    "part": "of its range",
    "read_as": "read as",
    "problem": "problem",
}
_PATTERNS_NAMED = 10


def show(work: Work, view: str, menu: Downloads) -> None:
    found, evaluation, controls = work.found, _summary(work), header.row()
    chosen = link.Setting("view", view).widget(lambda view: link.update({"section": view}))
    controls.selectbox("Show", VIEWS, format_func=VIEWS.__getitem__, width=220, **chosen)
    if view == "predictions":
        if menu.open:
            place = menu.section("Your table, with the answers beside it")
            offer(place, "predictions.csv", found.to_bytes("csv"))
            offer(place, "predictions.xlsx", found.to_bytes("xlsx"))
        return list_rows(work, found.answers())
    if view == "accuracy":
        rows = _mistakes(work, evaluation)
    elif view == "captures":
        rows = _captures(work)
    else:
        rows = (_filter_texts if view == "filters" else _disagreements)(work, controls)
    if rows is not None:
        menu.table("These rows", _FILES.get(view, view), lambda: found.for_a_file(rows))
        list_rows(work, rows)


def list_rows(work: Work, rows: pd.DataFrame) -> None:
    """A table, and under it the chosen row's reasons."""
    if rows.empty:
        return
    found = work.found
    columns = [each for each in _COLUMNS if each in rows and rows[each].ne("").any()]
    shown = found.spelled_out(rows[columns]).reset_index(drop=True)
    shown.insert(0, "#", rows.index + 1)
    row: Any = rows.iloc[work.choose_row(shown, "The file's rows", _COLUMNS)]
    text, problem = found.predictions.loc[row.name, ["text", "problem"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Row {row.name + 1:,}**", width="content")
        if not problem and st.button("Open on the Sentence page", icon=":material/open_in_new:"):
            _open(text, row)
        st.caption("Tick a row to see its reasons. Click a heading to sort.", width="content")
    if problem:
        st.info(f"It was not scored. {literal(problem)}")
    elif "other_label" in row:
        for model in (work.model, work.library.open(work.other().value)):
            _show_reasons(model, text, f"The answer of {model.name}.")
    elif row.get("confidence", today := found.facts["confidence"][row.name]) != today:
        answer = f"{found.spelled(row['label'])} {row['confidence']:.1%}"
        is_learned = found.hashes["typed"][row.name] in work.model.seen
        why = "Before it learned this row" if is_learned else "Between the file's two classes"
        _show_reasons(work.model, text, f"{why}, it answered {answer}.")
    else:
        _show_reasons(work.model, text)


def _show_reasons(model: Model, text: str, note: str = "") -> None:
    """With the classes as people wrote them."""
    labels = tuple(model.spellings.get(label, label) for label in model.labels)
    st.html(account_html(replace(model, labels=labels).trace(text).account(), note))


def _open(text: str, row: pd.Series) -> None:
    # Streamlit first writes the settings into this page's address, to which Back then leads.
    settings: dict[str, object] = {name: st.query_params.get(name) for name in ("section", "other")}
    if row.get("skip"):
        settings["words"] = row["tokens"][0], row["tokens"][-1]
    elif "filters" in row:
        settings["layer"], settings["filter"] = row["filters"][0]
    link.show_sentence(text, **settings)


def _summary(work: Work) -> Evaluation | None:
    found, result, has_labels = work.found, None, work.rows.labels is not None
    unscored = int((~found.facts["scored"]).sum())
    notes = [f"{len(found.index) - unscored:,} texts scored."]
    notes += [f"{unscored:,} could not be; the table says why."] * bool(unscored)
    notes.append(f"{found.unknown_share:.1%} of their words are unknown to the model.")
    if (is_foreign := has_labels and not found.mapping) or found.unknown_share > POOR_FIT:
        with st.container(horizontal=True, vertical_alignment="center"):
            foreign = "The file's labels are not this model's. Say above what they mean."
            st.info(foreign if is_foreign else "The model is a poor fit for this file.")
            if has_labels:
                training.button("Train on this file")
    try:
        result = found.evaluation if found.mapping else None
    except TfvisError as error:
        notes.append(str(error))
    if result:
        header.headline(
            f"Right on {result.accuracy:.1%} of {len(result.rows):,} texts (95% interval: "
            "{:.1%} to {:.1%}). ".format(*result.interval)
            + f"Always answering the majority class gives {result.majority:.1%}."
        )
        notes += result.notes
        notes += [f"Your {len(work.corrections):,} correction(s) count."] * bool(work.corrections)
    st.caption(literal(" ".join(notes)))
    return result


def _mistakes(work: Work, evaluation: Evaluation | None) -> pd.DataFrame | None:
    if evaluation is None:
        st.info("Mistakes need labels that are the model's. Choose their column above.")
        return None
    mistakes = evaluation.mistakes()
    st.text(f"{len(mistakes):,} of the {len(evaluation.rows):,} texts are answered wrongly.")
    # The answer that counts may not be today's, and then today's main reason is not for it.
    today = work.found.answers().loc[mistakes.index]
    return today[["text", "true_label"]].assign(
        label=mistakes["label"],
        confidence=mistakes["confidence"],
        main_reason=today["main_reason"].where(today["label"] == mistakes["label"], ""),
    )


def _captures(work: Work) -> pd.DataFrame | None:
    if not work.model.has_offsets:
        st.info("This is a plain model: its taps do not move, so it makes no skip captures.")
        return None
    found, twin = work.found, work.library.twin_of(work.model)
    plain = work.library.open(twin) if twin else None
    captures = work.remember("Asking the plain twin", found, lambda _: found.captures(plain))
    st.text(
        f"These texts have {len(captures):,} skip capture(s): a tap moves across a gap, to read "
        "two words that act together."
    )
    return captures


def _filter_texts(work: Work, controls: DeltaGenerator) -> pd.DataFrame:
    layers = work.model.network.convs
    layer = link.choice("layer", layers, next(iter(layers)), ["model"])
    ranked = filter_table(work.model).query("layer == @layer.value")["filter"].tolist()
    chosen = link.choice("filter", ranked, ranked[0], ["model", "layer"])
    if len(layers) > 1:
        controls.selectbox("Layer", layers, width=110, **layer.widget())
    controls.selectbox("Filter, the largest effect first", ranked, width=220, **chosen.widget())
    with st.spinner("Running the filter over the file"):
        texts = work.found.filter_sentences(layer.value, chosen.value)
    st.text(
        "The texts on which it fires most, and some at random from the middle of its range, since "
        "the best cases alone would flatter it."
        if len(texts)
        else "It fires on no text in this file."
    )
    return texts.assign(filters=texts["text"].map(lambda _: ((layer.value, chosen.value),)))


def _disagreements(work: Work, controls: DeltaGenerator) -> pd.DataFrame | None:
    other, found = work.other(), work.found
    names = ["none", *(name for name in work.library.names if name != work.model.name)]
    controls.selectbox("Compare with", names, width=240, **other.widget())
    if other.value == "none":
        st.info("Choose a second model. After a fix, choose the one from before it.")
        return None
    theirs = work.explored_by(work.library.open(other.value))
    comparison = work.remember("Comparing", (found, theirs), lambda _: found.compare(theirs))
    st.text(" ".join(comparison.summary()))
    if comparison.notes:
        st.caption(literal(" ".join(comparison.notes)))
    patterns = found.spelled_out(comparison.patterns)
    for change, name in (("came", comparison.name), ("went", comparison.other_name)):
        changed = patterns.loc[patterns["change"] == change, ["pattern", "label"]].to_numpy()
        if named := ", ".join(f"“{p[:40]}” ({c[:40]})" for p, c in changed[:_PATTERNS_NAMED]):
            st.text(f"Patterns that {change}, since only {name} relies on them: {named}.")
    labels = work.rows.labels
    return comparison.rows if labels is None else comparison.rows.assign(true_label=labels)
