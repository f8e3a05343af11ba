// The table of means. A click on a heading sorts by it, best first, and a second click reverses that.

const headings = [
  { text: "Method", value: (method) => method.label, direction: 1 },
  ...report.columns.map((column) => ({
    text: column.key + (column.higher_is_better ? "" : " ↓"),
    value: (method) => method.cells[column.key].mean,
    direction: column.higher_is_better ? -1 : 1,
    column,
  })),
  { text: "Time", value: (method) => method.seconds, direction: 1 },
];
for (const heading of headings) {
  const button = html("button", { title: heading.column?.summary, click: () => sortBy(heading) }, heading.text);
  heading.node = html("th", { scope: "col" }, button);
}
const tableBody = html("tbody");
byId("scores").append(html("thead", {}, html("tr", {}, ...headings.map((heading) => heading.node))), tableBody);

function sortBy(heading) {
  const direction = state.sort?.heading === heading ? -state.sort.direction : heading.direction;
  for (const other of headings) other.node.removeAttribute("aria-sort");
  heading.node.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  change({ sort: { heading, direction }, column: heading.column ?? state.column });
}

function compareMethods(first, second) {
  if (!state.sort) return 0;
  const [one, other] = [first, second].map(state.sort.heading.value);
  if (one == null || other == null) return (one == null) - (other == null);
  const order = typeof one === "string" ? one.localeCompare(other, undefined, { numeric: true }) : one - other;
  return order * state.sort.direction;
}

function scoreCell(cell, column) {
  const interval = `95% interval: ${formatScore(cell.low, column)} to ${formatScore(cell.high, column)}`;
  const title = cell.p == null ? interval : `${interval}\nAgainst the best: p = ${cell.p.toPrecision(2)}`;
  const mean = html("span", { class: `rank-${cell.rank}` }, formatScore(cell.mean, column));
  return html("td", { title, class: column === state.column ? "chosen" : null }, cell.ties ? "≈ " : "", mean);
}

function methodRow(method) {
  const name = html("th", { scope: "row" }, swatch(method), method.label + (method.seenData ? "†" : ""));
  const scores = report.columns.map((column) => scoreCell(method.cells[column.key], column));
  return html("tr", {}, name, ...scores, html("td", {}, formatTime(method.seconds)));
}

watch(["column", "sort"], () => tableBody.replaceChildren(...[...report.methods].sort(compareMethods).map(methodRow)));

byId("legend").textContent = [
  "Best in bold, second best underlined. Point at a score for its interval.",
  ...report.legend,
  "The plain pixel maximum scores well on many metrics, so judge the pictures too.",
].join(" ");
