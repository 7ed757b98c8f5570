/** Shows the account's HTML, and reports each click on a reason. */
export default function ({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector("section");
  const focused = holder.querySelector("button:focus")?.dataset.reason;
  holder.innerHTML = data.html;
  holder.querySelector(`[data-reason="${focused}"]`)?.focus();
  holder.onclick = (event) => {
    const button = event.target.closest("[data-reason]");
    if (button) setTriggerValue("picked", { reason: Number(button.dataset.reason) });
  };
}
