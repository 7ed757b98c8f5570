// Holds the tour's frame, and passes settings between it and the app. tfvis/web/view/host.js is
// the other end.

const PAUSE = 250; // milliseconds after a drag's last move, before the link is told

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = parentElement.querySelector("iframe");
  if (data.page) window.tfvisTour = { version: data.version, page: data.page };
  if (window.tfvisTour?.version !== data.version) {
    setTriggerValue("lacking", Date.now());
    return;
  }
  frame.tour ??= { reported: [] };
  const { tour } = frame;
  const spelled = (settings) =>
    String(
      new URLSearchParams(
        Object.keys(data.settings).flatMap((name) =>
          settings[name] ? [[name, settings[name]]] : [],
        ),
      ),
    );
  const send = (message) => frame.contentWindow.postMessage(message, "*");
  const theme = () => {
    const app = getComputedStyle(document.querySelector(".stApp"));
    return { scheme: app.colorScheme, paper: app.backgroundColor };
  };
  const wanted = spelled(data.settings);

  if (tour.version !== data.version) {
    tour.version = data.version;
    frame.srcdoc = window.tfvisTour.page;
  } else if (wanted !== tour.wanted) {
    // What the frame itself reported comes back late, when a drag may have moved on.
    const echo = tour.reported.indexOf(wanted);
    tour.reported = echo < 0 ? [] : tour.reported.slice(echo + 1);
    if (echo < 0) send({ settings: wanted });
  }
  tour.wanted = wanted;
  // A change of theme gives the app another class, and no rerun.
  tour.watcher ??= new MutationObserver(() => frame.contentWindow && send({ theme: theme() }));
  tour.watcher.observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });

  function report(fragment, isNewPlace) {
    const settings = { step: "1", ...Object.fromEntries(new URLSearchParams(fragment)) };
    const isKnown = spelled(settings) === (tour.reported.at(-1) ?? tour.wanted);
    if (isKnown && settings.view !== "sentence") return;
    tour.reported.push(spelled(settings));
    // The app's history counts clicks, and cannot see those inside a frame.
    if (isNewPlace) frame.click();
    setTriggerValue("changed", settings);
  }

  removeEventListener("message", tour.listener);
  tour.listener = ({ source, data: message }) => {
    if (!source || source !== frame.contentWindow) return;
    if (message.ready) send({ settings: tour.wanted, theme: theme() });
    if (message.height) frame.style.height = `${message.height + 1}px`;
    if (message.settings === undefined) return;
    clearTimeout(tour.timer);
    tour.timer = setTimeout(
      report,
      message.isNewPlace ? 0 : PAUSE,
      message.settings,
      message.isNewPlace,
    );
  };
  addEventListener("message", tour.listener);
}
