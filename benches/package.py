"""Measures the package: its search against the tool's, and how fast it lists moves.

python benches/package.py target/release/tilewright
"""

import argparse
import json
import statistics
import subprocess
import time
import timeit
from pathlib import Path

from tilewright import Player, tetress

POSITIONS = Path(__file__).parents[1] / "crates/tetress/players/src/bench-positions.txt"
NODES = 1_000_000
ROUNDS = 5


def rate_ratio(tool: Path, position: tetress.Position) -> float:
    """Search once from Python and once with the tool, and give the ratio of their rates."""
    player = Player("tetress")
    began = time.perf_counter()
    nodes = player.search(position, nodes=NODES).nodes
    rate = nodes / (time.perf_counter() - began)
    options = ["--position", position.text(), "--nodes", str(NODES), "--threads", "1", "--json"]
    report = json.loads(subprocess.check_output([tool, "analyse", "tetress", *options]))
    return float(rate / (report["nodes"] / report["seconds"]))


def main() -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="a release build of the command-line tool")
    tool = parser.parse_args().tool
    positions = [tetress.Position(line) for line in POSITIONS.read_text().splitlines()]
    ratios = [rate_ratio(tool, position) for _ in range(ROUNDS) for position in positions[:6]]
    print(f"search rate: {statistics.median(ratios):.1%} of the tool's, median of {len(ratios)}")
    for position in positions:
        seconds = min(timeit.repeat(position.legal_moves, number=1000)) / 1000
        print(f"{position.count_moves():4} moves listed in {seconds * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
