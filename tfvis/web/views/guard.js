// Runs before the rest, in any browser, so that one too old for the rest still says why.
addEventListener("error", (event) => {
  const notice = document.getElementById("notice");
  if (!notice || document.body.classList.contains("opened")) return;
  const advice = "Its file may be cut short, or this browser too old.";
  notice.textContent = `The page cannot open. ${advice} ${event.message}`;
});
