/** Shows the cards, and reports each click on one. */
export default function ({ parentElement, data, setTriggerValue }) {
  const grid = parentElement.querySelector("section");
  const focused = grid.querySelector("button:focus")?.dataset.card;
  grid.innerHTML = data.html;
  grid.querySelector(`[data-card="${focused}"]`)?.focus({ preventScroll: true });
  grid.onclick = (event) => {
    const card = event.target.closest("[data-card]");
    if (card) setTriggerValue("picked", { card: Number(card.dataset.card) });
  };
}
