// Shows a game's frames: the board, the steps through it, the sides, and what there is to say.

class Viewer {
  frames = [];
  index = 0;
  /** Who has each seat, as far as is known. */
  players = [];
  review = null;
  /** Whether to go to the review's turning point once it is known. Stepping anywhere calls that off. */
  seeksTurningPoint = false;
  /** Called with an index beyond the last. It gives whether it has found a way there. */
  onPastEnd = () => false;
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
      this.jump(positionAt(event, this.frames.length - 1, marks));
    };
  }

  get isAtEnd() {
    return this.index === this.frames.length - 1;
  }

  /** The position on view, or the one before it if the rules let nobody move. */
  get openIndex() {
    return this.frames[this.index].movers.length > 0 ? this.index : Math.max(0, this.index - 1);
  }

  setRules(lines) {
    document.querySelector("#rules ul").replaceChildren(...lines.map((line) => htmlElement("li", {}, line)));
  }

  setReview(review) {
    this.review = review && new Review(review);
    byId("chart").className = review ? "reviewed" : "";
    byId("turning-point").textContent = this.review?.summary ?? "";
    byId("errors").replaceChildren(...(this.review?.buttons((index) => this.jump(index)) ?? []));
  }

  /** Goes to a position because the person asked for it. */
  step(index) {
    remark("");
    this.seeksTurningPoint = false;
    if (index < this.frames.length || !this.isAtEnd || !this.onPastEnd(index)) this.show(index);
  }

  /** The same from a control that may be a screen away from the board. */
  jump(index) {
    this.step(index);
    revealBoard();
  }

  showTurningPoint() {
    if (this.seeksTurningPoint && this.review.turningIndex !== undefined) this.step(this.review.turningIndex);
  }

  show(index = this.index) {
    if (this.frames.length === 0) return;
    const last = this.frames.length - 1;
    this.index = Math.max(0, Math.min(index, last));
    const frame = this.frames[this.index];
    this.drawBoard();
    byId("status").textContent = frame.status;
    byId("note").textContent = frame.note ?? "";
    byId("story").replaceChildren(...this.story());
    byId("caption").replaceChildren(...this.caption());
    Object.assign(byId("slider"), { max: last, value: this.index });
    byId("sides").replaceChildren(...data.sides.map((side, seat) => sideRow(side, seat, this.players[seat], frame)));
    byId("chart").hidden = !this.review && frame.points.length === 0;
    const book = this.frames.filter((frame) => frame.is_book).length;
    if (!byId("chart").hidden) drawGraph(this.review?.graph() ?? pointsGraph(this.frames), this.index, last, book);
    this.onShow();
  }

  /** The picture marks the last move. With more than two sides, the other replies get a mark too. */
  drawBoard() {
    // Pictures come from the library's own drawing code. A record's text only ever goes in as text.
    byId("board").innerHTML = this.frames[this.index].svg;
    const replies = this.frames.slice(Math.max(0, this.index + 2 - data.sides.length), this.index);
    for (const { placed } of replies.filter(({ placed }) => placed.cells.length > 0)) {
      boardAt(placed.board).append(squares(placed.cells, { class: "reply" }));
    }
  }

  caption() {
    const { move, words, search, is_book } = this.frames[this.index];
    if (move === null) return ["The start"];
    const text = `Move ${this.index} of ${this.frames.length - 1}${is_book ? " (book)" : ""}: ${words}`;
    const parts = words.endsWith(move) ? [text] : [text, " ", notation(move)];
    return search ? [...parts, ` (${search})`] : parts;
  }

  /** The review's notes on the next move, or how the game ended. */
  story() {
    const notes = this.review?.annotate(this.index) ?? [];
    if (notes.length === 0) return [this.frames[this.index].story ?? ""];
    const { headline } = this.frames.at(-1);
    return headline && this.index === this.review.turningIndex
      ? [`${headline}. This is the turning point. `, ...notes]
      : notes;
  }
}

function sideRow(side, seat, player, frame) {
  const sample = svgElement("path", { d: "M0 4h28", ...lineStyle(seat) });
  const name = player ? `${side.name}: ${player}` : side.name;
  return htmlElement(
    "li",
    {},
    htmlElement("span", { innerHTML: side.swatch }),
    htmlElement("span", { className: "name" }, name),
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
