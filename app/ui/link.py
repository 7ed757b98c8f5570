"""The state of a view, which the address bar mirrors so that every view has a link.

A page asks for each setting that it uses, saying what is allowed now. Streamlit's own binding
drops a stale value without a word, and stores a choice by its label.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import streamlit as st

T = TypeVar("T")
SENTENCE_PAGE = "views/sentence/sentence.py"
_LONGEST_LINK = 8_000  # what proxies commonly accept
# Settings that lose their meaning when another changes.
_OUTDATES = {
    "model": ("layer", "filter", "position", "class", "versus", "shapes", "tap", "drag", "slide"),
    "text": ("position", "slide", "tap", "drag"),
    "layer": ("filter", "position"),
    "filter": ("position",),
    "dynamic": ("position",),
    "static": ("position",),
    "word": ("layer", "filter"),
    "frame": ("gap",),
    "fillers": ("gap",),
    "shapes": ("sheet",),
    "order": ("sheet",),
    "step": ("slide", "tap", "drag"),
    "edges": ("slide",),
    "tap": ("drag",),
}


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    value: T

    def widget(self, relabelled: bool = False) -> dict[str, Any]:
        """The arguments that make a widget show this setting and change it.

        The browser holds a choice as its label, so it must be told if that may have changed.
        """
        name, state = self.name, st.session_state
        # On a new page the widget starts blank, though the last page's value is under its key.
        # Otherwise only on a difference: writing to a box while its user types would lose letters.
        if _arrived() or relabelled or name not in state or state[name] != self.value:
            state[name] = self.value
        return {"key": name, "on_change": lambda: update({name: st.session_state[name]})}


def begin(page: str) -> None:
    state = st.session_state
    state.page = page
    address, changed = _address(), state.pop("link_changed", False)
    if "link" not in state:
        state.link = address
    elif not changed and address != state.get("address") and (address or not _arrived()):
        # The browser's Back or Forward. The top bar, though, opens a page with an empty address.
        left = state.get("address", {})
        state.link = {name: v for name, v in state.link.items() if name not in left} | address
    state.link_used, state.link_problems = {}, []
    if following := state.pop("next_page", None):
        st.switch_page(following)


def finish() -> list[str]:
    """Writes the address bar. Returns what was wrong with the link that was opened."""
    st.session_state.page_drawn = st.session_state.page
    used = dict(st.session_state.link_used)
    problems: list[str] = st.session_state.link_problems
    if len(urlencode(used, doseq=True)) > _LONGEST_LINK:
        used = {"model": used["model"]} if "model" in used else {}
        st.caption("This text is too long for a link, so the address holds only the model.")
    if used != _address():
        st.query_params.from_dict(used)
    st.session_state.address = used
    return problems


def update(changes: dict[str, object]) -> None:
    """None restores a setting's default."""
    link, st.session_state.link_changed = st.session_state.link, True
    for name in changes:
        for outdated in _OUTDATES.get(name, ()):
            link.pop(outdated, None)
    for name, value in changes.items():
        link[name] = [] if value is None else value if isinstance(value, list) else [_spell(value)]


def show_sentence(text: str, **settings: object) -> None:
    """A callback that opens the Sentence page on `text`, with nothing switched off."""
    fresh = dict.fromkeys(("layer", "filter", "dynamic", "static", "mute", "pin"))
    update({"text": text, **fresh, **settings})
    st.session_state.next_page = SENTENCE_PAGE


def choice(name: str, options: Iterable[T], default: T) -> Setting[T]:
    return _setting(name, default, {_spell(option): option for option in options}.__getitem__)


def switch(name: str, default: bool = False) -> Setting[bool]:
    return choice(name, (False, True), default)


def text(name: str, default: str) -> Setting[str]:
    # A one-line box would drop a line break, and join the words on either side.
    return _setting(name, default, lambda value: " ".join(value.splitlines()))


def texts(name: str, limit: int) -> Sequence[str]:
    values = list(dict.fromkeys(st.session_state.link.get(name, [])))
    if len(values) > limit:
        discard(name, f"The link has more than {limit} of “{name}”, so the first are shown.")
    if values:
        st.session_state.link[name] = st.session_state.link_used[name] = values[:limit]
    return values[:limit]


def discard(name: str, problem: str) -> None:
    st.session_state.link.pop(name, None)
    st.session_state.link_used.pop(name, None)
    st.session_state.link_problems.append(problem)


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _arrived() -> bool:
    """Whether this page is new to the tab, or has yet to be drawn whole."""
    return st.session_state.page != st.session_state.get("page_drawn")


def _setting(name: str, default: T, parse: Callable[[str], T]) -> Setting[T]:
    if not (given := st.session_state.link.get(name)):
        return Setting(name, default)
    try:
        value = parse(given[-1])
    except KeyError:
        discard(name, f"The link's {name}, “{given[-1][:40]}”, is not available, so it is ignored.")
        return Setting(name, default)
    if value != default:
        st.session_state.link_used[name] = given[-1:]
    return Setting(name, value)


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value + 0.0:g}" if isinstance(value, float) else str(value)
