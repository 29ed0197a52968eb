// The mouse and the finger on the board. A click plays a move; a tap shows it, and a second plays it.

/** A click's own event doesn't tell a finger from a mouse in every browser. */
let isTouch = false;
/** The last `cells` that were refused, and the `rule` against them. */
let objection = null;

/** A dot wherever the piece may go, its outline at the cursor, and the moves that wait for the rest of the turn. */
function drawOverlay() {
  for (const overlay of document.querySelectorAll(".overlay")) overlay.remove();
  const draw = (board, ...parts) => boardAt(board)?.append(svgElement("g", { class: "overlay" }, ...parts));
  const laid = (cells, piece) => squares(cells, { class: "laid", fill: piece?.colour ?? "#fff8" });
  for (const [seat, { cells = [] }] of viewer.isAtEnd && isUpToDate() ? chosen : []) {
    draw(shown.offers[seat].board, laid(cells, shown.offers[seat].pieces[0]));
  }
  byId("place").disabled = !canMove() || hand.cells.length === 0;
  byId("prompt").replaceChildren(...prompt());
  if (!canMove()) return;
  const { held, move } = hand;
  const dot = (kind, [row, column]) =>
    svgElement("circle", { class: kind, cx: column * CELL + 5, cy: row * CELL + 5, r: 1.1 });
  draw(
    hand.offer.board,
    squares(move?.cells ?? hand.cells.filter(isOnBoard), {
      class: move ? "ghost fits" : "ghost",
      fill: held?.colour ?? "#fff8",
    }),
    ...(hand.laid ? [laid(hand.laid.cells, held)] : []),
    ...(hand.advice ? [squares(hand.advice.cells, { class: "advice" })] : []),
    ...hand.dots.map((cursor) => dot("legal", cursor)),
    ...hand.turnedPlaces.map(({ cursor }) => dot("turned", cursor)),
  );
}

/** What the person should know now. It is worked out afresh each time, so it never outlives its cause. */
function prompt() {
  if (!isUpToDate() || isOver() || !viewer.isAtEnd) return [];
  if (!canMove()) return [isFollowing ? "Another tab has this game. Click the board to go on here." : passes()];
  const { advice, menu } = hand;
  if (objection?.offer === hand.offer && objection.cells === keyOf(hand.cells))
    return [`Not legal: ${objection.rule}.`];
  if (hand.laid) return [`Now choose what to ${menu.action}.`];
  if (advice?.cells.length === 0) return [`${advice.title} is `, notation(advice.word), "."];
  if (advice) {
    const rest = menu ? `, and is to ${menu.action} ${menu.entries[advice.entry].name}` : "";
    return [`${advice.title} is outlined${rest}. Click or tap it to play it.`];
  }
  return [hand.tapped && hand.move ? "Tap it again to play it." : passes()];
}

/** Who had to pass in the last round, as far as the person has not moved since. */
function passes() {
  const [{ frames }, names] = [viewer, []];
  for (let index = frames.length - 2; index >= 0 && !isOwnChoice(index); index--) {
    const { mover } = frames[index];
    if (frames[index + 1].is_forced_pass) names.unshift(mover);
    if (mover === frames.at(-1).mover) break;
  }
  return names.length > 0 && !isWatching()
    ? capitalised(`${new Intl.ListFormat("en-GB").format(names)} had to pass.`)
    : "";
}

/** The cell of the person's own board that an event is on, or null. */
function cellAt(event) {
  const board = boardAt(hand.offer.board);
  if (!board) return null;
  const { x, y } = pointIn(board, event);
  const cell = [y, x].map((units) => Math.floor(units / CELL));
  return isOnBoard(cell) ? cell : null;
}

/** Says why no move can be made now, or goes on with a game that has stopped. */
function explainWait() {
  if (hasFailed && entry === null) newGame();
  else if (hasFailed || (isFollowing && viewer.isAtEnd)) resume();
  else if (!viewer.isAtEnd) remark("This is an earlier position. Press » to return, or Play from here.");
  else if (isWatching() && !isOver()) remark("You are watching this game.");
}

/** Plays the move under the cursor, or names the rule against it. */
function place() {
  if (!canMove()) return explainWait();
  const { move, cells, offer } = hand;
  if (move) {
    hand.laid = move;
    playIfWhole();
  } else if (cells.length > 0) {
    attempt(async () => {
      const question = { ask: "why", game: mainLine(), seat: mySeat(), board: offer.board, cells };
      const rule = cells.every(isOnBoard) ? await ask(question) : "part of the piece is off the board";
      objection = { offer, cells: keyOf(cells), rule };
      drawOverlay();
    });
  }
}

/** Chooses an entry of the menu, before the piece is laid or after. */
function chooseEntry(index) {
  const { menu } = hand;
  if (!menu?.entries[index]) return;
  if (!canMove()) return explainWait();
  if (!hand.allows(index)) {
    return remark(`You may not ${menu.action} ${menu.entries[index].name} now${menu.rule ? `: ${menu.rule}` : ""}.`);
  }
  hand.chooseEntry(index);
  playIfWhole();
}

function playIfWhole() {
  const move = hand.wholeMove;
  if (move) {
    if (isTouch && !data.drops) hand.cursor = null;
    return play(move);
  }
  remark(hand.laid && hand.entry !== null ? "Not legal: that choice doesn't go with that place." : "");
  drawControls();
}

/** A tap plays a move only if it is on view already, and the finger didn't mean to shift it. */
function tap(cell) {
  const before = hand.move;
  const confirms = hand.isSameTap(cell);
  if (before && before === hand.advice && includes(before.cells, cell)) return place();
  hand.reconsider();
  hand.snapTo(cell);
  hand.tapped = cell;
  if (!hand.move || (confirms && hand.move === before)) place();
  drawControls();
}

document.onpointerdown = (event) => (isTouch = event.pointerType !== "mouse");
byId("board").onpointermove = (event) => {
  const cell = event.pointerType === "mouse" && cellAt(event);
  if (!cell || String(cell) === String(hand.cursor)) return;
  hand.cursor = cell;
  drawOverlay();
};
byId("board").onpointerleave = (event) => {
  if (event.pointerType !== "mouse" || !hand.advice) return;
  hand.pointAt(hand.advice);
  drawOverlay();
};
byId("board").onclick = (event) => {
  // The second half of a double click would land on the next position.
  if (!isTouch && event.detail > 1) return;
  if (!canMove()) return explainWait();
  const cell = cellAt(event);
  if (!cell) return;
  remark("");
  const turned = hand.turnedPlaces.find(({ cursor }) => String(cursor) === String(cell));
  if (turned) {
    [hand.held.cells, hand.cursor, hand.tapped] = [turned.cells, cell, isTouch ? cell : null];
    drawControls();
  } else if (isTouch) {
    tap(cell);
  } else {
    hand.cursor = cell;
    place();
  }
};
byId("board").oncontextmenu = (event) => {
  event.preventDefault();
  rotate();
};
