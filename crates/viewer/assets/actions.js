// What the person can do to the game in hand. Only `deleteVariation` takes anything away.

function play(move) {
  choose(mySeat(), move);
  resume();
}

function chooseSettings(changes) {
  changeSettings(changes);
  resume();
}

/** Goes to a line of the game, and to the position on it with this index. */
function visit(line, index = Infinity) {
  changeLine(line);
  if (isWatching()) changeSettings({ isPaused: true });
  resume(() => {
    viewer.seeksTurningPoint = false;
    viewer.show(index);
  });
}

/** Takes back the person's last choice and all since, or one move of a game that is watched. */
function undo() {
  if (shown === null || shown.id !== entry.id) return;
  const plies = entry.game.moves.length;
  const isTarget = (_, index) => index < plies && (isWatching() || isOwnChoice(index));
  const index = chosen.size > 0 ? plies : viewer.frames.findLastIndex(isTarget);
  if (index >= 0) visit(cutAt(entry.game, index));
}

const canBranch = () => isUpToDate() && (!viewer.isAtEnd || viewer.frames.at(-1).is_forfeit);

/** Plays on from the position on view. You take the side to move in anyone else's game, or to try a better move. */
function branch() {
  const index = viewer.openIndex;
  const errors = viewer.review?.errorsAt(index) ?? [];
  const error = errors.find(({ seat }) => isMine(seat)) ?? errors[0];
  const seat = error?.seat ?? viewer.frames[index].movers[0];
  const isOwnGame = !isWatching() && playerNames().some((name) => lastPlayer(name) === PERSON);
  const changesSide = !isMine(seat) && (error !== undefined || !isOwnGame);
  if (changesSide) changeSettings({ seat: String(seat) });
  changeLine(cutAt(entry.game, index));
  resume(() => {
    if (changesSide && data.sides.length > 1) remark(`You now play ${data.sides[seat].name}.`);
    if (error) hand.advise(error.best.word, "The better move");
    viewer.show(Infinity);
  });
}

function hint() {
  if (!canMove()) return;
  resume(async () => {
    remark("Thinking…");
    const { words } = await ask({ ask: "think", game: mainLine(), seats: [mySeat()] });
    remark("");
    hand.advise(words[0], "The hint");
    viewer.show();
  });
}

function toggleReview() {
  viewer.setReview(viewer.review ? null : { moves: [], complete: false });
  viewer.seeksTurningPoint = true;
  // A review waits for the game to stand still.
  if (viewer.review && isWatching()) changeSettings({ isPaused: true });
  resume();
}

function deleteVariation(line) {
  const others = (game) => linesOf(game).filter((other) => !isSameLine(other, line));
  entry = library.update(entry, ({ game }) => ({ game: withLines(game, lineOf(game), others(game)) }));
}

function save() {
  download({ ...entry.game, players: isUpToDate() ? playerNames() : entry.game.players }, `${data.game}.jsonl`);
}
