// What the server cannot see: whether a change of address came from typing, and how far the page
// is scrolled. Streamlit drops a script in which "<" is followed directly by a letter or a slash.
window.tfvis ??= (() => {
  const listen = (names, act) =>
    names.forEach((name) => addEventListener(name, act, { capture: true, passive: true }));
  const main = () => document.querySelector("[data-testid=stMain]");
  const isTextBox = (element) =>
    element.matches?.("textarea, input:is([type=text], [type=search]):not([role=combobox])");

  // Streamlit adds a history entry for every change of address. Here a click or a key earns one
  // entry, however many changes follow from it, and typing earns none.
  let entryEarned = false;
  let address = location.href;
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (entryEarned) push(...entry);
    else history.replaceState(...entry);
    entryEarned = false;
    address = location.href;
  };
  listen(["pointerdown", "click", "keydown"], (event) => (entryEarned = !isTextBox(event.target)));
  listen(["popstate"], () => (entryEarned = false));

  // A page arrives in pieces, so a place is held until the user takes over.
  let goToPlace = null;
  let cameBack = false;
  const growth = new ResizeObserver(() => goToPlace?.());
  function hold(go) {
    goToPlace = go;
    growth.disconnect();
    growth.observe(main().querySelector("[data-testid=stVerticalBlock]"));
  }
  listen(["pointerdown", "keydown", "wheel"], () => {
    goToPlace = null;
    cameBack = false;
  });

  // A place is noted before a move, since the page empties before its address changes.
  const places = new Map();
  listen(["pointerdown", "keydown"], () => places.set(location.href, main().scrollTop));
  listen(["popstate"], () => {
    if (!cameBack) places.set(address, main().scrollTop);
    address = location.href;
    const top = places.get(address) ?? 0;
    cameBack = true;
    hold(() => main().scrollTo({ top }));
  });

  // A text area sends its draft when it loses the focus, but Escape removes it before that.
  listen(["keydown"], (event) => {
    if (event.key === "Escape" && event.target.matches("textarea")) {
      event.target.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    }
  });

  function reveal(marker) {
    if (cameBack) return;
    hold(() => {
      const top = marker.getBoundingClientRect().top;
      if (top < 0 || top > innerHeight / 3) marker.scrollIntoView();
    });
  }
  return { reveal };
})();
