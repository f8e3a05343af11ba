// What the parts of the page share. Names reach the page as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

const COLOURS = ["#e4572e", "#2e86de", "#1fa774", "#a35fd6", "#d9a200", "#e0589b", "#17aebf", "#8a7560"];
report.methods.forEach((method, index) => {
  method.colour = COLOURS[index] ?? `hsl(${index * 137} 45% 55%)`;
});

const state = {
  column: report.columns.find((column) => column.key === "Qabf") ?? report.columns[0],
  order: "score",
  pair: 0,
};
const watchers = [];

/** Run `draw` now, and again whenever one of these parts of the state changes. */
function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

function change(changes) {
  Object.assign(state, changes);
  for (const { keys, draw } of watchers) if (keys.some((key) => key in changes)) draw();
}

function fill(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, ...content) => fill(document.createElement(tag), ...content);
const svg = (tag, ...content) => fill(document.createElementNS(byId("by-pair").namespaceURI, tag), ...content);
const swatch = (method) => html("span", { class: "swatch", style: `background: ${method.colour}` });
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const formatScore = (value, column = state.column) => (value == null ? "–" : value.toFixed(column.decimals));
const formatTime = (seconds) => (seconds == null ? "–" : `${Number((seconds * 1000).toPrecision(3))} ms`);

/** The indices of the pairs, in the order in which the plot shows them and the viewer steps through them. */
function orderedPairs() {
  const keys = report.pairs.map((_, index) => {
    const scores = report.methods.map((method) => method.values[state.column.key][index] ?? 0);
    if (state.order === "score") return scores.reduce((total, score) => total + score);
    return state.order === "spread" ? Math.min(...scores) - Math.max(...scores) : index;
  });
  return [...keys.keys()].sort((first, second) => keys[first] - keys[second]);
}

byId("counts").textContent =
  `${plural(report.methods.length, "method")} on ${plural(report.pairs.length, "pair")}` +
  (report.faults ? ` · ${plural(report.faults, "input")} could not be scored` : "");

const metricButtons = report.columns.map((column) => html("button", { click: () => change({ column }) }, column.key));
byId("metrics").append(...metricButtons);
watch(["column"], () => {
  metricButtons.forEach((button, index) => fill(button, { "aria-pressed": report.columns[index] === state.column }));
  const better = state.column.higher_is_better ? "Higher" : "Lower";
  byId("metric-summary").textContent = `${state.column.summary}. ${better} is better.`;
});
