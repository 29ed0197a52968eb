// The course of a game against the engine. The page keeps the moves, and the server judges them.

/** The least time that a move of the engine's stays on view, in milliseconds. */
const PACE = 350;
/** The server takes no larger request. */
const FILE_LIMIT_BYTES = 200 << 10;

const hand = new Hand();
const randomSeed = () => Math.floor(Math.random() * 2 ** 32);
/** The game, as it would be saved. */
let game = null;
/** Makes the engine play each game differently. */
let seed = randomSeed();
/** What may be played in the last position. It is null when the game is over. */
let turn = null;
/** Whether a change to the game is on its way to the server. */
let isChanging = true;
/** Whether the last thing that the person did was to begin this game. Undo then takes that back. */
let isNew = false;

const isMyTurn = () => !isChanging && turn !== null && isMine(turn.seat);
const canMove = () => isMyTurn() && viewer.isAtEnd;
const isOwnChoice = (frame, index) => index > 0 && isMine(viewer.frames[index - 1].seat) && !frame.is_forced_pass;

/**
 * Shows `next`, whose first `kept` frames are the present ones. Once the server has accepted it,
 * `settle` is called with the seat that moves next.
 */
async function display(next, kept, settle = () => {}) {
  isChanging = true;
  const answer = await ask({ ask: "show", game: next, first: kept }).catch((error) => {
    if (error.name !== "AbortError") isChanging = false;
    throw error;
  });
  const follows = kept === 0 || viewer.isAtEnd || kept < viewer.frames.length;
  const isDifferent = next !== game;
  const frames = [...viewer.frames.slice(0, kept), ...answer.frames];
  settle(frames.at(-1).seat);
  [game, turn, grid, viewer.frames, isChanging] = [next, answer.turn, answer.grid, frames, false];
  // The names of a finished game are those who played it, whatever is chosen for the next.
  if (turn) game.players = playerNames();
  viewer.players = game.players;
  memory.current = { game, seed, settings: currentSettings() };
  memory.store();

  if (isDifferent && !turn && game.moves.length) byId("review").ariaPressed = true;
  const reviewed = viewer.review?.moves.filter((move) => move.ply < kept) ?? [];
  viewer.setReview(isPressed("review") ? { moves: reviewed, complete: false } : null);
  viewer.setRules(answer.rules);
  const seat = isMyTurn() ? turn.seat : data.sides.findIndex((_, seat) => isMine(seat));
  hand.take(answer.hands[seat] ?? [], isMyTurn() ? turn.moves : []);
  viewer.show(follows ? Infinity : viewer.index);
}

/** Lets the engine play until the person has a choice, and then reviews the game if that is on. */
async function goOn() {
  while (turn !== null) {
    if (isMyTurn()) {
      const [{ word, pass }, other] = turn.moves;
      if (other || !pass) break;
      remark(`You had no legal move${isMine(-1) ? ` as ${data.sides[turn.seat].name}` : ""}, so you passed.`);
      await append(word);
    } else if (isWatching() && isPressed("pause")) {
      break;
    } else {
      await append(await ask({ ask: "think", game, level: chosenLevel(), seed }, PACE).catch(offerRetry));
    }
    if (turn === null) remark("");
  }
  await review().catch((error) => {
    if (error.name === "AbortError") throw error;
    byId("turning-point").textContent = `The review failed: ${error.message}`;
  });
}

function offerRetry(error) {
  throw error.name === "AbortError" ? error : new Error(`${error.message}\nClick the board to try again.`);
}

/** The server reviews a game from its end, a few moves at a time. */
async function review() {
  for (let known = 0; viewer.review && !viewer.review.complete; ) {
    const { moves, complete } = await ask({ ask: "review", game, known });
    const first = moves[0]?.ply ?? game.moves.length;
    known = game.moves.length + 1 - first;
    viewer.setReview({ moves: [...viewer.review.moves.filter((move) => move.ply < first), ...moves], complete });
    viewer.show();
  }
}

const append = (word) => display(withMoves(game, [...game.moves, word]), viewer.frames.length);
const cutAt = (plies, settle) => display(withMoves(game, game.moves.slice(0, plies)), plies, settle);

/** Drops what the page was waiting for, makes a change, and goes on from there. */
function change(work) {
  isNew = false;
  return begin(async () => {
    await work();
    await goOn();
  });
}

const play = (word) => change(() => append(word));
const refresh = () => game && change(() => display(game, viewer.frames.length));

/** Keeps the game in hand for "Last game". One that has hardly begun doesn't displace another. */
function putAside() {
  const hasBegun = turn === null || isWatching() || viewer.frames.some(isOwnChoice);
  if (game && (hasBegun || !memory.previous)) memory.previous = memory.current;
}

/** Puts another game in place of this one. */
function replace(next, settle = () => {}) {
  return display(next, 0, (seat) => {
    putAside();
    [seed, byId("review").ariaPressed] = [randomSeed(), false];
    settle(seat);
  });
}

async function newGame() {
  await replace(await ask({ ask: "start", seed: randomSeed() }), () => (byId("pause").ariaPressed = false));
  isNew = true;
}

function recall(kept, previous) {
  return replace(kept.game, () => {
    [seed, memory.previous] = [kept.seed, previous];
    restoreSettings(kept.settings);
  });
}

const backToLastGame = () => memory.previous && change(() => recall(memory.previous, memory.current));

/** Takes back the person's last choice and all since, or one move of a game that is watched. */
function undo() {
  if (isNew && !isWatching()) return backToLastGame();
  const number = isWatching() ? viewer.frames.length - 1 : viewer.frames.findLastIndex(isOwnChoice);
  if (number < 1) return;
  byId("pause").ariaPressed = isWatching();
  change(() => cutAt(number - 1));
}

/** Plays on from the position on view. In anyone else's game, you take the side to move. */
function branch() {
  const settle = (seat) => {
    memory.previous = memory.current;
    if (data.playable && !game.players.includes(PERSON)) byId("seat").value = seat;
    byId("pause").ariaPressed = false;
  };
  change(() => cutAt(viewer.index, settle));
}

function hint() {
  if (!canMove()) return;
  change(async () => {
    remark("Thinking…");
    const word = await ask({ ask: "think", game });
    hand.advise(word);
    remark(hand.advice.cells.length ? "The hint is outlined. Click or tap it to play it." : `The hint is ${word}.`);
    viewer.show();
  });
}

/** A file that is refused leaves the game in hand as it is. */
async function openFile(file) {
  if (file.size > FILE_LIMIT_BYTES) throw new Error(`${file.name} is too large for the page; give it to "play" instead`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
  const { game: opened, warnings } = await ask({ ask: "open", name: file.name, text });
  change(async () => {
    await replace(opened, (seat) => adoptSettings(opened.players, seat));
    if (warnings.length) remark(`Opened ${file.name}: ${warnings.join("; ")}.`);
  });
}

/** Takes up the game that the browser has kept, or else the one that the server began with. */
async function firstGame() {
  memory.load();
  if (memory.current && !(await attempt(() => recall(memory.current, memory.previous)))) return;
  const first = data.is_dealt ? await ask({ ask: "start", seed }) : data.opening;
  await replace(first, (seat) => adoptSettings(first.players, seat));
}
