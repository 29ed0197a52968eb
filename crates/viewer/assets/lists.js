// The lists: of the library's games, of a file's, and of the variations of the game in hand.

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A row with a title and details, which `open`s something. With `remove` it can also be deleted. */
function listRow(title, details, { open, remove, isCurrent = false }) {
  const text = [htmlElement("b", {}, ...title), htmlElement("span", {}, details.filter(Boolean).join(" · "))];
  const row = htmlElement(
    "li",
    {},
    htmlElement("button", { className: "choice", onclick: open, ariaCurrent: isCurrent }, ...text),
  );
  const onclick = () => confirm(`Delete “${row.firstChild.innerText.replace(/\s+/g, " ")}” for good?`) && remove();
  if (remove) row.append(htmlElement("button", { className: "delete", onclick }, "Delete"));
  return row;
}

function gameRow(label, game, actions) {
  const name = (side, seat) => htmlElement("div", {}, [side.name, game.players[seat]].filter(Boolean).join(": "));
  const variations = game.variations && counted(game.variations.length, "variation");
  const open = () => {
    byId("list").close();
    actions.open();
  };
  return listRow(data.sides.map(name), [label, game.headline, counted(game.moves.length, "move"), variations], {
    ...actions,
    open,
  });
}

function listSection(title, notes, rows) {
  const paragraphs = notes.map((note) => htmlElement("p", {}, capitalised(note)));
  return [htmlElement("h2", {}, title), ...paragraphs, htmlElement("ul", { className: "list" }, ...rows)];
}

function fileSection(name, { games, warnings }) {
  const row = (game, index) =>
    gameRow(`Game ${index + 1}`, game, { open: () => openGame(game, `Opened game ${index + 1} of ${name}.`) });
  return listSection(`In ${name}`, warnings, games.map(row));
}

function librarySection() {
  const row = (kept) => {
    const remove = () => {
      deleteGame(kept);
      showGames();
    };
    const time = new Date(kept.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const open = () => takeUp(library.get(kept.id) ?? kept);
    return gameRow(time, kept.game, { open, remove, isCurrent: kept.id === entry?.id });
  };
  return listSection("Your games", [], library.all().map(row));
}

function showList(section) {
  byId("sections").replaceChildren(...section);
  if (!byId("list").open) byId("list").showModal();
}

/** Lists the library, and then the file that the server was given. */
async function showGames() {
  const section = librarySection();
  showList(section);
  if (!data.file) return;
  const listing = await ask({ ask: "list" }, { isAside: true }).catch((error) => ({
    games: [],
    warnings: [error.message],
  }));
  if (section[0].isConnected) byId("sections").append(...fileSection(data.file, listing));
}

/** The variation that goes on where the main line stops, if there is one. */
const continuation = () =>
  entry.game.variations?.find((line) => line.moves.length > entry.game.moves.length && contains(line, entry.game));

/** They come in the order in which they leave the main line. Those that leave at the position on view stand out. */
function drawVariations() {
  const forks = (entry.game.variations ?? []).map((line) => ({ line, fork: sharedPlies(line, entry.game) }));
  const row = ({ line, fork }) => {
    const title =
      fork < line.moves.length ? [`Move ${fork + 1}: `, notation(line.moves[fork])] : [`Stopped after move ${fork}`];
    const remove = () => {
      deleteVariation(line);
      drawVariations();
    };
    const open = () => {
      visit(line);
      revealBoard();
    };
    const actions = { open, remove, isCurrent: fork === viewer.index };
    return listRow(title, [line.headline, counted(line.moves.length, "move")], actions);
  };
  byId("variations").hidden = forks.length === 0;
  forks.sort((a, b) => a.fork - b.fork);
  redraw(byId("lines"), [forks, forks.map(({ fork }) => fork === viewer.index)], () => forks.map(row));
}
