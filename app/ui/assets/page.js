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
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (entryEarned) push(...entry);
    else history.replaceState(...entry);
    entryEarned = false;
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

  const places = new Map();
  listen(["pointerdown", "keydown", "scroll"], () => {
    // A page that is being left empties, and so scrolls to its top, before its address changes.
    const isEmpty = main().scrollHeight <= main().clientHeight;
    if (!cameBack && !isEmpty) places.set(location.href, main().scrollTop);
  });
  listen(["popstate"], () => {
    const top = places.get(location.href) ?? 0;
    cameBack = true;
    hold(() => main().scrollTo({ top }));
  });

  // A text area sends its draft when it loses the focus, but Escape removes it before that.
  listen(["keydown"], (event) => {
    if (event.key === "Escape" && event.target.matches("textarea")) {
      event.target.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    }
  });

  // Streamlit leaves the focus behind when a menu opens, and drops it when a control goes away.
  // So after a key presses something, and until the next key, the focus is looked after.
  const FOCUSABLE = "button:enabled, input:enabled, textarea, a[href]";
  let opener = null;
  let watch = null;
  listen(["pointerdown", "keydown"], (event) => {
    clearInterval(watch);
    if (!["Enter", " "].includes(event.key) || isTextBox(event.target)) return;
    const isOpener = event.target.matches("[aria-haspopup]");
    const isInMenu = !main().contains(event.target);
    if (isOpener && !isInMenu) opener = event.target;
    const row = event.target.closest("[data-testid=stHorizontalBlock]");
    const until = Date.now() + 30_000;
    watch = setInterval(() => {
      const menu = isOpener && document.querySelector("[data-testid=stPopoverBody]");
      const item = menu && menu.querySelector(FOCUSABLE);
      const active = document.activeElement;
      if (item && (active === menu || !menu.contains(active))) item.focus();
      else if (active === document.body) {
        (isInMenu ? opener : row?.querySelector(FOCUSABLE))?.focus({ preventScroll: true });
      }
      if (Date.now() > until) clearInterval(watch);
    }, 50);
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
