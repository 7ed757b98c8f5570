"""A view's settings live in the address, so that every view has a link.

The text and the model are widgets that Streamlit binds to the address (see header.py). The other
settings are also changed by clicks on charts, and what they may be depends on the text, so a page
asks for each one here, and says what is allowed now.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from urllib.parse import quote_plus

import streamlit as st

T = TypeVar("T")
SENTENCE_PAGE = "views/sentence/sentence.py"
NEGATION_PAGE = "views/negation/negation.py"
SHAPES_PAGE = "views/shapes/shapes.py"
DATA_PAGE = "views/data/data.py"
_BOUND = ("text", "model")
_LONGEST_TEXT = 7_500  # proxies commonly accept an address of 8,000 characters


@dataclass
class _Asked:
    """What the page has asked for since the run began."""

    page: str
    is_new: bool  # no run of this page has ended since it was opened
    outdated_by: dict[str, set[str]] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)  # of the bound widgets


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    value: T

    def widget(
        self, on_change: Callable[[T], None] | None = None, relabelled: bool = False
    ) -> dict[str, Any]:
        """The arguments that make a widget show this setting, and change it or call `on_change`.

        The browser holds a choice as its label, so it must be told if that may have changed.
        """
        name, state = self.name, st.session_state
        # On a new page the widget starts blank, though the last page's value is under its key.
        # Otherwise only on a difference: writing to a box while its user types would lose letters.
        if _asked().is_new or relabelled or name not in state or state[name] != self.value:
            state[name] = self.value
        change = on_change or (lambda value: update({name: value}))
        return {"key": name, "on_change": lambda: change(st.session_state[name])}


def choice(
    name: str, options: Iterable[T], default: T, outdated_by: Iterable[str] = ()
) -> Setting[T]:
    """A change to any setting in `outdated_by` restores this one's default."""
    by_spelling = {_spell(option): option for option in options}
    return parsed(name, by_spelling.__getitem__, default, outdated_by)


def switch(name: str, default: bool = False, outdated_by: Iterable[str] = ()) -> Setting[bool]:
    return choice(name, (False, True), default, outdated_by)


def text(name: str, default: str, outdated_by: Iterable[str] = ()) -> Setting[str]:
    return parsed(name, str, default, outdated_by)


def parsed(
    name: str, parse: Callable[[str], T], default: T, outdated_by: Iterable[str] = ()
) -> Setting[T]:
    """A value for which `parse` raises a LookupError or a ValueError is ignored, with a notice."""
    _asked().outdated_by[name] = set(outdated_by)
    if name in st.query_params:
        try:
            return Setting(name, parse(st.query_params[name]))
        except (LookupError, ValueError):
            refuse(name)
    return Setting(name, default)


def refuse(name: str) -> None:
    _asked().refused[name] = st.query_params[name]


def update(changes: Mapping[str, object]) -> None:
    """For a callback. None restores a setting's default."""
    _hand_to_widgets(changes)
    outdate(*changes, then=_unbound(changes))


def outdate(*changed: str, then: Mapping[str, str] | None = None) -> None:
    """Drops these settings, and those that rest on them. Each write is a step for Back."""
    asked = _asked()
    outdated = {name for name, others in asked.outdated_by.items() if others & set(changed)}
    dropped = {*changed, *outdated, *asked.refused}
    before = _unbound(st.query_params.to_dict())
    kept = {name: value for name, value in before.items() if name not in dropped}
    if (after := kept | dict(then or {})) != before:
        st.query_params.from_dict(after)


def show_page(page: str, settings: Mapping[str, object]) -> None:
    """Opens that page with these settings. The text and the model stay, unless they are given."""
    _hand_to_widgets(settings)
    # A widget that is on this page writes its own setting. One that is new reads the address.
    new = {name: str(settings.get(name) or "") for name in _BOUND if name not in _asked().drawn}
    fitting = {name: value for name, value in new.items() if value and fits(value)}
    # A callback runs before the entry script has listed the pages, so `begin` makes the switch.
    st.session_state.next_page = page, _unbound(settings) | fitting
    st.rerun()


def show_sentence(text: str, **settings: object) -> None:
    show_page(SENTENCE_PAGE, {"text": text, **settings})


def fits(text: str) -> bool:
    return len(quote_plus(text)) <= _LONGEST_TEXT


def begin(page: str) -> None:
    if following := st.session_state.pop("next_page", None):
        st.switch_page(following[0], query_params=following[1])
    last = st.session_state.get("link_asked")
    st.session_state.link_asked = _Asked(page, not last or last.is_new or last.page != page)


def finish() -> list[str]:
    """What the user should know about the link."""
    _asked().is_new = False
    return [
        f"The link's {name}, “{value[:40]}”, is not available, so it is ignored."
        for name, value in _asked().refused.items()
    ]


def handed_over(name: str) -> str | None:
    """The text or the model that a callback has asked for, once."""
    _asked().drawn.add(name)
    return st.session_state.pop(f"next_{name}", None)


def _hand_to_widgets(settings: Mapping[str, object]) -> None:
    for name in _BOUND:
        if settings.get(name) is not None:
            st.session_state[f"next_{name}"] = str(settings[name])


def _asked() -> _Asked:
    return st.session_state.link_asked


def _unbound(settings: Mapping[str, object]) -> dict[str, str]:
    given = ((name, value) for name, value in settings.items() if value is not None)
    return {name: _spell(value) for name, value in given if name not in _BOUND}


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ",".join(map(_spell, value))
    return f"{value + 0.0:g}" if isinstance(value, float) else str(value)
