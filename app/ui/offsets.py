"""The two switches that hold a model's taps in their regular places."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

import streamlit as st

from tfvis import Model
from ui import link

Offsets = Literal["all", "static", "dynamic", "none"]
_SWITCHES = {"dynamic": "Dynamic offsets", "static": "Static offsets"}


def asked_for(model: Model) -> Offsets:
    dynamic, static = (link.switch(name, True).value for name in _SWITCHES)
    if (dynamic and static) or not model.has_offsets:
        return "all"
    return "dynamic" if dynamic else "static" if static else "none"


def draw_switches(model: Model, update: Callable[[Mapping[str, object]], None]) -> None:
    def switch(name: str, on: bool) -> None:
        update({name: None if on else False})

    if not model.has_offsets:
        st.caption("A plain model: no tap moves.", width="content")
        return
    for name, label in _SWITCHES.items():
        st.toggle(label, **link.switch(name, True).widget(partial(switch, name)))
