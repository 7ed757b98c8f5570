"""The state of a view, which the address bar mirrors so that every view has a link.

A page asks for each setting that it uses, saying what is allowed now and which other settings
outdate it. Streamlit's own binding drops a stale value without a word, and stores a choice by its
label. Which changes become history entries is decided in the browser, by assets/page.js.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from tfvis import TfvisError
from tfvis.library import DEFAULT_MODEL
from ui import address, browser
from ui.address import Settings

T = TypeVar("T")
SENTENCE_PAGE, DATA_PAGE = "views/sentence/sentence.py", "views/data/data.py"
_TOO_LONG = "This text is too long for a link, so a reload or a copy of the address will lose it."


@dataclass
class _Tab:
    """What one browser tab remembers between runs."""

    settings: Settings = field(default_factory=dict)  # of every page that it has shown
    outdates: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    address: Settings | None = None  # as the last run left it
    address_given: Settings = field(default_factory=dict)  # as this run found it
    opened: Settings | None = None  # a link that was just opened, or returned to
    shown: Settings = field(default_factory=dict)  # the last view's settings
    used: Settings = field(default_factory=dict)  # this view's, so far
    problems: list[str] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)  # names, since the last run began
    cause: set[str] = field(default_factory=set)  # those that this run answers
    page: str = ""
    arrived: bool = True  # from a change of page until a run reaches its end
    next_page: str = ""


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
        if _tab().arrived or relabelled or name not in state or state[name] != self.value:
            state[name] = self.value
        change = on_change or (lambda value: update({name: value}))
        return {"key": name, "on_change": lambda: change(st.session_state[name])}


def begin(page: str) -> None:
    tab, current = st.session_state.setdefault("link", _Tab()), _address()
    if page != tab.page:
        tab.arrived = True
    tab.page, tab.used, tab.problems = page, {}, []
    tab.cause, tab.changed = tab.changed, set()
    # The top bar opens a page with an empty address, and the settings carry over.
    by_top_bar = tab.address is not None and not current
    if current != tab.address and not by_top_bar and not tab.cause:
        _open(current)
    tab.address_given = current
    if tab.next_page:
        following, tab.next_page = tab.next_page, ""
        st.switch_page(following)


def finish(whole: bool) -> list[str]:
    """Writes the address bar, and returns what the user should know about the link.

    A page that was not drawn whole keeps the settings that it did not get as far as asking for.
    """
    tab = _tab()
    view = {"model": tab.settings.get("model") or [DEFAULT_MODEL]} | tab.used
    if not whole:
        unasked = tab.opened or ({} if tab.arrived else tab.shown)
        view |= {name: tab.settings[name] for name in unasked if name in tab.settings}
    fitted = address.fitted(view)
    if fitted is None:
        fitted = {"model": view["model"]}
        tab.problems.append(_TOO_LONG)
    is_new, tab.address = tab.address is None, tab.address_given
    if is_new and st.context.url:
        # A new tab may not be running page.js yet, and Streamlit would add a history entry.
        browser.replace_address(address.query(fitted))
    elif fitted != tab.address:
        st.query_params.from_dict(fitted)
        tab.address = fitted
    tab.opened, tab.shown, tab.arrived = None, view, False
    return tab.problems


def update(changes: dict[str, object]) -> None:
    """None restores a setting's default."""
    tab = _tab()
    tab.opened = None
    tab.changed.update(changes)
    for name in changes:
        for outdated in tab.outdates[name]:
            tab.settings.pop(outdated, None)
    for name, value in changes.items():
        if value is None:
            tab.settings.pop(name, None)
        else:
            tab.settings[name] = value if isinstance(value, list) else [_spell(value)]


def settle(settings: dict[str, object]) -> None:
    """Makes the link say what this run has decided to show. It outdates nothing."""
    tab = _tab()
    for name, value in settings.items():
        for held in (tab.settings, tab.used, tab.opened or {}):
            held.pop(name, None)
            if value is not None:
                held[name] = [_spell(value)]


def was_opened_with(*names: str) -> bool:
    """Whether this run is for a link that holds any of these settings."""
    return not (_tab().opened or {}).keys().isdisjoint(names)


def only_changed(name: str) -> bool:
    """Whether this run is for a change to that setting and no other, such as a keystroke."""
    return _tab().cause == {name}


def show_sentence(text: str, **settings: object) -> None:
    """A callback that opens the Sentence page on `text`, with nothing switched off or pinned."""
    fresh = ("layer", "filter", "rank", "dynamic", "static", "mute", "pin", "against")
    show_page(SENTENCE_PAGE, {"text": text, **dict.fromkeys(fresh), **settings})


def show_page(page: str, settings: dict[str, object]) -> None:
    update(settings)
    _tab().next_page = page


def choice(
    name: str, options: Iterable[T], default: T, outdated_by: Iterable[str] = ()
) -> Setting[T]:
    """A change to any setting in `outdated_by` restores this one's default."""
    by_spelling = {_spell(option): option for option in options}
    return _setting(name, default, by_spelling.__getitem__, outdated_by)


def switch(name: str, default: bool = False, outdated_by: Iterable[str] = ()) -> Setting[bool]:
    return choice(name, (False, True), default, outdated_by)


def text(name: str, default: str, outdated_by: Iterable[str] = ()) -> Setting[str]:
    # A one-line box would drop a line break, and join the words on either side.
    return _setting(name, default, lambda value: " ".join(value.splitlines()), outdated_by)


def texts(name: str, limit: int) -> Sequence[str]:
    values = list(dict.fromkeys(_given(name)))
    if len(values) > limit:
        discard(name, f"The link has more than {limit} of “{name}”, so the first are shown.")
    if values:
        _tab().settings[name] = _tab().used[name] = values[:limit]
    return values[:limit]


def discard(name: str, problem: str) -> None:
    tab = _tab()
    tab.settings.pop(name, None)
    tab.used.pop(name, None)
    tab.problems.append(problem)


def _tab() -> _Tab:
    tab: _Tab = st.session_state.link
    return tab


def _address() -> Settings:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _open(current: Settings) -> None:
    """A new tab, or the browser's Back or Forward."""
    tab = _tab()
    try:
        opened = address.unpacked(current)
    except TfvisError as error:
        opened = {name: values for name, values in current.items() if name != "packed"}
        tab.problems.append(str(error))
    tab.opened = {"model": [DEFAULT_MODEL]} | opened
    tab.settings |= tab.opened


def _given(name: str) -> list[str]:
    tab = _tab()
    if tab.opened is not None and name not in tab.opened:
        tab.settings.pop(name, None)
    return tab.settings.get(name, [])


def _setting(
    name: str, default: T, parse: Callable[[str], T], outdated_by: Iterable[str]
) -> Setting[T]:
    tab = _tab()
    for other in outdated_by:
        tab.outdates[other].add(name)
    if not (given := _given(name)):
        return Setting(name, default)
    try:
        value = parse(given[-1])
    except KeyError:
        discard(name, f"The link's {name}, “{given[-1][:40]}”, is not available, so it is ignored.")
        return Setting(name, default)
    if value != default:
        tab.used[name] = given[-1:]
    return Setting(name, value)


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value + 0.0:g}" if isinstance(value, float) else str(value)
