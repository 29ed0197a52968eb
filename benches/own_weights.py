"""Tunes a Python player whose four weights are poorly set, in one call.

python benches/own_weights.py 200
"""

import sys
import time

import tilewright
from tilewright import tetress

CANDIDATES = 24


def player(
    position: tetress.Position,
    tokens: float = 0.1,
    captures: float = -0.5,
    replies: float = 0.01,
    centre: float = 1.0,
) -> tetress.Move:
    """Look one ply ahead, at a spread of the moves."""
    own, other = tetress.Position.SIDES[:: 1 if position.to_move == "red" else -1]

    def worth(move: tetress.Move) -> float:
        after = position.play(move)
        points, (row, column) = after.points, move.cells[0]
        return (
            tokens * points[own]
            - captures * points[other]
            - replies * after.count_moves()
            - centre * (abs(row - 5) + abs(column - 5))
        )

    moves = position.legal_moves()
    return max(moves[:: len(moves) // CANDIDATES + 1], key=worth)


if __name__ == "__main__":
    tuned = tilewright.tune("tetress", player=player, spsa=int(sys.argv[1]))
    print(tuned.changes, tuned.test, f"{time.process_time():.0f} s of CPU time", sep="\n")
