// Holds the tour's frame, and passes settings between it and the app. The other end is
// tfvis/web/views/settings.js.

const PAUSE = 400; // milliseconds after a drag's last move, before the link is told
const THEME = { "--paper": "--st-background-color", "--ink": "--st-text-color" };

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = parentElement.querySelector("iframe");
  if (data.page) window.tfvisTour = { version: data.version, page: data.page };
  if (window.tfvisTour?.version !== data.version) return setTriggerValue("lacking", Date.now());
  frame.tour ??= { reported: [] };
  const { tour } = frame;
  const send = (message) => frame.contentWindow?.postMessage(message, "*");
  const spelled = (settings) =>
    String(new URLSearchParams(Object.keys(data.settings).flatMap((name) => (settings[name] ? [[name, settings[name]]] : []))));
  const wanted = spelled(data.settings);

  if (tour.version !== data.version) {
    frame.srcdoc = window.tfvisTour.page;
  } else if (wanted !== tour.wanted) {
    // What the frame itself reported comes back late, when a drag may have moved on.
    const echo = tour.reported.indexOf(wanted);
    tour.reported = echo < 0 ? [] : tour.reported.slice(echo + 1);
    if (echo < 0) send({ settings: wanted });
  }
  Object.assign(tour, { version: data.version, wanted });

  function sendTheme() {
    const style = getComputedStyle(frame);
    const colours = Object.entries(THEME).map(([own, app]) => [own, style.getPropertyValue(app)]);
    send({ theme: { ...Object.fromEntries(colours), "color-scheme": style.colorScheme } });
  }
  frame.ontransitionend = sendTheme; // its colour follows the theme, which changes with no rerun

  function report(fragment) {
    const settings = Object.fromEntries(new URLSearchParams(fragment));
    const isKnown = spelled(settings) === (tour.reported.at(-1) ?? tour.wanted);
    if (isKnown && settings.view !== "sentence") return;
    tour.reported.push(spelled(settings));
    setTriggerValue("changed", settings);
  }

  removeEventListener("message", tour.listener);
  tour.listener = ({ source, data: message }) => {
    if (!source || source !== frame.contentWindow) return;
    if (message.ready) sendTheme();
    if (message.ready) send({ settings: tour.wanted });
    if (message.height) frame.style.height = `${message.height + 1}px`;
    if (message.settings === undefined) return;
    clearTimeout(tour.timer);
    tour.timer = setTimeout(report, PAUSE, message.settings);
  };
  addEventListener("message", tour.listener);
}
