"""Measures how many positions a second a NumPy evaluation is given inside the Tetress search.

python benches/own_evaluation.py
"""

import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tilewright import Batch, Player, tetress

POSITIONS = Path(__file__).parents[1] / "crates/tetress/players/src/bench-positions.txt"
SECONDS = 0.3

# The mover's tokens less the opponent's.
LEAD = np.repeat([0.1, -0.1], 11 * 11).astype(np.float32)


def measure(spec: str, positions: list[tetress.Position]) -> str:
    """Count the rows that the function is given, over the whole time of the searches."""
    sizes = []

    def lead(batch: Batch) -> NDArray[np.float32]:
        sizes.append(len(batch))
        logits: NDArray[np.float32] = batch.planes.reshape(-1, LEAD.size) @ LEAD
        return logits

    player, began = Player("tetress", spec, evaluate=lead), time.perf_counter()
    for position in positions:
        player.search(position, time=SECONDS)
    rate = sum(sizes) / (time.perf_counter() - began)
    return f"{spec}: {rate:,.0f} positions evaluated a second, {np.mean(sizes):.0f} to a call"


def main() -> None:
    """Print the figures."""
    positions = [tetress.Position(line) for line in POSITIONS.read_text().splitlines()]
    for spec in "alpha-beta", "tree":
        print(measure(spec, positions))


if __name__ == "__main__":
    main()
