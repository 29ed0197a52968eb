// A game against the engine. The page keeps the moves, and the server judges them.

/** The least time that a move of the engine's stays on view, in milliseconds. */
const PACE = 350;

const hand = new Hand();
let game = null;
/** What may be played in the last position. It is null when the game is over or is being changed. */
let turn = null;
/** Counts changes of plan, so that an answer to an older question can be dropped. */
let epoch = 0;

const isPaused = () => byId("pause").getAttribute("aria-pressed") === "true";
const isMine = (name) => [name, "all"].includes(byId("seat").value);
const isMyTurn = () => turn !== null && isMine(data.sides[turn.seat].name);
const canMove = () => isMyTurn() && viewer.isAtEnd;

class Outdated extends Error {}

async function ask(question, leastTime = 0) {
  const asked = epoch;
  const headers = { "Content-Type": "application/json" };
  const request = fetch("/ask", { method: "POST", headers, body: JSON.stringify(question) });
  const [response] = await Promise.all([request, new Promise((done) => setTimeout(done, leastTime))]);
  const text = await response.text();
  if (asked !== epoch) throw new Outdated();
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
}

/** Drops whatever the page was waiting for, and does this instead. */
async function begin(task) {
  epoch += 1;
  byId("remark").textContent = "";
  try {
    await task();
  } catch (error) {
    if (error instanceof Outdated) return;
    byId("remark").textContent =
      error instanceof TypeError ? "The server is gone. You can still save the game." : error.message;
  }
}

/** Shows the game with these moves, and lets the engine play until it is the person's turn. */
async function goOn(moves, keptFrames = viewer.frames.length) {
  turn = null;
  const first = Math.min(keptFrames, moves.length + 1);
  const answer = await ask({ ask: "show", game: { ...game, moves }, first });
  const follows = viewer.isAtEnd || first < viewer.frames.length || first === 0;
  [game.moves, turn] = [moves, answer.turn];
  sessionStorage.setItem(data.game, JSON.stringify([game, byId("seat").value, byId("level").value]));
  viewer.frames = [...viewer.frames.slice(0, first), ...answer.frames];
  if (isMyTurn()) hand.take(turn);
  viewer.show(follows ? Infinity : viewer.index);
  if (turn === null) return;
  if (isMyTurn()) {
    const [{ word, pass }, other] = turn.moves;
    if (!other && (pass || word === "pass")) await goOn([...moves, word]);
  } else if (!isPaused()) {
    const level = Number(byId("level").value) || null;
    await goOn([...moves, await ask({ ask: "think", game, level }, PACE)]);
  }
}

async function newGame() {
  game = await ask({ ask: "start", seed: Math.floor(Math.random() * 2 ** 32) });
  viewer.frames = [];
  await goOn(game.moves);
}

function place() {
  if (!canMove()) return;
  if (hand.move) begin(() => goOn([...game.moves, hand.move.word]));
  else byId("remark").textContent = "That move is not legal.";
}

/** Takes back the person's last choice and all since, or one move of a game that is watched. */
function undo() {
  const isChoice = (frame) => isMine(frame.mover) && frame.move !== null && frame.move !== "pass";
  const isWatching = byId("seat").value === "none";
  const number = isWatching ? viewer.frames.length - 1 : viewer.frames.findLastIndex(isChoice);
  if (number < 1) return;
  if (isWatching) byId("pause").setAttribute("aria-pressed", true);
  begin(() => goOn(game.moves.slice(0, number - 1)));
}

function hint() {
  if (!canMove()) return;
  begin(async () => {
    byId("remark").textContent = "Thinking…";
    const word = await ask({ ask: "think", game, level: null });
    byId("remark").textContent = `Hint: ${word}, which is outlined.`;
    steer(() => hand.pointAt(word));
  });
}

function save() {
  const players = data.sides.map((side) => side.player);
  const file = new Blob([JSON.stringify({ ...game, players }) + "\n"], { type: "application/jsonl" });
  const link = htmlElement("a", { href: URL.createObjectURL(file), download: `${data.game}.jsonl` });
  link.click();
  URL.revokeObjectURL(link.href);
}

function drawOverlay() {
  byId("overlay")?.remove();
  if (canMove()) document.querySelector(".board")?.append(hand.overlay());
}

