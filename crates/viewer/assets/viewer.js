// Shows a game's frames: the board, the steps through it, the scores and their graph.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function htmlElement(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** A side's line in the graph differs in its dashes as well as in its colour. */
function lineStyle(seat) {
  const dashes = ["none", "5 3", "1.5 2.5", "8 2 2 2"][seat];
  return { fill: "none", stroke: data.sides[seat].colour, "stroke-width": 2, "stroke-dasharray": dashes };
}

const GRAPH = { left: 32, width: 260, top: 10, height: 74 };

class Viewer {
  frames = [];
  index = 0;
  /** Called whenever the board has been drawn anew. */
  onShow = () => {};

  constructor() {
    document.title = `${data.game} · Tilewright`;
    document.querySelector("h1").textContent = data.game;
    byId("first").onclick = () => this.show(0);
    byId("back").onclick = () => this.show(this.index - 1);
    byId("forward").onclick = () => this.show(this.index + 1);
    byId("last").onclick = () => this.show(Infinity);
    byId("slider").oninput = (event) => this.show(Number(event.target.value));
    byId("graph").onclick = (event) => {
      const { x } = pointIn(byId("graph"), event);
      this.show(Math.round(((x - GRAPH.left) / GRAPH.width) * (this.frames.length - 1)));
    };
  }

  get isAtEnd() {
    return this.index === this.frames.length - 1;
  }

  show(index) {
    if (this.frames.length === 0) return;
    const last = this.frames.length - 1;
    this.index = Math.max(0, Math.min(index, last));
    const frame = this.frames[this.index];
    // Pictures come from the library's own drawing code. A record's text only ever goes in as text.
    byId("board").innerHTML = frame.svg;
    byId("status").textContent = frame.status;
    const cleared = frame.cleared ? `, clearing ${frame.cleared} cells` : "";
    byId("caption").textContent =
      frame.move === null ? "The start" : `Move ${this.index} of ${last}: ${frame.mover}, ${frame.move}${cleared}`;
    Object.assign(byId("slider"), { max: last, value: this.index });
    byId("sides").replaceChildren(...data.sides.map((side, seat) => sideRow(side, seat, frame)));
    byId("score").hidden = frame.points.length === 0;
    if (frame.points.length) this.drawGraph();
    this.onShow();
  }

  drawGraph() {
    const { left, width, top, height } = GRAPH;
    const last = this.frames.length - 1;
    const highest = this.frames.reduce((most, frame) => Math.max(most, ...frame.points), 1);
    const x = (index) => left + (width * index) / Math.max(last, 1);
    const y = (points) => top + height * (1 - points / highest);
    const label = (text, x, y) => svgElement("text", { x, y, "text-anchor": "end" }, text);
    const line = (_, seat) => {
      const points = this.frames.map((frame, index) => `${x(index)},${y(frame.points[seat])}`);
      return svgElement("polyline", { points: points.join(" "), ...lineStyle(seat) });
    };
    byId("graph").replaceChildren(
      svgElement("path", { d: `M${left} ${top}v${height}h${width}`, fill: "none", stroke: "#a9a497" }),
      svgElement("path", { d: `M${x(this.index)} ${top}v${height}`, stroke: "#66625a" }),
      label(highest, left - 4, top + 4),
      label(0, left - 4, top + height + 2),
      label(`move ${last}`, left + width, top + height + 12),
      ...data.sides.map(line),
    );
  }
}

function sideRow(side, seat, frame) {
  const sample = svgElement("path", { d: "M0 4h28", ...lineStyle(seat) });
  return htmlElement(
    "li",
    {},
    htmlElement("span", { innerHTML: side.swatch }),
    htmlElement("span", { className: "name" }, side.player ? `${side.name}: ${side.player}` : side.name),
    svgElement("svg", { width: 28, height: 8, style: "background: #dedad0" }, sample),
    htmlElement("span", { className: "points" }, frame.points[seat] ?? ""),
  );
}

/** Where a mouse event is, in an SVG element's own units. */
function pointIn(element, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
}

/** Runs the action that is listed for a key, unless a control or the browser has a use for it. */
function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isPress = event.target.matches("button") && ["Enter", " "].includes(event.key);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isPress || isShortcut || event.target.matches("select, input")) return;
    event.preventDefault();
    action();
  });
}

const viewer = new Viewer();
bindKeys({
  Home: () => viewer.show(0),
  End: () => viewer.show(Infinity),
  PageUp: () => viewer.show(viewer.index - 1),
  PageDown: () => viewer.show(viewer.index + 1),
});
