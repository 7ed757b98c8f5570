/** Shows the cards, and reports each click on one. The arrow keys move between them. */
export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector("section");
  const hadFocus = box.querySelector("button:focus");
  const { scrollTop } = box;
  box.innerHTML = data.html;
  box.scrollTop = scrollTop;
  const chosen = box.querySelector('[aria-pressed="true"]');
  (chosen ?? box.querySelector("button")).tabIndex = 0;
  if (hadFocus) chosen?.focus({ preventScroll: true });
  else if (chosen) box.scrollTop = chosen.offsetTop - chosen.offsetHeight;
  box.onclick = (event) => {
    const card = event.target.closest("button");
    if (card) setTriggerValue("picked", { filter: Number(card.value) });
  };
  box.onkeydown = (event) => {
    const cards = [...box.querySelectorAll("button")];
    const row = cards.filter((card) => card.offsetTop === cards[0].offsetTop).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    if (step) event.preventDefault();
    cards[cards.indexOf(event.target) + step]?.focus();
  };
}
