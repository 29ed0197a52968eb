// Choosing a move: a piece that is turned and moved about, or where there are none, a cell.
// What is legal is only ever looked up in the list of moves that the server sent.

/** A board's size, which is 0 by 0 for a game without a picture. */
let grid = { rows: 0, columns: 0, wraps: false };

const keyOf = (cells) =>
  cells
    .map(([row, column]) => row * 1000 + column)
    .sort((a, b) => a - b)
    .join();
const rotated = (cells) => cells.map(([row, column]) => [column, -row]);
const flipped = (cells) => cells.map(([row, column]) => [row, -column]);
const shifted = (cells, [down, across]) => cells.map(([row, column]) => [row + down, column + across]);
const wrapped = ([row, column]) => [(row + grid.rows) % grid.rows, (column + grid.columns) % grid.columns];
const includes = (cells, cell) => cells.some((other) => String(other) === String(cell));
const isOnBoard = (cell) => String(wrapped(cell)) === String(cell);
const everyCell = () =>
  Array.from({ length: grid.rows * grid.columns }, (_, index) => [
    Math.floor(index / grid.columns),
    index % grid.columns,
  ]);

/** The cells around the one that is nearest to their middle, by which the piece is held. */
function centred(cells) {
  if (cells.length === 0) return cells;
  const spread = ([row, column]) => cells.reduce((sum, [r, c]) => sum + Math.hypot(r - row, c - column), 0);
  const [row, column] = cells.reduce((best, cell) => (spread(cell) < spread(best) ? cell : best));
  return shifted(cells, [-row, -column]);
}

function orientations(cells) {
  const turns = [cells];
  while (turns.length < 4) turns.push(rotated(turns.at(-1)));
  return data.drops ? turns : [...turns, ...turns.map(flipped)];
}

/** What a seat that isn't the person's is offered. */
const NO_OFFER = { pieces: [], moves: [], menu: null, board: 0 };

class Hand {
  /** The server's pieces, legal moves, menu and board for the person's seat. */
  offer = NO_OFFER;
  pieces = [];
  /** The moves to point at. Of those that differ only in the menu's entry, one stands for all. */
  moves = [];
  byCells = new Map();
  held = null;
  /** It is null until the person points somewhere. */
  cursor = null;
  /** The cell that a finger showed the move with. */
  tapped = null;
  /** The move that was suggested for this turn, with a `title` that says why. */
  advice = null;
  /** The two halves of a move that has a menu: the one of `moves`, and the index of the entry. */
  laid = null;
  entry = null;

  /** Takes up a seat's offer. The piece that was held stays so, if it still fits. */
  take(offer = NO_OFFER, isToMove) {
    const wasToMove = this.moves.length > 0;
    if (offer === this.offer && isToMove === wasToMove) return;
    const [before, legal] = [this.held, isToMove ? offer.moves : []];
    [this.offer, this.entry] = [offer, null];
    this.byCells = new Map(legal.map((move) => [keyOf(move.cells), move]));
    this.moves = legal.filter(
      (move) => !offer.menu || !move.cells.length || this.byCells.get(keyOf(move.cells)) === move,
    );
    this.pieces = offer.pieces.map((piece) => {
      const cells = piece.name === before?.name ? before.cells : centred(piece.cells);
      return { ...piece, cells, fits: !isToMove || this.fitting(cells) !== undefined };
    });
    const fitting = this.pieces.filter((piece) => piece.fits);
    this.pick(fitting.find((piece) => piece.name === before?.name) ?? fitting.at(-1));
  }

  /** The person has turned to another move than the one that was suggested, tapped or laid. */
  reconsider() {
    [this.advice, this.tapped, this.laid] = [null, null, null];
  }

  /** Holds a piece, turned so that it fits somewhere. */
  pick(piece) {
    this.held = piece ?? null;
    if (piece && this.moves.length) piece.cells = this.fitting(piece.cells) ?? piece.cells;
    this.reconsider();
  }

  get menu() {
    return this.offer.menu;
  }

  allows(entry) {
    return this.offer.moves.some((move) => move.entry === entry);
  }

  chooseEntry(entry) {
    if (entry !== this.advice?.entry) this.advice = null;
    this.entry = entry;
  }

