"""The file's rows with the model's answers: all of them, or those that answer one question."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st

from tfvis import TfvisError
from tfvis.corpus import POOR_FIT, Evaluation
from tfvis.tables import MEDIA_TYPES
from tfvis.text import literal
from tfvis.training import held_out_summary
from ui import header, link, table
from ui.downloads import Downloads
from views.data import training
from views.data.work import Work, offer_rows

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
    "confidence": table.percent("how sure", "The probability of the answer."),
    "other_label": "the other's answer",
    "twin_label": "the plain twin's",
    "main_reason": "main reason for it",
    "pattern": "words read",
    "effect": table.number("effect", "How far the words push towards the answer, in log-odds."),
    "activation": table.number("activation"),
    "part": "of its range",
    "read_as": "read as",
    "problem": "problem",
}
_SCORES = {
    "label": "class",
    "precision": table.percent("precision", "How often this answer is right."),
    "recall": table.percent("recall", "How many of the class's texts are found."),
    "f1": table.percent("F1", "Precision and recall in one figure."),
}
_PATTERNS_NAMED = 10


def show(work: Work, view: str, menu: Downloads) -> None:
    found, evaluation = work.found, _summary(work, menu)
    controls, remarks = header.row(), st.container()
    with controls:
        chosen = link.Setting("view", view).widget(lambda view: link.update({"section": view}))
        st.selectbox("Show", VIEWS, format_func=VIEWS.__getitem__, width=220, **chosen)
    with remarks:
        if view == "accuracy":
            rows = _mistakes(work, evaluation)
        elif view == "captures":
            rows = _captures(work)
        elif view == "filters":
            rows = _filter_texts(work, controls)
        elif view == "compare":
            rows = _disagreements(work, controls, menu)
        else:
            rows = found.answers()
    if rows is None:
        return
    with controls:
        matching = _searched(work, rows, evaluation)
    if len(matching) < len(rows):
        st.text(f"{len(matching):,} of these {len(rows):,} rows match. A download has only those.")
    whole = view == "predictions" and len(matching) == len(rows)
    reasons = found.predictions.filter(regex="^(reason|effect)_")
    ours = matching.join(reasons) if view == "predictions" else matching
    offer_rows(menu, "These rows", _FILES.get(view, view), lambda: found.for_a_file(ours))
    if whole and menu.open:
        title, workbook = "Your table, with the answers beside it", found.to_bytes("xlsx")
        menu.file(title, "predictions.xlsx", workbook, MEDIA_TYPES["xlsx"])
    list_rows(work, matching, view)


def list_rows(work: Work, rows: pd.DataFrame, name: str) -> None:
    """A table, and under it the chosen row's reasons."""
    if rows.empty:
        return
    found = work.found
    columns = [each for each in _COLUMNS if each in rows and rows[each].ne("").any()]
    shown = found.spelled_out(rows[columns]).reset_index(drop=True)
    shown.insert(0, "#", rows.index + 1)
    key, alt = work.key(f"{name}_{hash(tuple(rows.index))}"), "The file's rows"
    row = rows.iloc[table.show(shown, key, alt, _COLUMNS, rows=7, choose=True).name]
    text, problem = found.predictions.loc[row.name, ["text", "problem"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Row {row.name + 1:,}**", width="content")
        if not problem:
            open_button(text, **_on_sentence_page(row))
        st.caption("Tick a row to see its reasons. Click a heading to sort.", width="content")
    if problem:
        st.info(f"It was not scored. {literal(problem)}")
    elif "other_label" in row:
        models = (work.model, work.library.open(work.other().value))
        for column, model in zip(st.columns(2, gap="large"), models, strict=True):
            with column:
                st.markdown(f"**{literal(model.name)}**")
                work.show_reasons(text, model=model)
    elif name == "accuracy" and row["confidence"] != found.facts["confidence"][row.name]:
        answer = f"{found.spelled(row['label'])} {row['confidence']:.1%}"
        is_learned = found.hashes["typed"][row.name] in work.model.seen
        why = "Before it learned this row" if is_learned else "Between the file's two classes"
        work.show_reasons(text, f"{why}, it answered {answer}.")
    else:
        work.show_reasons(text)


def open_button(text: str, **settings: object) -> None:
    if st.button("Open on the Sentence page", icon=":material/open_in_new:", size="small"):
        # Streamlit first writes these settings into this page's address, to which Back then leads.
        here = {name: st.query_params.get(name) for name in ("section", "other")}
        link.show_sentence(text, **settings, **here)


def _on_sentence_page(row: pd.Series) -> dict[str, Any]:
    if row.get("skip"):
        return {"words": (row["tokens"][0], row["tokens"][-1])}
    return (
        dict(zip(("layer", "filter"), row["filters"][0], strict=True)) if "filters" in row else {}
    )


def _summary(work: Work, menu: Downloads) -> Evaluation | None:
    found, result = work.found, None
    unscored = int((~found.facts["scored"]).sum())
    notes = [f"{len(found.index) - unscored:,} texts scored."]
    notes += [f"{unscored:,} could not be; the table says why."] * bool(unscored)
    notes.append(f"{found.unknown_share:.1%} of their words are unknown to the model.")
    if found.rows.labels is not None and not found.mapping:
        training.suggest(
            "The file's labels are not this model's. Say what they mean, under Reading and labels."
        )
    elif found.unknown_share > POOR_FIT:
        training.suggest("The model is a poor fit for this file.", found.rows.labels is not None)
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
    if result:
        details = st.expander("Each class's accuracy", key="classes", on_change="rerun")
        offer_rows(
            menu, "Each class's accuracy", "accuracy", lambda: found.spelled_out(result.by_class())
        )
        if details.open:
            with details:
                _classes(work, result)
    return result


def _classes(work: Work, result: Evaluation) -> None:
    found = work.found
    scores, confused = st.columns(2, gap="large")
    with scores:
        table.show(found.spelled_out(result.by_class()), "classes", "Each class's scores", _SCORES)
    with confused:
        cells = result.confusion().query("truth != label and texts > 0")
        cells = found.spelled_out(cells.rename(columns={"truth": "true_label"}))
        cells = cells.sort_values("texts", ascending=False)
        headings = {"true_label": "true class", "label": "wrongly answered"}
        table.show(cells, "confused", "The classes that it confuses", headings)
    groups = result.by_negation().itertuples()
    st.caption(" ".join(f"{group}: {share:.1%} of {texts:,}." for group, texts, share in groups))
    if result.held_out:
        st.caption(literal(f"As measured in training: {held_out_summary(work.model)}"))


def _searched(work: Work, rows: pd.DataFrame, evaluation: Evaluation | None) -> pd.DataFrame:
    key = work.key("contains")
    if part := st.text_input(
        "Text contains", type="search", key=key, persist_state="session", width=170
    ):
        rows = rows[rows["text"].str.contains(part, case=False, regex=False)]
    if evaluation and (truth := work.choose_class("True class", "truth")):
        meant = work.rows.required_labels().map(work.found.mapping)
        rows = rows[(meant[rows.index] == truth).to_numpy()]
    if label := work.choose_class("Answer", "label"):
        rows = rows[rows["label"] == label]
    return rows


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
    captures, shuffled = work.remember(
        "Shuffling the words, and asking the plain twin",
        found,
        lambda progress: (
            found.captures(work.library.open(twin) if twin else None),
            found.shuffled_captures(progress=progress),
        ),
    )
    st.text(
        f"These texts have {len(captures):,} skip capture(s): a tap moves across a gap, to read "
        f"two words that act together. With each text's words shuffled, there are {shuffled:,}. If "
        "that is as many, the model pairs those words whatever the grammar."
    )
    return captures


def _filter_texts(work: Work, controls: Any) -> pd.DataFrame:
    layers, reasons = work.model.network.convs, work.found.reasons
    layer = link.choice("layer", layers, next(iter(layers)), ["model"])

    def name_filters(_: object) -> dict[int, str]:
        """By the pattern that each leads most, and the most relied on first."""
        effects: dict[int, Counter[str]] = {
            n: Counter() for n in range(layers[layer.value].filters)
        }
        for filters, pattern, effect in reasons[["filters", "pattern", "effect"]].to_numpy():
            if filters[0][0] == layer.value:
                effects[filters[0][1]][pattern] += abs(effect)
        return {
            n: " · ".join([f"Filter {n}", *(words[:24] for words, _ in effects[n].most_common(1))])
            for n in sorted(effects, key=lambda n: -effects[n].total())
        }

    names = work.remember("Naming the filters", (work.found, layer.value), name_filters)
    chosen = link.choice("filter", names, next(iter(names)), ["model", "layer"])
    if len(layers) > 1:
        controls.selectbox("Layer", layers, width=110, **layer.widget())
    widget = chosen.widget(relabelled=True)
    controls.selectbox("Filter", names, format_func=names.get, width=220, **widget)
    with st.spinner("Running the filter over the file"):
        texts = work.found.filter_sentences(layer.value, chosen.value)
    st.text(
        "The texts on which it fires most, and some at random from the middle of its range, since "
        "the best cases alone would flatter it."
        if len(texts)
        else "It fires on no text in this file."
    )
    return texts.assign(filters=texts["text"].map(lambda _: ((layer.value, chosen.value),)))


def _disagreements(work: Work, controls: Any, menu: Downloads) -> pd.DataFrame | None:
    other, twin = work.other(), work.library.twin_of(work.model)
    names = {name: name for name in work.library.names if name != work.model.name}
    names = {"none": "(none)"} | names | ({twin: f"{twin} · its plain twin"} if twin else {})
    widget = other.widget(relabelled=True)
    controls.selectbox("Compare with", names, format_func=names.get, width=240, **widget)
    if other.value == "none":
        st.info("Choose a second model. After a fix, choose the one from before it.")
        return None
    found, theirs = work.found, work.explored_by(work.library.open(other.value))
    comparison = work.remember("Comparing", (found, theirs), lambda _: found.compare(theirs))
    st.text(" ".join(comparison.summary()))
    if comparison.notes:
        st.caption(literal(" ".join(comparison.notes)))
    patterns = found.spelled_out(comparison.patterns)
    offer_rows(menu, "The patterns that came and went", "changed-patterns", lambda: patterns)
    for change, name in (("came", comparison.name), ("went", comparison.other_name)):
        changed = patterns.loc[patterns["change"] == change, ["pattern", "label"]].to_numpy()
        if named := ", ".join(f"“{p[:40]}” ({c[:40]})" for p, c in changed[:_PATTERNS_NAMED]):
            st.text(f"Patterns that {change}, since only {name} relies on them: {named}.")
    labels = work.rows.labels
    return comparison.rows if labels is None else comparison.rows.assign(true_label=labels)