function drawControls() {
  const button = (piece) => {
    const pick = () => steer(() => (piece === hand.held ? hand.turn(rotated) : (hand.held = piece)));
    const properties = { onclick: pick, className: piece.fits ? "" : "stuck", title: piece.name };
    return htmlElement("button", { ...properties, ariaPressed: piece === hand.held }, pieceIcon(piece));
  };
  const isWatching = byId("seat").value === "none";
  byId("hand").replaceChildren(...hand.pieces.map(button));
  const choice = ({ word }) => htmlElement("button", { onclick: () => begin(() => goOn([...game.moves, word])) }, word);
  byId("moves").replaceChildren(...(canMove() ? hand.listed.map(choice) : []));
  byId("hand").hidden = byId("turning").hidden = isWatching || hand.pieces.length === 0;
  byId("pause").hidden = !isWatching;
  byId("hint").hidden = byId("help").hidden = isWatching;
  byId("hint").disabled = !canMove();
  byId("help").textContent = hand.pieces.length
    ? "Dots show where the piece fits. Click or Enter places it, and the arrows move it. " +
      "R or a right click rotates, F flips, N and P pick a piece, H hints and U undoes."
    : "Click a move, or use the arrows and Enter. H hints and U undoes.";
  drawOverlay();
}

/** Changes the hand, and leaves the keyboard to the board. */
function steer(change) {
  change();
  drawControls();
  byId("board").focus({ preventScroll: true });
}

/** Moves the cursor to the mouse, and says whether that is on the board. */
function follow(event) {
  if (!canMove() || !document.querySelector(".board")) return false;
  const { x, y } = pointIn(document.querySelector(".board"), event);
  const cell = [y, x].map((units) => Math.floor(units / CELL));
  const isInside = String(wrapped(cell)) === String(cell);
  if (isInside && String(cell) !== String(hand.cursor)) {
    hand.cursor = cell;
    drawOverlay();
  }
  return isInside;
}

function nameSides() {
  const engine = data.has_levels ? `${data.engine}, level ${byId("level").selectedOptions[0].text}` : data.engine;
  for (const side of data.sides) side.player = isMine(side.name) ? "you" : engine;
}

function changeSettings() {
  if (byId("seat").value !== "none") byId("pause").setAttribute("aria-pressed", false);
  nameSides();
  byId("board").focus({ preventScroll: true });
  begin(() => goOn(game.moves));
}

function offerSettings() {
  const seats = data.playable ? data.sides.map(({ name }) => new Option(`play ${name}`, name)) : [];
  if (seats.length === 1) seats[0].text = "play";
  if (seats.length > 1) seats.push(new Option("play all sides", "all"));
  byId("seat").append(...seats, new Option("watch", "none"));
  byId("seat").value = data.playable && data.sides.length <= 2 ? data.sides[data.next].name : "none";
  const levels = Array.from({ length: 9 }, (_, index) => new Option(index + 1, index + 1));
  byId("level").append(...levels, new Option("full", 0));
  byId("level").value = data.level;
  byId("level").parentElement.hidden = !data.has_levels;
}

/** Takes up the game that a reload has interrupted, or else begins one. */
async function open() {
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const kept = isReload && JSON.parse(sessionStorage.getItem(data.game));
  if (kept) [game, byId("seat").value, byId("level").value] = kept;
  nameSides();
  await (kept ? goOn(game.moves) : newGame());
}

const rotate = () => steer(() => hand.turn(rotated));
const flip = () => steer(() => hand.turn(flipped));
const buttons = { rotate, flip, hint, undo, save, new: () => begin(newGame) };
for (const [id, action] of Object.entries(buttons)) {
  byId(id).onclick = () => {
    action();
    // Or Enter would press the button again, rather than place a piece.
    byId("board").focus({ preventScroll: true });
  };
}
byId("seat").onchange = byId("level").onchange = changeSettings;
byId("pause").onclick = () => {
  byId("pause").setAttribute("aria-pressed", !isPaused());
  changeSettings();
};
byId("board").onmousemove = follow;
byId("board").onclick = (event) => follow(event) && place();
byId("board").oncontextmenu = (event) => {
  event.preventDefault();
  rotate();
};
bindKeys({
  ArrowUp: () => steer(() => hand.step(-1, 0)),
  ArrowDown: () => steer(() => hand.step(1, 0)),
  ArrowLeft: () => steer(() => hand.step(0, -1)),
  ArrowRight: () => steer(() => hand.step(0, 1)),
  n: () => steer(() => hand.cycle(1)),
  p: () => steer(() => hand.cycle(-1)),
  r: rotate,
  f: flip,
  h: hint,
  u: undo,
  Enter: place,
  " ": place,
});
viewer.onShow = drawControls;
offerSettings();
begin(open);
