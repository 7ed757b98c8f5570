/** Shows the account's HTML, and reports a click on a reason, or on a second word. */
export default function ({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector("section");
  const announced = parentElement.querySelector("[role=status]");
  const words = () => [...holder.querySelectorAll("[data-token]")];

  // The words are one stop for Tab, and the arrow keys move among them.
  function makeTabStop(stop) {
    for (const word of words()) word.tabIndex = word === stop ? 0 : -1;
  }

  function draw() {
    const focused = holder.querySelector("button:focus")?.dataset ?? {};
    holder.innerHTML = holder.drawn = data.html;
    const again = holder.querySelector(
      `[data-token="${focused.token}"], [data-reason="${focused.reason}"]`,
    );
    const picked = holder.querySelector("[data-token][aria-pressed=true]");
    makeTabStop(focused.token ? again : (picked ?? words()[0]));
    const arc = holder.querySelector(".arc");
    if (arc?.getClientRects().length > 1) arc.classList.add("over"); // It breaks with the line.
    const box = holder.querySelector(".words");
    const lead = picked ?? box.querySelector("[data-sign]");
    if (lead) box.scrollTop = lead.offsetTop - box.clientHeight / 3;
    if (focused.token) announced.textContent = holder.querySelector(".verdict").textContent;
    again?.focus();
  }

  function pick(word) {
    const first = holder.querySelector(".first");
    if (first === word) return draw();
    if (first) {
      holder.drawn = null; // The same pair may come back, and must then be drawn afresh.
      word.setAttribute("aria-pressed", "true");
      const pair = [first, word].map((each) => Number(each.dataset.token));
      first.classList.remove("first");
      return setTriggerValue("picked", { words: pair });
    }
    for (const each of words()) each.setAttribute("aria-pressed", each === word);
    word.classList.add("first");
    holder.querySelector(".arc")?.classList.add("over");
    holder.querySelector(".verdict").textContent = announced.textContent = "Now pick a second word.";
    makeTabStop(word);
  }

  if (holder.drawn !== data.html) draw();
  holder.onclick = (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.token) pick(button);
    else if (button) setTriggerValue("picked", { reason: Number(button.dataset.reason) });
  };
  holder.onkeydown = (event) => {
    const all = words();
    const at = all.indexOf(event.target);
    if (at < 0) return;
    if (event.key === "Escape") return draw();
    const next = all[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: all.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
  };
}
