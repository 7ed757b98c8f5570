// Holds the tour's frame, and passes settings between it and the app. The other end is
// tfvis/web/views/settings.js.

const PAUSE = 250; // milliseconds after a drag's last move, before the link is told

export default function ({ parentElement, data, setTriggerValue }) {
  const frame = parentElement.querySelector("iframe");
  if (data.page) window.tfvisTour = data;
  if (window.tfvisTour?.version !== data.version) return setTriggerValue("lacking", Date.now());
  const send = (message) => frame.contentWindow?.postMessage(message, "*");
  frame.tour ??= {};
  const { tour } = frame;
  if (tour.version !== data.version) frame.srcdoc = window.tfvisTour.page;
  // What the frame itself reported comes back late, when a drag may have moved on.
  else if (data.settings !== tour.settings && !data.isEcho) send({ settings: data.settings });
  Object.assign(tour, { version: data.version, settings: data.settings });

  function theme() {
    const { color, backgroundColor, colorScheme } = getComputedStyle(frame);
    return `--ink: ${color}; --paper: ${backgroundColor}; color-scheme: ${colorScheme}`;
  }
  frame.ontransitionend = () => send({ theme: theme() }); // a new theme brings no rerun

  removeEventListener("message", tour.listener);
  tour.listener = ({ source, data: message }) => {
    if (!source || source !== frame.contentWindow) return;
    if (message.ready) send({ theme: theme(), settings: tour.settings });
    if (message.height) frame.style.height = `${message.height + 1}px`;
    if (message.settings === undefined) return;
    clearTimeout(tour.timer);
    tour.timer = setTimeout(setTriggerValue, PAUSE, "changed", message.settings);
  };
  addEventListener("message", tour.listener);
}