  /** The legal move that both halves make, if they do. */
  get wholeMove() {
    if (!this.laid || !this.menu) return this.laid;
    return this.offer.moves.find((move) => move.entry === this.entry && keyOf(move.cells) === keyOf(this.laid.cells));
  }

  /** The moves that pointing at the board cannot choose, since they have no cells of their own. */
  get listed() {
    if (this.pieces.length)
      return this.moves.filter((move) => this.byCells.get(keyOf(move.cells)) !== move || !move.cells.length);
    const cells = this.moves.flatMap((move) => move.cells.map(String));
    return new Set(cells).size < cells.length ? this.moves : this.moves.filter((move) => !move.cells.length);
  }

  covered(cells, cursor) {
    return grid.wraps ? shifted(cells, cursor).map(wrapped) : shifted(cells, cursor);
  }

  /** The cursor's positions at which a piece with these cells is legal. */
  places(cells) {
    return everyCell().filter((cursor) => this.byCells.has(keyOf(this.covered(cells, cursor))));
  }

  /** The first orientation of these cells that is legal somewhere. */
  fitting(cells) {
    return orientations(cells).find((turned) => this.places(turned).length);
  }

  /** The cells that the person has chosen, legal or not. */
  get cells() {
    if (!this.cursor) return [];
    return this.held ? this.covered(this.held.cells, this.cursor) : [this.cursor];
  }

  /** The legal move under the cursor, if there is one. */
  get move() {
    if (!this.cursor) return undefined;
    if (this.advice && includes(this.advice.cells, this.cursor)) return this.advice;
    if (this.held) return this.byCells.get(keyOf(this.cells));
    return this.moves.find((move) => includes(move.cells, this.cursor));
  }

  /** Where the piece in hand would go if it were turned, when as it is it goes nowhere. */
  get turnedPlaces() {
    if (!this.held || this.places(this.held.cells).length) return [];
    return orientations(this.held.cells).flatMap((cells) => this.places(cells).map((cursor) => ({ cells, cursor })));
  }

  /** Where to show that the piece in hand may go. */
  get dots() {
    return this.held ? this.places(this.held.cells) : [];
  }

  /** Suggests the move with this word. */
  advise(word, title) {
    const move = this.offer.moves.find((move) => move.word === word);
    if (!move) return;
    this.reconsider();
    [this.advice, this.entry] = [{ ...move, title }, move.entry];
    this.pointAt(move);
  }

  /** Takes up the piece of a move, and points at it. */
  pointAt({ cells: wanted }) {
    this.cursor = wanted[0] ?? null;
    for (const piece of this.pieces) {
      for (const cells of orientations(piece.cells)) {
        const cursor = wanted.find((cell) => keyOf(this.covered(cells, cell)) === keyOf(wanted));
        if (cursor) {
          [piece.cells, this.held, this.cursor] = [cells, piece, cursor];
          return;
        }
      }
    }
  }

  /** A finger is not exact, so the piece goes to the nearest legal place that covers the cell. */
  snapTo(cell) {
    this.cursor = cell;
    if (this.move || !this.held) return;
    const distance = ([row, column]) => Math.hypot(row - cell[0], column - cell[1]);
    const covering = this.places(this.held.cells).filter((cursor) =>
      includes(this.covered(this.held.cells, cursor), cell),
    );
    this.cursor = covering.sort((a, b) => distance(a) - distance(b))[0] ?? cell;
  }

  /** Whether a tap repeats the last. On any other cell it shifts a piece, even if the piece covers it. */
  isSameTap(cell) {
    return this.held ? String(cell) === String(this.tapped) : this.tapped !== null;
  }

  step(down, across) {
    if (grid.rows === 0) return;
    const [row, column] = this.cursor ?? [grid.rows >> 1, grid.columns >> 1];
    this.cursor = wrapped([row + down, column + across]);
    this.reconsider();
  }

  turn(change) {
    if (!this.held) return;
    this.held.cells = change(this.held.cells);
    this.reconsider();
  }

  cycle(steps) {
    this.pick(this.pieces.at((this.pieces.indexOf(this.held) + steps) % this.pieces.length));
  }
}
