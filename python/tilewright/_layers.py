"""The built-in network's numbers, as arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._arrays import array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

NARROW_WIDTH = 32


class Layers(NamedTuple):
    """A learned table.

    For `x` of `Batch.inputs`, the logit is `relu(relu(x @ first) @ second + bias) @ output`. The
    first layer's bias is the row of a constant input. For `x` of `Batch.move_inputs`, a move's
    logit is `x @ ranking`. A table that is wider than 32 has the last three layers too; the manual
    says what they add.
    """

    first: NDArray[np.float32]
    second: NDArray[np.float32]
    bias: NDArray[np.float32]
    output: NDArray[np.float32]
    ranking: NDArray[np.float32]
    helpers: ArrayLike = ()
    cells: ArrayLike = ()
    policy: ArrayLike = ()


def unpack(game: _native.Game, weights: _native.Weights) -> Layers:
    """Copy a table out."""
    size, content = weights.table(game)
    numbers, layers = array(content, "float32", -1), {}
    for name, shape in _native.layer_sizes(size):
        count = math.prod(shape)
        layers[name], numbers = numbers[:count].reshape(shape), numbers[count:]
    return Layers(**layers)


def pack(game: _native.Game, weights: _native.Weights, layers: Layers) -> _native.Weights:
    """Check the layers, and give the weights with a table of them."""
    import numpy as np

    with np.errstate(over="ignore"):
        given = {name: np.asarray(it, np.float32) for name, it in Layers(*layers)._asdict().items()}
    inputs, cell_inputs, inputs_per_cell, move_inputs = _native.network_sizes(game)
    width = given["first"].shape[-1] if given["first"].ndim == 2 else NARROW_WIDTH
    is_wide, has_policy = width > NARROW_WIDTH, bool(given["policy"].size)
    if not (is_wide and given["cells"].size):
        cell_inputs = inputs_per_cell = 0
    if not is_wide and not has_policy:
        old_inputs, old_moves = _native.first_inputs(game)
        first, moves = given["first"], given["ranking"]
        is_padded = (first.shape, moves.shape) == ((inputs, width), (move_inputs,))
        # `unpack` gives zeros for the inputs that were added after a table was made.
        if is_padded and not (first[old_inputs:].any() or moves[old_moves:].any()):
            given["first"], given["ranking"] = first[:old_inputs], moves[:old_moves]
        if given["first"].shape == (old_inputs, width):
            inputs, move_inputs = old_inputs, old_moves
    size = inputs - cell_inputs, width, cell_inputs, inputs_per_cell, move_inputs, has_policy
    shapes = {name: tuple(shape) for name, shape in _native.layer_sizes(size)}
    if not given["helpers"].size:
        given["helpers"] = np.zeros(shapes["helpers"], np.float32)
    for name, shape in shapes.items():
        numbers = given[name]
        if numbers.shape != shape and (numbers.size or shape[0]):
            raise ValueError(f"the layer {name} must have the shape {shape}, not {numbers.shape}")
        if not np.isfinite(numbers).all():
            place = np.argwhere(~np.isfinite(numbers))[0].tolist()
            raise ValueError(f"{name}{place} is not a finite number")
    return weights.with_table(game, size, b"".join(given[name].tobytes() for name in shapes))
