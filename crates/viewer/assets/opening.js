// Which game is in hand: a new one, one of the library's, or one from a file.

/** The server takes twice as much, which leaves room for JSON's escapes. */
const FILE_LIMIT_MIB = 16;

/** Puts an entry in hand, and says `news` once it is on view. */
function takeUp(taken, news = "") {
  [entry, library.tab] = [taken, taken.id];
  chosen.clear();
  resume(() => remark(news));
}

function newGame() {
  begin(async () => {
    const game = await ask({ ask: "start", seed: randomSeed() });
    const isUntouched = entry?.game.start === game.start && linesOf(entry.game).every((line) => isSameLine(line, game));
    const settings = entry ? nextSettings() : settingsOf(game);
    takeUp(isUntouched ? library.update(entry, () => ({ settings })) : library.add({ game, settings }));
  });
}

/** Whether a game of the library's went through all the moves of `game`. */
const continues = (kept, game) => kept.start === game.start && linesOf(kept).some((line) => contains(line, game));

/** Shows a file's game. If the library has it already, what was played since becomes its variations. */
function openGame(game, news) {
  const isSameGame = ({ game: kept }) =>
    continues(kept, game) &&
    (!game.headline || linesOf(kept).some((line) => String(line.players) === String(game.players)));
  const [known, settings] = [game.moves.length > 0 && library.all().find(isSameGame), settingsOf(game)];
  if (!known) return takeUp(library.add({ game, settings }), news);
  const merged = withLines(game, lineOf(game), [...linesOf(known.game), ...linesOf(game)]);
  const hasMore = linesOf(merged).some((line) => !linesOf(game).some((own) => contains(own, line)));
  takeUp(
    library.update(known, () => ({ game: merged, settings })),
    hasMore ? `${news} The moves that you have played besides are under Variations.` : news,
  );
}

/** A file that is refused leaves the game in hand as it is. */
async function openFile(file) {
  if (file.size > FILE_LIMIT_MIB << 20) {
    throw new Error(`${file.name} is larger than ${FILE_LIMIT_MIB} MiB; give it to "play" instead`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
  const listing = await ask({ ask: "open", name: file.name, text }, { isAside: true });
  if (listing.games.length > 1) showList(fileSection(file.name, listing));
  else openGame(listing.games[0], `Opened ${[file.name, ...listing.warnings].join("; ")}.`);
}

/**
 * The game to begin with. While the server runs, that is the one that was in hand. A server that is
 * new to the browser shows the game that it was given, or else the last one that fits its arguments.
 */
function firstGame() {
  const fitsArguments = ({ game, rules }) =>
    data.new_games === "dealt"
      ? rules === data.rules
      : data.new_games === "from_opening" && continues(game, data.opening);
  const isOfThisLaunch = ({ launch }) => launch === data.launch;
  const [own, all] = [library.get(library.tab), library.all()];
  const kept =
    own && (isOfThisLaunch(own) || fitsArguments(own)) ? own : (all.find(isOfThisLaunch) ?? all.find(fitsArguments));
  if (kept && isOfThisLaunch(kept)) {
    takeUp(kept);
  } else if (kept) {
    const settings = { ...kept.settings, level: String(data.level ?? kept.settings.level) };
    takeUp(
      library.update(kept, () => ({ settings })),
      kept.game.moves.length ? "This is your last game." : "",
    );
  } else if (data.new_games === "dealt_after_opening") {
    openGame(data.opening, `Opened ${data.file ?? "the game"}.`);
  } else {
    newGame();
  }
}

function deleteGame({ id }) {
  library.delete(id);
  if (id !== entry.id) return;
  const [latest] = library.all();
  if (latest) takeUp(latest);
  else newGame();
}
