// Sorts the table, and marks what has aged since the page was written.

const headings = [...document.querySelectorAll("#series thead th")];
const body = document.querySelector("#series tbody");

// Cells with no figure come last either way.
function sort(column, direction) {
  const rows = [...body.rows].map((row) => ({ row, group: "", ...row.cells[column].dataset }));
  const byGroup = new Intl.Collator("en", { numeric: true }).compare;
  rows.sort((a, b) => !a.order - !b.order || byGroup(a.group, b.group) || direction * (a.order - b.order));
  body.append(...rows.map(({ row }) => row));
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  history.replaceState({ ...history.state, sorted: [column, direction] }, ""); // for the way back
}

headings.forEach((heading, column) => {
  heading.firstChild.addEventListener("click", () => sort(column, heading.ariaSort === "ascending" ? -1 : 1));
});
if (body && history.state?.sorted) sort(...history.state.sorted);

const today = new Date().toISOString().slice(0, 10);
for (const row of body?.rows ?? []) {
  if (today > row.dataset.freshUntil && !row.querySelector("em")) row.cells[1].insertAdjacentHTML("beforeend", "<em>stale</em>");
}

const updated = document.getElementById("updated");
updated.textContent = new Date(updated.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
