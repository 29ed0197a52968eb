// Choosing a move: a piece that is turned and moved about, or where there are none, a cell.
// What is legal is only ever looked up in the list of moves that the server sent.

/** The first board's size, which is 0 by 0 for a game without a picture. */
let grid = { rows: 0, columns: 0, wraps: false };

const keyOf = (cells) => cells.map(([row, column]) => row * 1000 + column).sort((a, b) => a - b).join();
const rotated = (cells) => cells.map(([row, column]) => [column, -row]);
const flipped = (cells) => cells.map(([row, column]) => [row, -column]);
const shifted = (cells, [down, across]) => cells.map(([row, column]) => [row + down, column + across]);
const wrapped = ([row, column]) => [(row + grid.rows) % grid.rows, (column + grid.columns) % grid.columns];
const includes = (cells, cell) => cells.some((other) => String(other) === String(cell));
const isOnBoard = (cell) => String(wrapped(cell)) === String(cell);
const everyCell = () =>
  Array.from({ length: grid.rows * grid.columns }, (_, index) => [Math.floor(index / grid.columns), index % grid.columns]);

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
  return [...turns, ...turns.map(flipped)];
}

class Hand {
  pieces = [];
  moves = [];
  byCells = new Map();
  held = null;
  /** The move that was suggested for this turn. */
  advice = null;
  /** It is null until the person points somewhere. */
  cursor = null;

  /** Takes up pieces and their legal moves. The piece that was held stays so, if it still fits. */
  take(pieces, moves) {
    const before = this.held;
    [this.moves, this.advice] = [moves, null];
    this.byCells = new Map(moves.map((move) => [keyOf(move.cells), move]));
    this.pieces = pieces.map((piece) => {
      const cells = piece.name === before?.name ? before.cells : centred(piece.cells);
      return { ...piece, cells, fits: moves.length === 0 || this.fitting(cells) !== undefined };
    });
    const fitting = this.pieces.filter((piece) => piece.fits);
    this.pick(fitting.find((piece) => piece.name === before?.name) ?? fitting.at(-1));
  }

  /** Holds a piece, turned so that it fits somewhere. */
  pick(piece) {
    [this.held, this.advice] = [piece ?? null, null];
    if (piece && this.moves.length) piece.cells = this.fitting(piece.cells) ?? piece.cells;
  }

  /** The moves that pointing at the board cannot choose, since they have no cells of their own. */
  get listed() {
    if (this.pieces.length) return this.moves.filter((move) => this.byCells.get(keyOf(move.cells)) !== move || !move.cells.length);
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
  get chosen() {
    if (!this.cursor) return [];
    return this.held ? this.covered(this.held.cells, this.cursor) : [this.cursor];
  }

  /** The legal move under the cursor, if there is one. */
  get move() {
    if (!this.cursor) return undefined;
    if (this.advice && includes(this.advice.cells, this.cursor)) return this.advice;
    if (this.held) return this.byCells.get(keyOf(this.chosen));
    return this.moves.find((move) => includes(move.cells, this.cursor));
  }

  /** Where the piece in hand would go if it were turned, when as it is it goes nowhere. */
  get turnedPlaces() {
    if (!this.held || this.places(this.held.cells).length) return [];
    return orientations(this.held.cells).flatMap((cells) => this.places(cells).map((cursor) => ({ cells, cursor })));
  }

  /** Takes up the piece of the move with this word, and points at it. */
  advise(word) {
    this.advice = this.moves.find((move) => move.word === word);
    const wanted = this.advice.cells;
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
    const covering = this.places(this.held.cells).filter((cursor) => includes(this.covered(this.held.cells, cursor), cell));
    this.cursor = covering.sort((a, b) => distance(a) - distance(b))[0] ?? cell;
  }

  step(down, across) {
    if (grid.rows === 0) return;
    const [row, column] = this.cursor ?? [grid.rows >> 1, grid.columns >> 1];
    [this.cursor, this.advice] = [wrapped([row + down, column + across]), null];
  }

  turn(change) {
    if (this.held) [this.held.cells, this.advice] = [change(this.held.cells), null];
  }

  cycle(steps) {
    this.pick(this.pieces.at((this.pieces.indexOf(this.held) + steps) % this.pieces.length));
  }
}
