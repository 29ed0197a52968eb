// Choosing a move: a piece that is turned and moved about, or where there are none, a cell.
// What is legal is only ever looked up in the list of moves that the server sent.

const CELL = 10;
const keyOf = (cells) => cells.map(([row, column]) => row * 100 + column).sort((a, b) => a - b).join();
const rotated = (cells) => cells.map(([row, column]) => [column, -row]);
const flipped = (cells) => cells.map(([row, column]) => [row, -column]);
const shifted = (cells, [down, across]) => cells.map(([row, column]) => [row + down, column + across]);
const wrapped = ([row, column]) => [(row + data.rows) % data.rows, (column + data.columns) % data.columns];

/** The cells around the one that is nearest to their middle, by which the piece is held. */
function centred(cells) {
  const spread = ([row, column]) => cells.reduce((sum, [r, c]) => sum + Math.hypot(r - row, c - column), 0);
  const [row, column] = cells.reduce((best, cell) => (spread(cell) < spread(best) ? cell : best));
  return shifted(cells, [-row, -column]);
}

function orientations(cells) {
  const turns = [cells];
  while (turns.length < 4) turns.push(rotated(turns.at(-1)));
  return [...turns, ...turns.map(flipped)];
}

const everyCell = Array.from({ length: data.rows * data.columns }, (_, index) => [
  Math.floor(index / data.columns),
  index % data.columns,
]);

function squares(cells, attributes) {
  const d = cells.map(([row, column]) => `M${column * CELL + 0.5} ${row * CELL + 0.5}h9v9h-9z`).join("");
  return svgElement("path", { d, ...attributes });
}

class Hand {
  pieces = [];
  moves = [];
  byCells = new Map();
  held = null;
  /** The cells of a move that was suggested for this turn. */
  advice = [];
  cursor = [data.rows >> 1, data.columns >> 1];

  /** Takes up a turn's pieces and legal moves. The piece that was held stays so, if it still fits. */
  take({ hand, moves }) {
    const before = this.held;
    [this.moves, this.advice] = [moves, []];
    this.byCells = new Map(moves.map((move) => [keyOf(move.cells), move]));
    this.pieces = hand.map((piece) => {
      const cells = piece.name === before?.name ? before.cells : centred(piece.cells);
      return { ...piece, cells, fits: orientations(cells).some((turned) => this.places(turned).length) };
    });
    const fitting = this.pieces.filter((piece) => piece.fits);
    this.held = fitting.find((piece) => piece.name === before?.name) ?? fitting.at(-1) ?? null;
  }

  /** The moves that pointing at the board cannot choose, since they have no cells of their own. */
  get listed() {
    if (this.pieces.length) return this.moves.filter((move) => this.byCells.get(keyOf(move.cells)) !== move || !move.cells.length);
    const cells = this.moves.flatMap((move) => move.cells.map(String));
    return new Set(cells).size < cells.length ? this.moves : this.moves.filter((move) => !move.cells.length);
  }

  covered(cells, cursor) {
    return data.wraps ? shifted(cells, cursor).map(wrapped) : shifted(cells, cursor);
  }

  /** The cursor's positions at which a piece with these cells is legal. */
  places(cells) {
    return everyCell.filter((cursor) => this.byCells.has(keyOf(this.covered(cells, cursor))));
  }

  /** The legal move under the cursor, if there is one. */
  get move() {
    if (this.held) return this.byCells.get(keyOf(this.covered(this.held.cells, this.cursor)));
    return this.moves.find((move) => move.cells.some((cell) => String(cell) === String(this.cursor)));
  }

  /** Holds the piece, and puts the cursor, so that `move` is the one with this word. */
  pointAt(word) {
    const { cells: wanted } = this.moves.find((move) => move.word === word);
    [this.advice, this.cursor] = [wanted, wanted[0] ?? this.cursor];
    for (const piece of this.pieces) {
      for (const cells of orientations(piece.cells)) {
        const cursor = wanted.find((cell) => keyOf(this.covered(cells, cell)) === keyOf(wanted));
        if (cursor) {
          piece.cells = cells;
          [this.held, this.cursor] = [piece, cursor];
          return;
        }
      }
    }
  }

  step(down, across) {
    this.cursor = wrapped([this.cursor[0] + down, this.cursor[1] + across]);
  }

  turn(change) {
    if (this.held) this.held.cells = change(this.held.cells);
  }

  cycle(steps) {
    this.held = this.pieces.at((this.pieces.indexOf(this.held) + steps) % this.pieces.length) ?? null;
  }

  /** A dot wherever the piece may go, and its outline at the cursor. */
  overlay() {
    const { held, move } = this;
    const dot = ([row, column]) =>
      svgElement("circle", { class: "legal", cx: column * CELL + 5, cy: row * CELL + 5, r: 1.1 });
    const isOnBoard = (cell) => String(wrapped(cell)) === String(cell);
    const cells = held ? this.covered(held.cells, this.cursor).filter(isOnBoard) : (move?.cells ?? [this.cursor]);
    const ghost = squares(cells, { class: move ? "ghost fits" : "ghost", fill: held?.colour ?? "#fff8" });
    const advice = squares(this.advice, { class: "advice" });
    return svgElement("g", { id: "overlay" }, advice, ghost, ...(held ? this.places(held.cells).map(dot) : []));
  }
}

function pieceIcon({ cells, colour }) {
  const middle = (axis) => {
    const places = cells.map((cell) => cell[axis]);
    return ((Math.min(...places) + Math.max(...places) + 1) * CELL) / 2;
  };
  const viewBox = `${middle(1) - 26} ${middle(0) - 26} 52 52`;
  return svgElement("svg", { viewBox }, squares(cells, { fill: colour, stroke: "#0008", "stroke-width": 0.8 }));
}
