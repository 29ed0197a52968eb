// The buttons, the menus and the keys of the page to play on.

/** The most pieces that have been in hand. Their room is kept, so that nothing below it moves. */
let handSize = 0;

function pieceIcon({ cells, colour }) {
  const middle = (axis) => {
    const places = cells.map((cell) => cell[axis]);
    return ((Math.min(...places) + Math.max(...places) + 1) * CELL) / 2;
  };
  const viewBox = `${middle(1) - 26} ${middle(0) - 26} 52 52`;
  return svgElement("svg", { viewBox }, squares(cells, { fill: colour, stroke: "#0008", "stroke-width": 0.8 }));
}

function drawHand() {
  const button = (piece) => {
    const pick = () => steer(() => (piece === hand.held ? hand.turn(rotated) : hand.pick(piece)));
    const properties = { onclick: pick, className: piece.fits ? "" : "stuck", title: piece.name };
    return htmlElement("button", { ...properties, ariaPressed: piece === hand.held }, pieceIcon(piece));
  };
  handSize = Math.max(handSize, hand.pieces.length);
  const columns = handSize > 7 ? 11 : 7;
  const rows = (columns) => Math.ceil(handSize / columns);
  byId("hand").style = `--wide-rows: ${rows(7)}; --narrow-columns: ${columns}; --narrow-rows: ${rows(columns)}`;
  byId("hand").replaceChildren(...hand.pieces.map(button));
  const isEmpty = isWatching() || handSize === 0;
  // A piece that is dropped is on the board already.
  byId("hand").hidden = isEmpty || (data.drops && handSize === 1);
  byId("rotate").hidden = isEmpty;
  byId("flip").hidden = isEmpty || data.drops;
}

function drawMenu() {
  const { menu } = hand;
  byId("menu").hidden = !menu || isWatching();
  if (!menu) return;
  const button = (piece, index) => {
    const isForbidden = canMove() && !hand.allows(index);
    const properties = { title: piece.name, ariaDisabled: isForbidden, ariaPressed: index === hand.entry };
    const onclick = () => {
      chooseEntry(index);
      focusBoard();
    };
    return htmlElement("button", { ...properties, onclick }, pieceIcon(piece), htmlElement("kbd", {}, index + 1));
  };
  byId("menu-title").textContent = capitalised(menu.action);
  byId("entries").replaceChildren(...menu.entries.map(button));
}

function drawMoves() {
  const button = (move) => {
    const onclick = (event) => event.detail > 1 || (canMove() ? play(move) : explainWait());
    return htmlElement("button", { onclick, ariaPressed: move.word === hand.advice?.word || null }, move.word);
  };
  const { listed } = hand;
  byId("moves").replaceChildren(...listed.map(button));
  // The row stays while the engine replies, so that what is below it doesn't jump.
  if (isWatching() || isOver() || mySeat() !== undefined) byId("moves").hidden = listed.length === 0;
}

function helpLines() {
  const { menu } = hand;
  const general = "H hints, U undoes, and Page Up and Page Down step through the game.";
  const choosing = menu ? [`Before or after that, choose what to ${menu.action}, by its button or its number.`] : [];
  if (grid.rows === 0) return ["Press a move's button.", general];
  const ways = data.drops
    ? [
        "The piece is shown where it would land. A dot is a place under an overhang.",
        "Touch: tap a column or a dot, and then tap it again or press Drop.",
        "Mouse: point and click. A right click rotates.",
        "Keys: ← and → move it, ↑ or R rotates, ↓ tucks it in at the dot below, and Enter drops it.",
      ]
    : handSize > 0
      ? [
          "Dots show where the piece fits, and rings where it would if turned.",
          "Touch: tap to put the piece there, and then tap the same cell again or press Place.",
          "Mouse: point and click. A right click rotates.",
          "Keys: the arrows move it, R rotates, F flips, N and P pick a piece, and Enter places it.",
        ]
      : ["Touch: tap a move, and then tap it again.", "Mouse: click it.", "Keys: the arrows, and then Enter."];
  return [...ways, ...choosing, general];
}

function drawControls() {
  drawHand();
  drawMenu();
  drawMoves();
  drawOverlay();
  drawSettings();
  drawVariations();
  byId("pause").hidden = !isWatching();
  byId("hint").hidden = byId("keys").hidden = isWatching();
  byId("place").hidden = isWatching() || grid.rows === 0;
  byId("place").textContent = data.drops ? "Drop" : handSize ? "Place" : "Play";
  byId("hint").disabled = !canMove();
  byId("branch").disabled = !canBranch();
  byId("review").ariaPressed = viewer.review !== null;
  byId("unkept").hidden = !library.refused.has(entry.id);
  byId("help").replaceChildren(...helpLines().map((line) => htmlElement("li", {}, line)));
}

/** Changes the hand, and leaves the keyboard to the board. */
function steer(action) {
  if (shown === null) return;
  if (canMove()) remark("");
  action();
  drawControls();
  focusBoard();
}

const rotate = () => steer(() => hand.turn(rotated));
const flip = () => data.drops || steer(() => hand.turn(flipped));
const buttons = {
  rotate,
  flip,
  place,
  hint,
  undo,
  branch: () => canBranch() && branch(),
  pause: () => chooseSettings({ isPaused: !entry.settings.isPaused }),
  review: () => shown && toggleReview(),
  new: newGame,
  games: showGames,
  open: () => byId("file").click(),
  save: () => entry && save(),
};
for (const [id, action] of Object.entries(buttons)) {
  byId(id).onclick = (event) => {
    action();
    // After a click, Enter should place a piece. Someone who came by the keyboard keeps their place.
    if (event.detail > 0) focusBoard();
  };
}
byId("list").onclose = focusBoard;
byId("file").onchange = async ({ target }) => {
  await attempt(() => openFile(target.files[0]));
  target.value = "";
};
const confirmMove = (event) => event.repeat || place();
bindKeys({
  ArrowUp: () => steer(() => hand.step(-1, 0)),
  ArrowDown: () => steer(() => hand.step(1, 0)),
  ArrowLeft: () => steer(() => hand.step(0, -1)),
  ArrowRight: () => steer(() => hand.step(0, 1)),
  n: () => steer(() => hand.cycle(1)),
  p: () => steer(() => hand.cycle(-1)),
  r: rotate,
  f: flip,
  h: () => steer(hint),
  u: undo,
  Enter: confirmMove,
  " ": confirmMove,
  ...Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, () => chooseEntry(index)])),
});
viewer.onShow = drawControls;
viewer.onPastEnd = (index) => {
  const line = continuation();
  if (line) visit(line, index);
  return line !== undefined;
};
offerSettings();
library.migrate();
library.listen(follow);
firstGame();
