// A review's notes. An error is shown on the position before it, where the better move can be drawn.

const ERRORS = { inaccuracy: ["an inaccuracy", "?!"], mistake: ["a mistake", "?"], blunder: ["a blunder", "??"] };

/** A move that chooses from a menu is told by its two halves, as far as they differ. */
function betterInWords(played, best, isDrawn) {
  if (!best.choice || !isDrawn) return [notation(best.word), isDrawn ? " (outlined)" : ""];
  const { action, name } = best.choice;
  const place = String(played.cells) === String(best.cells) ? [] : ["the outlined place"];
  const choice = name === played.choice?.name ? [] : [`to ${action} ${name} rather than ${played.choice?.name}`];
  return [[...place, ...choice].join(", and ") || notation(best.word)];
}

class Review {
  /** `complete` says whether `moves` has all of the game's, or only some. */
  constructor({ moves, complete }) {
    [this.moves, this.complete] = [moves, complete];
    this.errors = moves.filter((move) => move.verdict in ERRORS);
  }

  /** Between two sides, each move tells the chances of both. */
  graph() {
    const isDuel = data.sides.length === 2;
    const line = (_, seat) => {
      const chances = new Map();
      for (const move of this.moves.filter((move) => isDuel || move.seat === seat)) {
        const own = (share) => 100 * (move.seat === seat ? share : 1 - share);
        if (chances.size === 0 || move.verdict in ERRORS) chances.set(move.ply - 1, own(move.best_chances));
        chances.set(move.ply, own(move.chances));
      }
      return [...chances].sort(([a], [b]) => a - b);
    };
    const title = data.sides.length === 1 ? "Score within reach, of the best found" : "Winning chances";
    const marks = this.errors.map((move) => [move.ply - 1, 100 * move.best_chances, move.verdict]);
    return { title, lines: data.sides.map(line), highest: 100, unit: "%", marks };
  }

  errorsAt(index) {
    return this.errors.filter((move) => move.ply === index + 1);
  }

  /** The index of the position before the turning point, if there is one. */
  get turningIndex() {
    const point = this.moves.find((move) => move.is_turning_point);
    return point && point.ply - 1;
  }

  /** Draws the errors that were made in the position with this index, and gives them in words. */
  annotate(index) {
    const describe = ({ verdict, cost, played, best }) => {
      const draw = ({ board, cells }, kind) => boardAt(board)?.appendChild(squares(cells, { class: kind }));
      const isDrawn = draw(played, "played") && draw(best, "advice");
      const move = isDrawn ? "dashed" : notation(played.word);
      return [
        `Next comes ${ERRORS[verdict][0]} (`,
        move,
        `): ${cost}. Better was `,
        ...betterInWords(played, best, isDrawn),
        ". ",
      ];
    };
    return this.errorsAt(index).flatMap(describe);
  }

  get summary() {
    if (!this.complete) return "Reviewing…";
    const point = this.moves.find((move) => move.is_turning_point);
    return point ? `The turning point is move ${point.ply}: ${point.cost}.` : "No single move decided the game.";
  }

  /** A button for each error, which calls `show` with its position. */
  buttons(show) {
    const button = ({ ply, seat, verdict }) => {
      const properties = { className: verdict, title: `${data.sides[seat].name}: ${verdict}` };
      return htmlElement("button", { ...properties, onclick: () => show(ply - 1) }, ply + ERRORS[verdict][1]);
    };
    return this.errors.map(button);
  }
}
