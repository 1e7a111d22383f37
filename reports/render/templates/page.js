const folds = [...document.querySelectorAll("details")];

function sortRows(heading) {
  const table = heading.closest("table"), body = table.tBodies[0];
  const numeric = heading.classList.contains("number");
  // Figures start with the highest, and words with A.
  const falling = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
  const key = (row) => row.cells[heading.cellIndex].dataset.key;
  const compare = (a, b) => (numeric && a - b) || a.localeCompare(b, "en", { numeric: true });
  const rows = [...body.rows].sort(
    (a, b) => !key(a) - !key(b) || (falling ? -1 : 1) * compare(key(a), key(b)),
  );
  for (const row of rows) body.append(row);
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = falling ? "descending" : "ascending";
}

function unfold(hash) {
  folds.find((fold) => hash === `#${fold.id}`)?.setAttribute("open", "");
}

for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => sortRows(button.parentElement));
}
for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", () => unfold(link.hash));
}
unfold(location.hash);

document.querySelector(".unfold")?.addEventListener("click", ({ target }) => {
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
  target.textContent = `${open ? "Close" : "Open"} every section`;
});

// Paper cannot be clicked, so it gets every section.
addEventListener("beforeprint", () => {
  const closed = folds.filter((fold) => !fold.open);
  const set = (open) => closed.forEach((fold) => (fold.open = open));
  set(true);
  addEventListener("afterprint", () => set(false), { once: true });
});
