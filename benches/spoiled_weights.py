"""Halves or doubles each of `mobility`'s terms, and tunes them back through a program's options.

python benches/spoiled_weights.py SEED
"""

import random
import sys

import tilewright

ENGINE = "tilewright engine tetress --player mobility"
STEPS = 2_500
NODES = 2_500
TEST_GAMES = 2_000


def program(values: dict[str, float]) -> str:
    """Give the spec of the engine with these options."""
    options = ",".join(f"{name}={value}" for name, value in values.items())
    return f"cmd[{options}]:{ENGINE}"


def against_original(values: dict[str, float]) -> str:
    """Play these weights against the built-in ones."""
    players = {"changed": program(values), "original": "mobility"}
    return str(tilewright.match("tetress", players, games=TEST_GAMES, nodes=NODES, seed=2901))


if __name__ == "__main__":
    chance = random.Random(int(sys.argv[1]))
    original = tilewright.Weights.built_in("tetress", "mobility").terms
    spoiled = {name: value * chance.choice([0.5, 2.0]) for name, value in original.items()}
    print(against_original(spoiled), flush=True)
    tuned = tilewright.tune(
        "tetress", player=program(spoiled), only=list(spoiled), spsa=STEPS, nodes=NODES
    )
    print(against_original({name: tuned.parameters[name] for name in spoiled}))
