// Draws one page of a table for tables.py, and reports a row, a heading or a page that is chosen.
// The rows are one stop for Tab, and the arrow keys move among them.
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };
const LONG = 50; // characters; a column with a longer cell is cut to fit

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function drawHeadings(table, { columns, action }, send) {
  const row = table.createTHead().insertRow();
  for (const { name, label, help, numeric, sorted } of columns) {
    const cell = add(row, "th", { className: numeric ? "number" : "", ariaSort: sorted });
    const onclick = () => send({ sort: name });
    add(cell, "button", {
      id: `sort-${cell.cellIndex}`,
      textContent: label,
      title: help ?? "",
      onclick,
    });
  }
  if (action) add(row, "td");
}

function drawAction(row, label, act) {
  const stop = (event) => event.stopPropagation();
  const cell = add(row, "td", { onclick: stop });
  const onkeydown = (event) => event.key in STEPS || stop(event);
  add(cell, "button", { textContent: label, className: "act", onclick: act, onkeydown });
}

function drawRows(table, { columns, first, count, arrowsChoose, action }, send) {
  const body = table.createTBody();
  const isLong = columns.map(({ cells }) => cells.some((text) => text.length > LONG));
  columns[0].cells.forEach((_, index) => {
    const rank = first + index;
    const row = add(body, "tr", { id: `row-${rank}`, onclick: () => send({ row: rank }) });
    for (const [column, { cells, numeric }] of columns.entries()) {
      const text = cells[index];
      const className = numeric ? "number" : isLong[column] ? "long" : "";
      add(row, "td", {
        textContent: text,
        className,
        dir: "auto",
        title: className === "long" ? text : "",
      });
    }
    if (action) drawAction(row, action, () => send({ act: rank }));
    row.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") {
        row.click();
      } else if (event.key in STEPS) {
        const next = Math.min(count - 1, Math.max(0, rank + STEPS[event.key]));
        body.rows[next - first]?.focus();
        if (arrowsChoose) send({ row: next });
      } else {
        return;
      }
      event.preventDefault();
    };
  });
}

function drawPages(root, { first, count, pageRows }, send) {
  const bar = add(root, "div", { className: "pages" });
  const [from, to, all] = [first + 1, Math.min(count, first + pageRows), count].map((n) =>
    n.toLocaleString("en"),
  );
  add(bar, "span", { textContent: `${from} to ${to} of ${all}` });
  for (const [label, start] of [
    ["Previous", first - pageRows],
    ["Next", first + pageRows],
  ]) {
    const onclick = () => send({ first: start });
    add(bar, "button", {
      id: label,
      textContent: `${label} page`,
      disabled: start < 0 || start >= count,
      onclick,
    });
  }
}

function scrollToRow(root, row) {
  const frame = root.querySelector(".frame");
  const top = row.offsetTop - frame.scrollTop;
  const isInView = top >= row.offsetHeight && top + row.offsetHeight <= frame.clientHeight;
  if (!isInView) frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
}

export default function ({ data: { content, marked }, parentElement, setTriggerValue }) {
  const send = (action) => setTriggerValue("action", action);
  const root =
    parentElement.querySelector(".root") ?? add(parentElement, "div", { className: "root" });
  const focused = parentElement.activeElement;
  const isNew = root.drawn !== JSON.stringify(content);
  if (isNew) {
    root.drawn = JSON.stringify(content);
    root.replaceChildren();
    root.style.setProperty("--rows", content.rowsInView);
    const table = add(add(root, "div", { className: "frame" }), "table", { role: "grid" });
    drawHeadings(table, content, send);
    drawRows(table, content, send);
    if (content.count > content.pageRows) drawPages(root, content, send);
  }

  const rows = [...root.querySelector("tbody").rows];
  const current = root.querySelector(`#row-${marked}`);
  const stop = current ?? rows[0];
  const hasMoved = current?.ariaSelected !== "true";
  for (const row of rows) {
    row.ariaSelected = row === current;
    row.tabIndex = row === stop ? 0 : -1;
    row.querySelector(".act")?.setAttribute("tabindex", row.tabIndex);
  }
  // While the keyboard is in the table it leads, and the server's row may lag behind it.
  if (current && (isNew ? !focused?.closest("th") : hasMoved && !focused))
    scrollToRow(root, current);
  if (isNew && focused?.id) {
    (root.querySelector(`#${focused.id}:not(:disabled)`) ?? stop)?.focus({ preventScroll: true });
  }
}
