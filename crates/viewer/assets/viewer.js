// Shows a game's frames: the board, the steps through it, the sides, and what there is to say.

class Viewer {
  frames = [];
  index = 0;
  /** Who has each seat, as far as is known. */
  players = [];
  review = null;
  /** Called whenever the board has been drawn anew. */
  onShow = () => {};

  constructor() {
    document.title = `${data.game} · Tilewright`;
    document.querySelector("h1").textContent = data.game;
    byId("first").onclick = () => this.step(0);
    byId("back").onclick = () => this.step(this.index - 1);
    byId("forward").onclick = () => this.step(this.index + 1);
    byId("last").onclick = () => this.step(Infinity);
    byId("slider").oninput = (event) => this.step(Number(event.target.value));
    // Or the arrow keys would stay with the slider.
    byId("slider").onpointerup = focusBoard;
    byId("graph").onclick = (event) => {
      const marks = this.review?.errors.map((move) => move.ply - 1) ?? [];
      this.step(positionAt(event, this.frames.length - 1, marks));
    };
  }

  get isAtEnd() {
    return this.index === this.frames.length - 1;
  }

  setRules(lines) {
    document.querySelector("#rules ul").replaceChildren(...lines.map((line) => htmlElement("li", {}, line)));
  }

  setReview(review) {
    this.review = review && new Review(review);
    byId("chart").className = review ? "reviewed" : "";
    byId("turning-point").textContent = this.review?.summary ?? "";
    byId("errors").replaceChildren(...(this.review?.buttons((index) => this.step(index)) ?? []));
  }

  /** Goes to a position because the person asked for it. */
  step(index) {
    remark("");
    this.show(index);
  }

  show(index = this.index) {
    if (this.frames.length === 0) return;
    const last = this.frames.length - 1;
    this.index = Math.max(0, Math.min(index, last));
    const frame = this.frames[this.index];
    // Pictures come from the library's own drawing code. A record's text only ever goes in as text.
    byId("board").innerHTML = frame.svg;
    byId("status").textContent = frame.status;
    byId("note").textContent = frame.note ?? "";
    byId("story").textContent = this.review?.annotate(this.index) || frame.story || "";
    byId("caption").textContent = frame.move === null ? "The start" : `Move ${this.index} of ${last}: ${frame.words}`;
    if (frame.move !== null && !frame.words.endsWith(frame.move)) byId("caption").append(" ", htmlElement("code", {}, frame.move));
    Object.assign(byId("slider"), { max: last, value: this.index });
    byId("sides").replaceChildren(...data.sides.map((side, seat) => sideRow(side, seat, this.players[seat], frame)));
    byId("chart").hidden = !this.review && frame.points.length === 0;
    if (!byId("chart").hidden) drawGraph(this.review?.graph() ?? pointsGraph(this.frames), this.index, last);
    this.onShow();
  }
}

function sideRow(side, seat, player, frame) {
  const sample = svgElement("path", { d: "M0 4h28", ...lineStyle(seat) });
  const name = player ? `${side.name}: ${player}` : side.name;
  return htmlElement(
    "li",
    {},
    htmlElement("span", { innerHTML: side.swatch }),
    htmlElement("span", { className: "name", title: name }, name),
    svgElement("svg", { width: 28, height: 8, style: "background: #dedad0" }, sample),
    htmlElement("span", { className: "points" }, frame.points[seat] ?? ""),
  );
}

const viewer = new Viewer();
bindKeys({
  Home: () => viewer.step(0),
  End: () => viewer.step(Infinity),
  PageUp: () => viewer.step(viewer.index - 1),
  PageDown: () => viewer.step(viewer.index + 1),
});
