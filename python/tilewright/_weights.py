"""An evaluation's weights."""

from __future__ import annotations

import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from . import _layers, _native, _parameters
from ._layers import Layers
from ._position import position_class

StrPath: TypeAlias = "str | PathLike[str]"

LARGEST_WEIGHT = 3.4e38


class Weights:
    """A weight for each named term of a game's evaluation, or a learned table in their place.

    Terms that are left out are zero. Weights are immutable, and a file keeps the search's
    parameters with them.
    """

    __slots__ = ("_game", "_values")
    _game: _native.Game
    _values: _native.Weights

    def __init__(self, game: str, terms: Mapping[str, float]) -> None:
        self._game = position_class(game)._Move._game
        self._values = _native.Weights(self._game)
        self._values = self.replace(terms)._values

    @classmethod
    def _of(cls, game: _native.Game, native: _native.Weights) -> Weights:
        weights = object.__new__(cls)
        weights._game, weights._values = game, native
        return weights

    @classmethod
    def built_in(cls, game: str, player: str = "default") -> Weights:
        """Give the weights of a built-in player, such as `mobility`."""
        known = position_class(game)._Move._game
        # Hand-set weights leave out their zeros, which `replace` fills in.
        return cls._of(known, _native.Weights.built_in(known, player)).replace()

    @classmethod
    def load(cls, game: str, path: StrPath, player: str | None = None) -> Weights:
        """Read a weights file, and any table beside it.

        What the file leaves out is as `player` has it. That is `default`, or for a file of named
        terms `mobility`, if the game has such a player.
        """
        known = position_class(game)._Move._game
        native, remarks = _native.Weights.load(known, Path(path), player)
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        return cls._of(known, native)

    def save(self, path: StrPath) -> None:
        """Write a weights file. A learned table goes beside it, with the extension `.bin`."""
        self._values.save(Path(path))

    @property
    def game(self) -> str:
        """The game's name."""
        return self._game.name

    @property
    def is_learned(self) -> bool:
        """Whether they are a learned table, which has no terms."""
        return self._values.is_learned()

    @property
    def terms(self) -> dict[str, float]:
        """Each term's weight, in the order of `Position.terms`."""
        return dict(self._values.terms(self._game))

    def replace(self, terms: Mapping[str, float] | None = None, /, **more: float) -> Weights:
        """Give a copy in which these terms have other weights."""
        merged = self.terms
        for name, weight in {**(terms or {}), **more}.items():
            if not merged:
                raise ValueError(f"these weights are learned, and have no term {name!r}")
            if name not in merged:
                raise ValueError(
                    f"unknown term {name!r}; the terms are {', '.join(merged)}. Weights of your "
                    "own are keywords of your function, as in tune(game, player=function)"
                )
            if not abs(weight) <= LARGEST_WEIGHT:
                raise ValueError(f"term {name!r} must be a finite number, not {weight!r}")
            merged[name] = weight
        return self._of(self._game, self._values.with_terms(list(merged.items())))

    @property
    def parameters(self) -> dict[str, int]:
        """The parameters of alpha-beta that go with them. `SEARCH_PARAMETERS` has the ranges."""
        return _parameters.named(self._values.parameters())

    def with_parameters(
        self, parameters: Mapping[str, int] | None = None, /, **more: int
    ) -> Weights:
        """Give a copy in which these search parameters have other values."""
        values = _parameters.changed(self._values.parameters(), {**(parameters or {}), **more})
        return self._of(self._game, self._values.with_parameters(values))

    def layers(self) -> Layers:
        """Copy a learned table into arrays."""
        return _layers.unpack(self._game, self._values)

    def with_layers(self, layers: Layers) -> Weights:
        """Give a learned table of these arrays, with the same search parameters."""
        return self._of(self._game, _layers.pack(self._game, self._values, layers))

    def _for(self, game: str) -> Weights:
        if self.game != game:
            raise ValueError(f"the weights are for {self.game}, not for {game}")
        return self

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "weights.toml")
            self.save(path)
            yield path

    def __repr__(self) -> str:
        if self.is_learned:
            return f"<Weights of {self.game}: a learned table>"
        used = {name: float(f"{weight:.7g}") for name, weight in self.terms.items() if weight}
        return f"Weights({self.game!r}, {used})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Weights):
            return NotImplemented
        return self.game == other.game and self._values == other._values

    def __hash__(self) -> int:
        return hash((self.game, *self.terms.values()))

    def __getstate__(self) -> tuple[str, dict[str, bytes]]:
        with self._on_disk() as path:
            return self.game, {file.name: file.read_bytes() for file in path.parent.iterdir()}

    def __setstate__(self, state: tuple[str, dict[str, bytes]]) -> None:
        game, files = state
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            weights = self.load(game, Path(folder, "weights.toml"))
        self._game, self._values = weights._game, weights._values
