"""From self-play, through a small NumPy model, to a match of Tetress.

python python/examples/own_model.py
"""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tilewright
from tilewright import Batch, Player, batch, tetress

Floats = NDArray[np.floating[Any]]

UNITS = 16
STEP_ROWS = 256
LEARNING_RATE = 0.003


class Model:
    """One hidden layer over the evaluation's terms."""

    def __init__(self, sample: Batch, random: np.random.Generator) -> None:
        self.scale = 1 / (np.sqrt((sample.terms**2).mean(axis=0)) + np.float32(0.01))
        self.hidden = random.normal(0, 0.1, (len(self.scale), UNITS)).astype(np.float32)
        self.output = random.normal(0, 0.1, UNITS).astype(np.float32)

    def __call__(self, positions: Batch) -> Floats:
        """Give the logit of each mover's chance to win. This is all that the search needs."""
        logits: Floats = np.tanh(positions.terms * self.scale @ self.hidden) @ self.output
        return logits

    def gradients(self, terms: Floats, targets: Floats) -> list[Floats]:
        """Give the slopes of the logistic loss, for `hidden` and for `output`."""
        inputs = terms * self.scale
        units = np.tanh(inputs @ self.hidden)
        errors = (sigmoid(units @ self.output) - targets) / len(targets)
        return [inputs.T @ (np.outer(errors, self.output) * (1 - units**2)), errors @ units]


def sigmoid(logits: Floats) -> Floats:
    """Turn logits into chances."""
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def train(games: tilewright.TrainingSet, epochs: int) -> Model:
    """Fit a model, by RMSProp, to a blend of the search's scores and the games' results."""
    rows, random = batch.training(games), np.random.default_rng(1)
    searched = ~np.isnan(rows.scores)
    positions = Batch(rows.positions)[searched]
    targets = (0.7 * sigmoid(rows.scores / 400) + 0.3 * rows.shares)[searched]

    model = Model(positions, random)
    layers = [model.hidden, model.output]
    squares = [np.full_like(layer, 0.01) for layer in layers]
    for epoch in range(epochs):
        rate = LEARNING_RATE * (1 - epoch / epochs)
        order = random.permutation(len(positions))
        for step in np.array_split(order, 1 + len(order) // STEP_ROWS):
            slopes = model.gradients(positions.terms[step], targets[step])
            for layer, square, slope in zip(layers, squares, slopes, strict=True):
                square += 0.05 * (slope**2 - square)
                layer -= rate * slope / (np.sqrt(square) + 1e-8)
    return model


def against_one_ply(model: Model, spec: str, games: int) -> tilewright.MatchResult:
    """Play the model in the search against the same model with no search."""

    def one_ply(position: tetress.Position) -> np.int64:
        children = Batch([position]).children()
        after = children.positions
        own_result = after.results[:, position.actions % 2]
        chances = np.where(after.over, 3 * own_result - 1, sigmoid(-model(after)))
        best: np.int64 = children.moves[chances.argmax()]
        return best

    searcher = Player("tetress", spec, evaluate=model)
    return tilewright.match("tetress", [searcher, one_ply], games=games)


def main(arguments: list[str] | None = None) -> tilewright.MatchResult:
    """Play, learn, and play again."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--training-games", type=int, default=600)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--games", type=int, default=20, help="of the match")
    parser.add_argument("--player", default="alpha-beta:time=100ms", help="the model's search")
    options = parser.parse_args(arguments)

    games = tilewright.selfplay(
        "tetress", "mobility", games=options.training_games, nodes=1000, random_moves=0.1
    )
    result = against_one_ply(train(games, options.epochs), options.player, options.games)
    print(result)
    return result


if __name__ == "__main__":
    main()
