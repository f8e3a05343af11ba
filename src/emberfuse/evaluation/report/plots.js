// The two plots, drawn as SVG at the size that the page gives them.

const MARGIN = { left: 46, right: 12, top: 24, bottom: 26 };
const NAME_HEIGHT = 14;

const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);
const line = (x1, y1, x2, y2, attributes) => svg("line", { x1, y1, x2, y2, ...attributes });
const text = (x, y, anchor, words, attributes) => svg("text", { x, y, "text-anchor": anchor, ...attributes }, words);

/** Clear a plot, and give it a grid that spans `scores`. Returns its edges and its vertical scale. */
function startPlot(node, scores) {
  const { width, height } = node.getBoundingClientRect();
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const [least, most] = [Math.min, Math.max].map((pick) => scores.reduce((one, other) => pick(one, other)));
  const padding = Math.max((most - least) * 0.08, 10 ** -state.column.decimals);
  const [low, high] = [least - padding, most + padding];
  const y = scale(low, high, bottom, top);
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 6);
  node.replaceChildren(text(left - 8, 14, "end", state.column.key, { class: "name" }));
  for (let count = Math.ceil(low / step); count * step <= high; count++) {
    const label = String(Number((count * step).toPrecision(6)));
    const level = y(count * step);
    node.append(line(left, level, right, level, { class: "grid" }), text(left - 8, level + 4, "end", label));
  }
  return { left, right, top, bottom, y };
}

function drawTradeOff() {
  const node = byId("trade-off");
  const cellOf = (method) => method.cells[state.column.key];
  const extremes = report.methods.flatMap((method) => [cellOf(method).low, cellOf(method).high]);
  const { left, right, top, bottom, y } = startPlot(node, extremes);
  const decades = report.methods.filter((method) => method.seconds).map((method) => Math.log10(method.seconds));
  // Other tools' pictures come with no time, so they stand in a lane of their own.
  const lane = decades.length < report.methods.length ? (right - left) * 0.22 : 0;
  const [first, last] = [Math.floor(Math.min(...decades) - 0.1), Math.ceil(Math.max(...decades) + 0.1)];
  const x = scale(first, last, left, right - lane - 24);
  for (let decade = first; decade <= last; decade++) {
    const label = text(x(decade), bottom + 17, "middle", formatTime(10 ** decade));
    node.append(line(x(decade), top, x(decade), bottom, { class: "grid" }), label);
  }
  if (lane) {
    const band = { x: right - (lane * 2) / 3, y: top, width: (lane * 2) / 3, height: bottom - top, class: "lane" };
    node.append(svg("rect", band), text(right - lane / 3, bottom + 17, "middle", "not timed"));
  }

  const names = [];
  for (const method of [...report.methods].sort((one, other) => cellOf(other).mean - cellOf(one).mean)) {
    const cell = cellOf(method);
    const cx = method.seconds ? x(Math.log10(method.seconds)) : right - lane / 3;
    const tip = svg("title", {}, `${method.label}: ${formatScore(cell.mean)}, ${formatTime(method.seconds)}`);
    node.append(
      line(cx, y(cell.low), cx, y(cell.high), { stroke: method.colour, "stroke-width": 2, opacity: 0.5 }),
      svg("circle", { cx, cy: y(cell.mean), r: 5.5, fill: method.colour }, tip),
    );
    const above = names.filter((name) => Math.abs(name.cx - cx) < 90).map((name) => name.level + NAME_HEIGHT);
    names.push({ cx, level: Math.max(y(cell.mean) + 4, ...above), label: method.label });
  }
  for (const { cx, level, label } of names) {
    const [offset, anchor] = cx > left + (right - left) * 0.7 ? [-10, "end"] : [10, "start"];
    node.append(text(cx + offset, level, anchor, label, { class: "name" }));
  }
}

function drawByPair() {
  const node = byId("by-pair");
  const valuesOf = (method) => method.values[state.column.key];
  const { left, right, top, bottom, y } = startPlot(node, report.methods.flatMap(valuesOf).filter(Number.isFinite));
  const order = orderedPairs();
  const x = scale(-0.5, order.length - 0.5, left, right);
  const dotSize = clamp(60 / Math.sqrt(order.length), 3, 8);
  for (const method of report.methods) {
    // One path of round, zero-length strokes stays quick with thousands of pairs.
    const dots = order.map((pair, place) => [x(place), valuesOf(method)[pair]]).filter(([, value]) => value != null);
    const d = dots.map(([across, value]) => `M${across} ${y(value)}h0`).join("");
    node.append(svg("path", { d, stroke: method.colour, "stroke-width": dotSize, "stroke-linecap": "round" }));
  }
  const shown = order.indexOf(state.pair);
  const hover = svg("g");
  node.append(line(x(shown), top, x(shown), bottom, { class: "cursor" }), hover);

  const describe = (place) => {
    const scores = report.methods.map((method) =>
      html("span", {}, swatch(method), `${method.label} ${formatScore(valuesOf(method)[order[place]])}`),
    );
    byId("readout").replaceChildren(html("strong", {}, report.pairs[order[place]].name), ...scores);
    hover.replaceChildren(line(x(place), top, x(place), bottom, { class: "hover" }));
  };
  const placeAt = (event) => {
    const share = (event.clientX - node.getBoundingClientRect().left - left) / (right - left);
    return clamp(Math.floor(share * order.length), 0, order.length - 1);
  };
  describe(shown);
  node.onpointermove = (event) => describe(placeAt(event));
  node.onpointerleave = () => describe(shown);
  node.onclick = (event) => {
    change({ pair: order[placeAt(event)] });
    byId("viewer").scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
}

byId("order").addEventListener("change", (event) => change({ order: event.target.value }));
addEventListener("resize", () => change({ width: innerWidth }));
watch(["column", "width"], drawTradeOff);
watch(["column", "width", "order", "pair"], drawByPair);
