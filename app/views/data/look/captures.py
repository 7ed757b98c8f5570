"""Where a moved tap read two words across a gap, and the answer needed both."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from tfvis.corpus import Exploration
from tfvis.text import literal
from ui import header
from views.data import row_list
from views.data.work import Work

_PER_PAGE = 12


def show(work: Work) -> None:
    if not work.model.has_offsets:
        st.info("This is a plain model: its taps do not move, so it makes no skip captures.")
        return
    found, twin_name = work.found, work.library.twin_of(work.model)
    twin = work.library.open(twin_name) if twin_name else None
    captures = work.file.remember("Asking the plain twin", found, lambda _: found.captures(twin))
    texts = int(found.scored.facts["scored"].sum())
    shuffled = work.file.remember(
        "Shuffling the words", found, lambda progress: found.shuffled_captures(progress=progress)
    )
    count = f"are {len(captures):,} skip captures" if len(captures) > 1 else "is one skip capture"
    header.headline(
        f"There {count if len(captures) else 'is no skip capture'} in these {texts:,} texts. With "
        f"each text's words shuffled, the count is {shuffled:,}."
    )
    st.caption(
        "In a skip capture, a tap moves across a gap to read two words together, and the answer "
        "needs both. If shuffled text has as many, the model pairs those words wherever they "
        "stand, whatever the grammar."
    )
    if not captures.empty:
        _listing(found, captures, work.file.key(f"captures_{work.model.name}"))


def _listing(found: Exploration, captures: pd.DataFrame, key: str) -> None:
    counts = captures["pattern"].value_counts()
    pages = math.ceil(len(captures) / _PER_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        page = st.pagination(pages, key=f"{key}_{pages}", persist_state="session")
        row_list.download(found, "captures", captures, "Download all")
    pattern = None
    for number, row in enumerate(captures.iloc[(page - 1) * _PER_PAGE :][:_PER_PAGE].itertuples()):
        if row.pattern != pattern:
            pattern = str(row.pattern)
            times = f" · {counts[pattern]:,} times" if counts[pattern] > 1 else ""
            st.markdown(f"**{literal(pattern)}**{times}")
        _line(found, row, f"capture_{number}")


def _line(found: Exploration, row: Any, key: str) -> None:
    spelled = found.scored.spelled
    remark = f"the pair gives {abs(row.effect):.1f} for {spelled(row.towards)}"
    remark += f" · the answer is {spelled(row.label)}"
    if hasattr(row, "twin_label"):
        agrees = row.twin_label == row.label
        remark += " · the plain twin " + ("agrees" if agrees else f"says {spelled(row.twin_label)}")
    row_list.sentence(found, row, remark, key, row.filters[0], arc=True)
