// One pair's pictures: a wipe between any two, and a tile for each. All share one zoom, through a CSS variable.

const MOST_ZOOM = 32;
const viewer = byId("viewer");
const panels = [...report.sources, ...report.methods];
const pictureOf = (panel) => `${panel.folder}/${report.pairs[state.pair].file}`;

// `x` and `y` are the view's top left corner, as shares of the picture's sides.
Object.assign(state, { view: { zoom: 1, x: 0, y: 0 }, left: 1, right: 2, wipe: 50 });

function setView(zoom, x, y) {
  change({ view: { zoom, x: clamp(x, 0, 1 - 1 / zoom), y: clamp(y, 0, 1 - 1 / zoom) } });
}

/** Zoom so that the point at these shares of the frame stays where it is. */
function zoomBy(factor, [across, down] = [0.5, 0.5]) {
  const { zoom, x, y } = state.view;
  const next = clamp(zoom * factor, 1, MOST_ZOOM);
  setView(next, x + across / zoom - across / next, y + down / zoom - down / next);
}

function pointIn(frame, event) {
  const box = frame.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

function makeInteractive(frame) {
  frame.addEventListener("wheel", (event) => {
    if (event.deltaY > 0 && state.view.zoom === 1) return; // Nothing to zoom out of, so the page scrolls.
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -120, 120) / 400), pointIn(frame, event));
  });
  frame.addEventListener("dblclick", (event) => zoomBy(state.view.zoom > 1 ? 0 : 4, pointIn(frame, event)));
  frame.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    const [start, { zoom, x, y }] = [pointIn(frame, press), state.view];
    const wiping = frame.id === "stage" && (press.target.id === "divider" || zoom === 1);
    frame.setPointerCapture(press.pointerId);
    frame.onpointermove = (event) => {
      const [across, down] = pointIn(frame, event);
      if (wiping) change({ wipe: clamp(across * 100, 0, 100) });
      else setView(zoom, x - (across - start[0]) / zoom, y - (down - start[1]) / zoom);
    };
  });
  frame.addEventListener("lostpointercapture", () => (frame.onpointermove = null));
  return frame;
}

function makeTile(panel, index) {
  const picture = html("img", { alt: panel.label, draggable: "false" });
  const score = html("output");
  const sides = ["left", "right"].map((side) => {
    const title = `Show on the ${side} of the wipe`;
    const button = html("button", { title, click: () => change({ [side]: index }) }, side[0].toUpperCase());
    watch([side], () => fill(button, { "aria-pressed": state[side] === index }));
    return button;
  });
  watch(["pair"], () => (picture.src = pictureOf(panel)));
  if (panel.values) {
    watch(["pair", "column"], () => (score.value = formatScore(panel.values[state.column.key][state.pair])));
  }
  const name = html("span", { class: "grow", title: panel.label }, panel.label);
  const caption = html("figcaption", {}, panel.colour ? swatch(panel) : "", name, score, ...sides);
  return html("figure", {}, makeInteractive(html("div", { class: "frame" }, picture)), caption);
}

function step(by) {
  const order = orderedPairs();
  change({ pair: order.at((order.indexOf(state.pair) + by) % order.length) });
}

function showView() {
  const { zoom, x, y } = state.view;
  const { naturalWidth: width, naturalHeight: height } = byId("left");
  viewer.style.setProperty("--view", `scale(${zoom}) translate(${-100 * x}%, ${-100 * y}%)`);
  viewer.classList.toggle("zoomed", zoom > 1);
  viewer.classList.toggle("close-up", zoom * byId("stage").clientWidth > 3 * width);
  byId("zoom").value = `${zoom.toFixed(1)}×`;
  const box = [x * width, y * height, width / zoom, height / zoom].map(Math.floor).join(" ");
  const hint = `To enlarge this view in the figure: --figure-pair with this pair's name, and --box ${box}`;
  byId("figure-hint").textContent = zoom > 1 ? hint : "";
}

function bindChoice(select, key) {
  select.addEventListener("change", () => change({ [key]: Number(select.value) }));
  watch([key], () => (select.value = state[key]));
}

watch(["order", "column"], () => {
  byId("pair").replaceChildren(...orderedPairs().map((value) => html("option", { value }, report.pairs[value].name)));
  byId("pair").value = state.pair;
});
bindChoice(byId("pair"), "pair");
for (const side of ["left", "right"]) {
  byId(`${side}-choice`).append(...panels.map((panel, value) => html("option", { value }, panel.label)));
  bindChoice(byId(`${side}-choice`), side);
  watch(["pair", side], () => fill(byId(side), { src: pictureOf(panels[state[side]]), alt: panels[state[side]].label }));
}
byId("left").addEventListener("load", ({ target }) => {
  viewer.style.setProperty("--aspect", target.naturalWidth / target.naturalHeight);
  showView();
});
makeInteractive(byId("stage"));
viewer.style.setProperty("--across", panels.length > 6 ? 3 : 2);
byId("tiles").append(...panels.map(makeTile));

byId("wipe").addEventListener("input", (event) => change({ wipe: Number(event.target.value) }));
watch(["wipe"], () => {
  byId("wipe").value = state.wipe;
  viewer.style.setProperty("--wipe", `${state.wipe}%`);
});
watch(["view"], showView);

const actions = [
  ["previous", "ArrowLeft", () => step(-1)],
  ["next", "ArrowRight", () => step(1)],
  ["zoom-in", "+", () => zoomBy(2)],
  ["zoom-out", "-", () => zoomBy(0.5)],
  ["zoom-reset", "0", () => zoomBy(0)],
];
for (const [id, key, act] of actions) {
  byId(id).addEventListener("click", act);
  addEventListener("keydown", (event) => {
    const taken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input");
    if (event.key === key && !taken) act();
  });
}
