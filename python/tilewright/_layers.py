"""The built-in network's numbers, as arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._arrays import array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

UNITS = 32
WIDTHS = (32, 64, 128, 192, 256)
HELPERS = 3
POLICY_UNITS = 15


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
    import numpy as np

    network, ranking, hidden, inputs, width = weights.table(game)
    numbers = array(network, "float32", -1)
    rows = numbers[: len(numbers) // UNITS * UNITS].reshape(-1, UNITS)
    ends = np.cumsum([inputs * width // UNITS, width, 1, 1, HELPERS])
    first, second, (bias,), (output,), helpers, cells = np.split(rows, ends)
    moves = array(ranking, "float32", -1)
    policy = array(hidden, "float32", -1).reshape(-1, POLICY_UNITS)
    return Layers(first.reshape(inputs, width), second, bias, output, moves, helpers, cells, policy)


def pack(game: _native.Game, layers: Layers) -> tuple[bytes, bytes, bytes]:
    """Check the layers, and give the bytes of the network, the ranking and the hidden policy."""
    import numpy as np

    with np.errstate(over="ignore"):
        given = {name: np.asarray(it, np.float32) for name, it in Layers(*layers)._asdict().items()}
    inputs, cell_inputs, inputs_per_cell, move_inputs = _native.network_sizes(game)
    width = given["first"].shape[-1] if given["first"].ndim == 2 else UNITS
    if width not in WIDTHS:
        raise ValueError(f"the layer first must have a width among {WIDTHS}, not {width}")
    is_wide = width > UNITS
    if not (is_wide and given["cells"].size):
        cell_inputs = inputs_per_cell = 0
    if is_wide and not given["helpers"].size:
        given["helpers"] = np.zeros((HELPERS, UNITS), np.float32)
    if not is_wide and not given["policy"].size:
        old_inputs, old_moves = _native.first_inputs(game)
        first, moves = given["first"], given["ranking"]
        is_padded = (first.shape, moves.shape) == ((inputs, width), (move_inputs,))
        # `unpack` gives zeros for the inputs that were added after a table was made.
        if is_padded and not (first[old_inputs:].any() or moves[old_moves:].any()):
            given["first"], given["ranking"] = first[:old_inputs], moves[:old_moves]
        if given["first"].shape == (old_inputs, width):
            inputs, move_inputs = old_inputs, old_moves
    shapes = {
        "first": (inputs - cell_inputs, width),
        "second": (width, UNITS),
        "bias": (UNITS,),
        "output": (UNITS,),
        "helpers": (HELPERS * is_wide, UNITS),
        "cells": (cell_inputs, UNITS),
        "ranking": (move_inputs,),
        "policy": ((move_inputs + 1) * bool(given["policy"].size), POLICY_UNITS),
    }
    for name, shape in shapes.items():
        numbers = given[name]
        if numbers.shape != shape and (numbers.size or shape[0]):
            raise ValueError(f"the layer {name} must have the shape {shape}, not {numbers.shape}")
        if not np.isfinite(numbers).all():
            place = np.argwhere(~np.isfinite(numbers))[0].tolist()
            raise ValueError(f"{name}{place} is not a finite number")
    *network, ranking, policy = (given[name].tobytes() for name in shapes)
    if is_wide:
        sizes = [inputs - cell_inputs, width, cell_inputs, inputs_per_cell]
        network.append(np.array(sizes, np.float32).tobytes())
    return b"".join(network), ranking, policy
