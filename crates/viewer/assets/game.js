// The course of a game. Whatever the person does changes the library's entry at once, and then
// calls `resume`, which has the server show the result and lets the engine go on from there.

/** The least time that a move of the engine's stays on view, in milliseconds. */
const PACE = 350;
/** The same for a game's last position, before its review goes to the turning point. */
const ENDING_PACE = 3000;

const hand = data.drops ? new DroppingHand() : new Hand();
/** The library's entry for the game in hand. */
let entry = null;
/** The `id` and the `line` that are on view, since what `time`, and what the server said of them. */
let shown = null;
/** The moves that have been chosen for this turn, by seat. */
const chosen = new Map();
/** Whether another tab made the last change, and so asks the engine. */
let isFollowing = false;

const isUpToDate = () => shown !== null && shown.id === entry.id && isSameLine(shown.line, entry.game);
const isOver = () => shown.movers.length === 0;
const seatsToChoose = () => (isUpToDate() ? shown.movers.filter((seat) => !chosen.has(seat)) : []);
/** The seat that waits for the person, if one does. */
const mySeat = () => seatsToChoose().find((seat) => isMine(seat) && !shown.offers[seat].must_pass);
const canMove = () => mySeat() !== undefined && viewer.isAtEnd;
/** Whether the person had a choice in the position with this index. */
const isOwnChoice = (index) => viewer.frames[index].movers.some(isMine) && !viewer.frames[index + 1]?.is_forced_pass;

/** The game as the server needs it. */
const mainLine = () => withLines(entry.game, lineOf(entry.game));

function changeSettings(changes) {
  entry = library.update(entry, ({ settings }) => ({ settings: { ...settings, ...changes } }));
}

/** Makes this the main line. The one that was stays, as a variation. */
function changeLine(line) {
  entry = library.update(entry, ({ game }) => ({ game: withLines(game, line, linesOf(game)) }));
  chosen.clear();
}

/** Drops whatever the page was waiting for, shows the entry, does `next`, and goes on with the game. */
function resume(next = () => {}) {
  isFollowing = false;
  return begin(async () => {
    await catchUp();
    await next();
    await playOn();
    await review();
  });
}

/** Shows what another tab has done to the game in hand. */
function follow(changed) {
  if (changed.id !== entry?.id) return;
  [entry, isFollowing] = [changed, true];
  begin(async () => {
    await catchUp();
    await review();
  });
}

async function catchUp() {
  if (!isUpToDate()) await fetchFrames();
  // So that a reload comes back to this game, whatever file the server was started with.
  if (entry.launch !== data.launch && !isFollowing) entry = library.update(entry, () => ({}));
  if (entry.settings.seat === null) changeSettings({ seat: String(shown.movers[0] ?? 0) });
  const seat = mySeat() ?? [...chosen.keys(), ...data.sides.keys()].find(isMine);
  hand.take(shown.offers[seat], mySeat() !== undefined);
  const newcomer = (seat) => (isOver() ? "" : credited("", nextPlayer(seat), entry.game.moves.length + 1));
  viewer.players = playerNames().map((name, seat) => name || newcomer(seat));
  viewer.show();
}

/** Asks for the positions from where the entry parts from what is on view. */
async function fetchFrames() {
  const [{ id }, line] = [entry, lineOf(entry.game)];
  const isSameGame = shown?.id === id;
  const shared = isSameGame ? sharedPlies(shown.line, line) : 0;
  const { frames, rules, ...answer } = await ask({ ask: "show", game: mainLine(), first: shared });
  const isLookingBack = isSameGame && !viewer.isAtEnd && contains(line, shown.line);
  [shown, grid] = [{ id, line, time: Date.now(), ...answer }, answer.grid];
  chosen.clear();
  viewer.frames = [...viewer.frames.slice(0, shared), ...frames];
  if (!isLookingBack) viewer.index = line.moves.length;
  viewer.setRules(rules);

  viewer.seeksTurningPoint = isOver() && line.moves.length > 0;
  const isReviewed = viewer.seeksTurningPoint || (isSameGame && viewer.review !== null);
  const reviewed = viewer.review?.moves.filter((move) => move.ply <= shared) ?? [];
  viewer.setReview(isReviewed ? { moves: reviewed, complete: false } : null);
}

const hasMoved = (seat) =>
  viewer.frames.some((frame, index) => index > 0 && !frame.is_book && viewer.frames[index - 1].movers.includes(seat));

/** Who played each seat's moves. A seat that has made none is named by the settings. */
function playerNames() {
  return data.sides.map((_, seat) =>
    isOver() || hasMoved(seat) ? (entry.game.players[seat] ?? "") : nextPlayer(seat),
  );
}

/** Plays turns until the person has a choice. */
async function playOn() {
  while (!isOver() && mySeat() === undefined) {
    for (const seat of seatsToChoose().filter(isMine)) choose(seat, shown.offers[seat].moves[0]);
    const seats = seatsToChoose();
    if (seats.length > 0) {
      if (isWatching() && entry.settings.isPaused) return;
      const question = { ask: "think", game: mainLine(), seats, level: chosenLevel(), seed: entry.seed };
      const { words, is_dealt } = await ask(question, { pace: PACE }).catch(offerRetry);
      seats.forEach((seat, index) => chosen.set(seat, { word: words[index], player: engineName(), is_dealt }));
    }
    addTurn();
    await catchUp();
  }
  const { headline } = viewer.frames.at(-1);
  if (headline && headline !== entry.game.headline) changeLine({ ...shown.line, headline });
}

function choose(seat, move) {
  chosen.set(seat, { ...move, player: PERSON });
}

function addTurn() {
  const { moves } = entry.game;
  const opening_plies = [...chosen.values()].some((move) => move.is_dealt)
    ? moves.length + 1
    : entry.game.opening_plies;
  const credit = (name, seat) => {
    if (!chosen.has(seat)) return name;
    return hasMoved(seat) ? credited(name, chosen.get(seat).player, moves.length + 1) : chosen.get(seat).player;
  };
  const word = shown.movers.map((seat) => chosen.get(seat).word).join(":");
  changeLine({ moves: [...moves, word], players: playerNames().map(credit), opening_plies });
}

function offerRetry(error) {
  throw error.name === "AbortError" ? error : new Error(`${error.message}\nClick the board to try again.`);
}

/** The server reviews a game from its end, a few moves at a time. */
async function review() {
  if (viewer.review === null) return;
  const pace = delay(shown.time + ENDING_PACE - Date.now());
  const { signal } = task;
  try {
    for (let known = 0; !viewer.review.complete;) {
      const { moves, complete } = await ask({ ask: "review", game: mainLine(), known });
      const first = moves[0]?.ply ?? entry.game.moves.length;
      known = entry.game.moves.length + 1 - first;
      viewer.setReview({ moves: [...viewer.review.moves.filter((move) => move.ply < first), ...moves], complete });
      viewer.show();
    }
  } catch (error) {
    signal.throwIfAborted();
    byId("turning-point").textContent = `The review failed: ${error.message}`;
    return;
  }
  await pace;
  signal.throwIfAborted();
  viewer.showTurningPoint();
}
