"""The built-in network's numbers, as arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._arrays import array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Layers(NamedTuple):
    """A learned table.

    For `x` of `Batch.inputs`, the logit is `relu(relu(x @ first) @ second + bias) @ output`. The
    first layer's bias is the row of a constant input. For `x` of `Batch.move_inputs`, a move's
    logit is `x @ ranking`.
    """

    first: NDArray[np.float32]
    second: NDArray[np.float32]
    bias: NDArray[np.float32]
    output: NDArray[np.float32]
    ranking: NDArray[np.float32]


def unpack(game: _native.Game, weights: _native.Weights) -> Layers:
    """Copy a table out."""
    network, ranking = weights.table(game)
    inputs, width, _ = _native.network_sizes(game)
    rows = array(network, "float32", -1, width)
    return Layers(rows[:inputs], rows[inputs:-2], rows[-2], rows[-1], array(ranking, "float32", -1))


def pack(game: _native.Game, layers: Layers) -> tuple[bytes, bytes]:
    """Check the layers, and give the bytes of the network and of the ranking."""
    import numpy as np

    inputs, width, move_inputs = _native.network_sizes(game)
    shapes = (inputs, width), (width, width), (width,), (width,), (move_inputs,)
    parts = []
    for name, layer, shape in zip(Layers._fields, Layers(*layers), shapes, strict=True):
        with np.errstate(over="ignore"):
            numbers = np.asarray(layer, np.float32)
        if numbers.shape != shape:
            raise ValueError(f"the layer {name} must have the shape {shape}, not {numbers.shape}")
        if not np.isfinite(numbers).all():
            place = np.argwhere(~np.isfinite(numbers))[0].tolist()
            raise ValueError(f"{name}{place} is not a finite number")
        parts.append(numbers.tobytes())
    return b"".join(parts[:-1]), parts[-1]
