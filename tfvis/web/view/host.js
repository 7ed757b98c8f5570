// In the app, the tour runs in a frame. app/views/tour/frame.js is the other end of these messages.

import { Settings } from "./address.js";

/** Settings that the app keeps, in place of the address. @param {() => void} onChange */
export function hostedSettings(onChange) {
  const settings = new Settings(onChange, (fragment, isNewPlace) =>
    tellHost({ settings: fragment, isNewPlace }),
  );
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data.theme) {
      const { style } = document.documentElement;
      style.colorScheme = data.theme.scheme;
      style.setProperty("--paper", data.theme.paper);
    }
    if (typeof data.settings === "string") settings.arrive(data.settings);
  });
  new ResizeObserver(() => tellHost({ height: document.body.offsetHeight })).observe(document.body);
  tellHost({ ready: true });
  return settings;
}

/** @param {object} message */
function tellHost(message) {
  parent.postMessage(message, "*");
}
