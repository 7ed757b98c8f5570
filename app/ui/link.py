"""A view's settings, which the address mirrors, so that every view has a link.

They are changed by widgets and by clicks on charts, and what they may be depends on the text. So a
page asks for each one here, and says what is allowed now. No widget is bound to the address,
since two writers would undo each other's changes.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from urllib.parse import quote_plus

import streamlit as st

from ui import turns

T = TypeVar("T")
SENTENCE_PAGE = "views/sentence/sentence.py"
NEGATION_PAGE = "views/negation/negation.py"
SHAPES_PAGE = "views/shapes/shapes.py"
DATA_PAGE = "views/data/data.py"
_CARRIED = ("text", "model")  # from page to page
_LONGEST_TEXT = 7_500  # proxies commonly accept an address of 8,000 characters
_PAUSE = 0.5  # seconds without a key, after which typing has paused


@dataclass
class _Link:
    settings: dict[str, str] = field(default_factory=dict)
    address: dict[str, str] = field(default_factory=dict)  # as last read or written
    outdated_by: dict[str, set[str]] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    page: str = ""
    next_page: str = ""
    has_text: bool = False
    is_new: bool = True  # the page has not been drawn since it was opened
    is_changed: bool = False  # since the address was last written
    is_typing: bool = False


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
        if _link().is_new or relabelled or name not in state or state[name] != self.value:
            state[name] = self.value
        change = on_change or (lambda value: update({name: value}))
        return {"key": name, "on_change": lambda: change(st.session_state[name])}


def choice(
    name: str, options: Iterable[T], default: T, outdated_by: Iterable[str] = ()
) -> Setting[T]:
    """A change to any setting in `outdated_by` restores this one's default."""
    by_spelling = {_spell(option): option for option in options}
    return parsed(name, by_spelling.__getitem__, default, outdated_by)


def switch(name: str, default: bool = False) -> Setting[bool]:
    return choice(name, (False, True), default)


def text(name: str, default: str, outdated_by: Iterable[str] = ()) -> Setting[str]:
    return parsed(name, str, default, outdated_by)


def parsed(
    name: str, parse: Callable[[str], T], default: T, outdated_by: Iterable[str] = ()
) -> Setting[T]:
    """A value for which `parse` raises a LookupError or a ValueError is ignored, with a notice."""
    link = _link()
    link.outdated_by[name] = set(outdated_by)
    if name in link.settings:
        try:
            return Setting(name, parse(link.settings[name]))
        except (LookupError, ValueError):
            link.refused[name] = link.settings[name]
    return Setting(name, default)


def update(changes: Mapping[str, object]) -> None:
    """For a callback. None restores a default, as happens to the settings that rest on these."""
    link = _link()
    outdated = [name for name, others in link.outdated_by.items() if others & set(changes)]
    merged = {**link.settings, **dict.fromkeys([*outdated, *link.refused]), **changes}
    link.settings = {name: _spell(value) for name, value in merged.items() if value is not None}
    link.is_changed = True


def type_text(typed: str) -> None:
    update({"text": typed})
    _link().is_typing = True


def show_page(page: str, settings: Mapping[str, object]) -> None:
    """Opens that page with these settings. The text and the model stay, unless they are given."""
    link = _link()
    update({**dict.fromkeys(link.settings.keys() - _CARRIED), **settings})
    # A callback runs before the entry script has listed the pages, so `begin` makes the switch.
    link.next_page, link.has_text = page, page == SENTENCE_PAGE
    st.rerun()


def show_sentence(text: str, **settings: object) -> None:
    show_page(SENTENCE_PAGE, {"text": text, **settings})


def fits(text: str) -> bool:
    return len(quote_plus(text)) <= _LONGEST_TEXT


def begin(page: str, has_text: bool) -> None:
    link, address = _link(), st.query_params.to_dict()
    if following := link.next_page:
        link.next_page = ""
        st.switch_page(following, query_params=_address())
    if address != link.address and not link.is_changed:
        # A link, Back or the top bar has changed it, and the top bar leaves it empty.
        staying = (name for name in _CARRIED if not address or name not in link.address)
        carried = {name: link.settings[name] for name in staying if name in link.settings}
        link.settings = carried | address
    link.address, link.refused = address, {}
    if page != link.page:
        link.page, link.has_text, link.is_new, link.outdated_by = page, has_text, True, {}
    if not link.is_typing:
        _write()


def wait_for_pause() -> None:
    """A further key ends the run here. So what follows holds up no typing, and Back skips keys."""
    link = _link()
    link.is_new = False
    if link.is_typing:
        turns.wait(_PAUSE)
        _write()


def notices() -> list[str]:
    return [
        f"The link's {name}, “{value[:40]}”, is not available, so it is ignored."
        for name, value in _link().refused.items()
    ]


def _write() -> None:
    """Each write is a step for Back."""
    link, address = _link(), _address()
    if address != link.address:
        st.query_params.from_dict(address)
    link.address, link.is_changed, link.is_typing = address, False, False


def _address() -> dict[str, str]:
    link = _link()
    with_text = link.has_text and fits(link.settings.get("text", ""))
    return {name: value for name, value in link.settings.items() if name != "text" or with_text}


def _link() -> _Link:
    return st.session_state.setdefault("link", _Link())


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ",".join(map(_spell, value)) if isinstance(value, tuple) else str(value)
