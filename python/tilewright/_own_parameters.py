"""The parameters of a user's own function: its keywords, and the attributes of its object."""

from __future__ import annotations

import copy
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from types import MethodType
from typing import Any, TypeVar, cast

from ._parameters import Parameter

F = TypeVar("F", bound=Callable[..., Any])


def number(name: str, value: object) -> float:
    """Check a value, and give it as a plain `int` or `float`."""
    if not _is_number(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return int(value) if isinstance(value, numbers.Integral) else float(cast("float", value))


def declared(function: Callable[..., Any]) -> dict[str, Parameter]:
    """Give its keywords whose defaults are numbers, and its object's public numbers."""
    owner = _owner(function)
    found = {} if owner is None else {**vars(type(owner)), **getattr(owner, "__dict__", {})}
    found |= {name: keyword.default for name, keyword in _keywords(function).items()}
    return {
        name: Parameter(number(name, value), -math.inf, math.inf)
        for name, value in found.items()
        if _is_number(value) and not name.startswith("_")
    }


def takes(function: Callable[..., Any], name: str) -> bool:
    """Say whether `bound` can give it a value of this name."""
    keywords = _keywords(function)
    takes_any = any(keyword.kind is keyword.VAR_KEYWORD for keyword in keywords.values())
    return takes_any or name in keywords or name in declared(function)


def bound(function: F, values: Mapping[str, float]) -> F:
    """Give a function that plays with these values. The original stays as it is."""
    of_object = declared(function).keys() - _keywords(function).keys()
    changed: Callable[..., Any] = function
    if values and (owner := _owner(function)) is not None:
        # Rivals must not share what they remember, such as a table of evaluations.
        owner = copy.deepcopy(owner)
        for name in of_object & values.keys():
            object.__setattr__(owner, name, values[name])
        changed = MethodType(function.__func__, owner) if inspect.ismethod(function) else owner
    if keywords := {name: value for name, value in values.items() if name not in of_object}:
        changed = functools.partial(changed, **keywords)
        vars(changed)["__name__"] = name_of(function)
    return cast("F", changed)


def name_of(function: object) -> str:
    """Give what matches call it."""
    return getattr(function, "__name__", type(function).__name__)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)


def _owner(function: Callable[..., Any]) -> Any:  # noqa: ANN401
    if inspect.ismethod(function):
        return None if inspect.isclass(function.__self__) else function.__self__
    is_plain = inspect.isroutine(function) or isinstance(function, (functools.partial, type))
    return None if is_plain else function


def _keywords(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        _, *rest = inspect.signature(function).parameters.values()
    except ValueError:
        # It takes nothing, or is compiled and does not say.
        return {}
    return {it.name: it for it in rest if it.kind not in (it.POSITIONAL_ONLY, it.VAR_POSITIONAL)}
