// The mouse and the finger on the board. A click plays a move; a tap shows it, and a second plays it.

/** A click's own event doesn't tell a finger from a mouse in every browser. */
let isTouch = false;

/** A dot wherever the piece may go, and its outline at the cursor. */
function drawOverlay() {
  byId("overlay")?.remove();
  byId("place").disabled = !canMove() || hand.chosen.length === 0;
  if (!canMove()) return;
  const { held, move } = hand;
  const dot = (kind, [row, column]) =>
    svgElement("circle", { class: kind, cx: column * CELL + 5, cy: row * CELL + 5, r: 1.1 });
  const ghost = { class: move ? "ghost fits" : "ghost", fill: held?.colour ?? "#fff8" };
  const parts = [
    squares(move?.cells ?? hand.chosen.filter(isOnBoard), ghost),
    ...(hand.advice ? [squares(hand.advice.cells, { class: "advice" })] : []),
    ...(held ? hand.places(held.cells).map((cursor) => dot("legal", cursor)) : []),
    ...hand.turnedPlaces.map(({ cursor }) => dot("turned", cursor)),
  ];
  document.querySelector(".board")?.append(svgElement("g", { id: "overlay" }, ...parts));
}

/** The cell that an event is on, or null. */
function cellAt(event) {
  const board = document.querySelector(".board");
  if (!board) return null;
  const { x, y } = pointIn(board, event);
  const cell = [y, x].map((units) => Math.floor(units / CELL));
  return isOnBoard(cell) ? cell : null;
}

/** Says why no move can be made now, or tries again after an error. */
function explainWait() {
  if (hasFailed) game ? refresh() : change(firstGame);
  else if (!viewer.isAtEnd) remark("This is an earlier position. Press » to return, or Play from here.");
  else if (turn && isWatching()) remark("You are watching this game.");
}

/** Plays the move under the cursor, or names the rule against it. */
function place() {
  if (!canMove()) return explainWait();
  const { move, chosen } = hand;
  if (move) {
    if (isTouch) hand.cursor = null;
    play(move.word);
  } else if (!chosen.every(isOnBoard)) {
    remark("Not legal: part of the piece is off the board.");
  } else if (chosen.length) {
    attempt(async () => remark(`Not legal: ${await ask({ ask: "why", game, cells: chosen })}.`));
  }
}

byId("board").onpointerdown = (event) => (isTouch = event.pointerType !== "mouse");
byId("board").onpointermove = (event) => {
  const cell = event.pointerType === "mouse" && cellAt(event);
  if (!cell || String(cell) === String(hand.cursor)) return;
  hand.cursor = cell;
  drawOverlay();
};
byId("board").onpointerleave = (event) => {
  if (event.pointerType !== "mouse" || !hand.advice) return;
  hand.advise(hand.advice.word);
  drawOverlay();
};
byId("board").onclick = (event) => {
  // The second half of a double click would land on the next position.
  if (!isTouch && event.detail > 1) return;
  if (!canMove()) return explainWait();
  const cell = cellAt(event);
  if (!cell) return;
  const turned = hand.turnedPlaces.find(({ cursor }) => String(cursor) === String(cell));
  if (turned) {
    [hand.held.cells, hand.cursor] = [turned.cells, cell];
    return drawControls();
  }
  if (!isTouch) hand.cursor = cell;
  if (!isTouch || (hand.move && includes(hand.move.cells, cell))) return place();
  hand.snapTo(cell);
  drawOverlay();
  if (hand.move) remark("Tap it again to play it.");
  else place();
};
byId("board").oncontextmenu = (event) => {
  event.preventDefault();
  rotate();
};
