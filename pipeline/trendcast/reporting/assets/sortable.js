// Sorts the index by a column; a second press reverses the order.

const headings = [...document.querySelectorAll(".sortable thead th")];
headings.forEach((heading, column) => {
  heading.querySelector("button").addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const body = heading.closest("table").tBodies[0];
    const order = (row) => row.cells[column].dataset.order;
    const compare = (a, b) => (column && !Number.isNaN(a - b) ? a - b : a.localeCompare(b));
    body.append(...[...body.rows].sort((a, b) => direction * compare(order(a), order(b))));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  });
});
