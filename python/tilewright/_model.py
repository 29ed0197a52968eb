"""An evaluation in Python, as the search calls it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native, _own_parameters, _parameters
from ._batch import Batch
from ._position import position_class

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Evaluate: TypeAlias = "Callable[[Batch], ArrayLike]"


class Callbacks(NamedTuple):
    """A model for the native half. Its functions give the bytes of 32-bit logits."""

    evaluate: Callable[[_native.Batch], bytes]
    priors: Callable[[_native.Batch], bytes] | None
    batch_size: int
    parameters: tuple[int, ...]


class Model(NamedTuple):
    """The user's functions, and how to search with them."""

    evaluate: Evaluate
    priors: Evaluate | None
    batch_size: int
    parameters: tuple[int, ...]

    def with_parameters(self, parameters: Mapping[str, float]) -> Model:
        """Give it with other search parameters, or other keywords for `evaluate`."""
        declared = _own_parameters.declared(self.evaluate)
        own = {
            name: _own_parameters.number(name, value)
            for name, value in parameters.items()
            if name in declared
            or (
                name not in _parameters.SEARCH_PARAMETERS
                and _own_parameters.takes(self.evaluate, name)
            )
        }
        search = {name: value for name, value in parameters.items() if name not in own}
        numbers = _parameters.changed(self.parameters, search, declared)
        return self._replace(
            evaluate=_own_parameters.with_parameters(self.evaluate, own), parameters=numbers
        )

    def callbacks(self, game: str) -> Callbacks:
        """Wrap the functions in the checks of what they give."""
        import numpy as np

        kind = position_class(game)
        seats, indices = len(kind.SIDES), kind._Move.INDICES
        single = np.dtype(np.float32)

        def numbers(name: str, answer: object) -> NDArray[Any]:
            if answer is None or isinstance(answer, tuple):
                hint = "; priors have a function of their own" if answer else ""
                raise TypeError(f"{name} must give an array, not {type(answer).__name__}{hint}")
            found = np.asarray(answer)
            if found.dtype.kind not in "fiub":
                raise TypeError(f"{name} must give real numbers, not {found.dtype}")
            return found

        def evaluate(rows: _native.Batch) -> bytes:
            answer, count = self.evaluate(Batch._of(kind, rows)), len(rows)
            # A search makes tens of thousands of calls a second, nearly all of this kind.
            if type(answer) is np.ndarray and answer.dtype is single and answer.shape == (count,):
                return answer.tobytes()
            logits = numbers("evaluate", answer)
            if logits.shape not in ((count,), (count, 1), (count, seats)):
                wanted = f"{(count,)} or {(count, seats)}"
                raise ValueError(f"evaluate must give the shape {wanted}, not {logits.shape}")
            return logits.astype(np.float32, copy=False).tobytes()

        def priors(rows: _native.Batch) -> bytes:
            assert self.priors is not None
            batch = Batch._of(kind, rows)
            logits, legal = numbers("priors", self.priors(batch)), batch.legal_moves
            if logits.shape == (len(rows), indices):
                logits = logits[legal.rows, legal.moves]
            elif logits.shape != legal.moves.shape:
                wanted = f"{(len(rows), indices)} or {legal.moves.shape}"
                raise ValueError(f"priors must give the shape {wanted}, not {logits.shape}")
            return logits.astype(np.float32, copy=False).tobytes()

        ranking = None if self.priors is None else priors
        return Callbacks(evaluate, ranking, self.batch_size, self.parameters)
