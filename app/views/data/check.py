"""The model beside a second one: its plain twin, or the model from before a fix."""

import streamlit as st

import tfvis
from tfvis.charts import account_html
from tfvis.corpus import Comparison
from tfvis.text import literal
from ui import figure, header, link
from views.data import row_list
from views.data.work import Work

_PATTERNS_NAMED = 10


def choose_other(work: Work, label: str) -> tfvis.Model | None:
    library, twin = work.library, work.library.twin_of(work.model)
    names = {"none": "(none)"} | {name: name for name in library.names if name != work.model.name}
    if twin:
        names[twin] += " · its plain twin"
    other = link.choice("other", names, twin or "none", ["model"])
    st.selectbox(
        label,
        names,
        format_func=lambda name: names.get(name, name),
        width=340,
        **other.widget(relabelled=True),
    )
    return None if other.value == "none" else library.open(other.value)


def show(work: Work) -> None:
    row = header.row()
    with row:
        other = choose_other(work, f"Compare {literal(work.model.name)} with")
    if other is None:
        st.info("Choose a second model. After a fix, choose the one from before it.")
        return
    found, theirs = work.found, work.explored_by(other)
    comparison = work.file.remember("Comparing", (found, theirs), lambda _: found.compare(theirs))
    with row:
        rows = comparison.rows.assign(model=work.model.name, other_model=other.name)
        row_list.download(found, "disagreements", rows, "Download the rows")
        figure.table_download("Download the patterns", "changed-patterns", comparison.patterns)
    disagreement, *accuracy = comparison.summary()
    header.headline(accuracy[0] if accuracy else disagreement)
    for line in accuracy[1:]:
        st.text(line)
    if comparison.notes:
        st.caption(literal(" ".join(comparison.notes)))
    _patterns(work, comparison)
    if accuracy:
        st.text(disagreement)

    def side_by_side(index: int) -> None:
        for column, model in zip(st.columns(2, gap="large"), (work.model, other), strict=True):
            column.markdown(f"**{literal(model.name)}**")
            column.html(account_html(model.trace(comparison.rows["text"][index]).account()))

    headings = {"true_label": "true label", "label": work.model.name, "other_label": other.name}
    row_list.step_through(found, comparison.rows, work.file.key("compare"), headings, side_by_side)


def _patterns(work: Work, comparison: Comparison) -> None:
    titles = {
        "came": f"Patterns that came: only {comparison.name} relies on them",
        "went": f"Patterns that went: only {comparison.other_name} relies on them",
    }
    for column, (change, title) in zip(st.columns(2, gap="large"), titles.items(), strict=True):
        changed = comparison.patterns[comparison.patterns["change"] == change]
        lines = [
            f"For {work.found.scored.spelled(str(label))[:40]}: "
            + ", ".join(f"“{pattern[:40]}”" for pattern in rows["pattern"])
            for label, rows in changed.head(_PATTERNS_NAMED).groupby("label", sort=False)
        ]
        if len(changed) > _PATTERNS_NAMED:
            lines.append(f"The download has {len(changed) - _PATTERNS_NAMED} more.")
        with column.container(key=change, gap=None):
            st.markdown(f"**{literal(title)}**")
            st.text("\n".join(lines) or "None.")
