// A saved game is a tree of moves, written as its lines: the main one, and its `variations`. Each
// line has all its moves from the start. Nothing here changes its arguments.

const lineOf = ({ format, version, game, start, variations, ...line }) => line;
const linesOf = (game) => [lineOf(game), ...(game.variations ?? [])];

function sharedPlies(line, other) {
  const fork = line.moves.findIndex((word, index) => word !== other.moves[index]);
  return fork < 0 ? line.moves.length : fork;
}

/** What is known of a forfeit or a breakdown, which the moves don't show. */
const mishapOf = ({ offenders = [], reason = "" }) => offenders + reason;

const isSameLine = (line, other) => contains(line, other) && contains(other, line);

/** Whether `line` tells all that `part` does. */
function contains(line, part) {
  if (sharedPlies(line, part) < part.moves.length) return false;
  return !mishapOf(part) || (line.moves.length === part.moves.length && mishapOf(line) === mishapOf(part));
}

/** The game with this main line. Of the others it keeps those that no other contains. */
function withLines({ format, version, game, start }, main, others = []) {
  const variations = [];
  for (const line of others.toSorted((a, b) => b.moves.length - a.moves.length)) {
    if (![main, ...variations].some((kept) => contains(kept, line))) variations.push(line);
  }
  return { format, version, game, start, ...main, ...(variations.length > 0 && { variations }) };
}

/** A line's first moves, and those who played them. */
function cutAt({ moves, players, opening_plies }, plies) {
  const before = (name) => nameOfStints(stintsOf(name).filter(({ move }) => move <= Math.max(plies, 1)));
  return {
    moves: moves.slice(0, plies),
    players: players.map(before),
    opening_plies: opening_plies && Math.min(opening_plies, plies),
  };
}

// A seat that changed hands has a name such as "you, then Tilewright from move 12". So every
// program that reads the game gives the right credit.

function stintsOf(name) {
  const stint = (text) => {
    const [, player = text, move = 1] = text.match(/^(.*) from move (\d+)$/) ?? [];
    return { player, move: Number(move) };
  };
  return name ? name.split(", then ").map(stint) : [];
}

const nameOfStints = (stints) =>
  stints.map(({ player, move }) => (move > 1 ? `${player} from move ${move}` : player)).join(", then ");

const lastPlayer = (name) => stintsOf(name).at(-1)?.player ?? "";

/** A seat's name once `player` has made the move with this number for it. */
const credited = (name, player, move) =>
  lastPlayer(name) === player ? name : nameOfStints([...stintsOf(name), { player, move }]);
