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
  byId("hand").hidden = byId("rotate").hidden = byId("flip").hidden = isWatching() || handSize === 0;
}

function drawMoves() {
  const button = (move) => {
    const onclick = (event) => event.detail > 1 || (canMove() ? play(move.word) : explainWait());
    return htmlElement("button", { onclick, ariaPressed: move === hand.advice || null }, move.word);
  };
  const listed = hand.listed;
  byId("moves").replaceChildren(...listed.map(button));
  byId("moves").hidden = isWatching() || (grid.rows > 0 && listed.length === 0 && byId("moves").hidden);
}

function drawControls() {
  drawHand();
  drawMoves();
  drawOverlay();
  byId("pause").hidden = !isWatching();
  byId("hint").hidden = byId("keys").hidden = isWatching();
  byId("place").hidden = isWatching() || grid.rows === 0;
  byId("place").textContent = handSize ? "Place" : "Play";
  byId("hint").disabled = !canMove();
  byId("branch").disabled = viewer.isAtEnd;
  byId("previous").disabled = !memory.previous;
  const pointing = handSize
    ? "Dots show where the piece fits, and rings where it would if turned. Click or Enter places it, and the " +
      "arrows move it. R or a right click rotates, F flips, and N and P pick a piece."
    : "Click a move, or use the arrows and Enter.";
  byId("help").textContent = `${grid.rows ? pointing : "Press a move's button."} H hints and U undoes.`;
}

/** Changes the hand, and leaves the keyboard to the board. */
function steer(action) {
  action();
  drawControls();
  focusBoard();
}

function toggle(id) {
  byId(id).ariaPressed = !isPressed(id);
  // A review waits for the game to stand still.
  if (id === "review" && isPressed(id) && isWatching()) byId("pause").ariaPressed = true;
  refresh();
}

const rotate = () => steer(() => hand.turn(rotated));
const flip = () => steer(() => hand.turn(flipped));
const buttons = {
  rotate,
  flip,
  place,
  hint,
  undo,
  branch,
  pause: () => toggle("pause"),
  review: () => toggle("review"),
  new: () => change(newGame),
  previous: backToLastGame,
  open: () => byId("file").click(),
  save: () => game && download(game, `${data.game}.jsonl`),
};
for (const [id, action] of Object.entries(buttons)) {
  byId(id).onclick = (event) => {
    action();
    // After a click, Enter should place a piece. Someone who came by the keyboard keeps their place.
    if (event.detail > 0) focusBoard();
  };
}
byId("seat").onchange = byId("level").onchange = refresh;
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
});
byId("moves").hidden = true;
viewer.onShow = drawControls;
offerSettings();
change(firstGame);
