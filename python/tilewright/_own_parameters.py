"""The parameters of a user's own function: its keywords, and the attributes of its object."""

from __future__ import annotations

import copy
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from types import MemberDescriptorType, MethodType
from typing import Any, TypeVar, cast

from ._parameters import Parameter

F = TypeVar("F", bound=Callable[..., Any])

# A larger collection is a table or a model, and far beyond what games could tune.
MOST_ENTRIES = 64


def number(name: str, value: object) -> float:
    """Check a value, and give it as a plain `int` or `float`."""
    if not _is_number(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return int(value) if isinstance(value, numbers.Integral) else float(cast("float", value))


def declared(function: Callable[..., Any]) -> dict[str, Parameter]:
    """Give the numbers in its keywords' defaults and in its object's public attributes.

    One in a dictionary, a list or an array is named like `weights.room` or `weights.0`.
    """
    found: dict[str, object] = {}
    for name, holder in _holders(function).items():
        found[name] = holder
        found |= {f"{name}.{key}": value for key, value in _entries(holder).items()}
    return {
        name: Parameter(number(name, value), -math.inf, math.inf)
        for name, value in found.items()
        if _is_number(value) and not name.startswith("_")
    }


def takes(function: Callable[..., Any], name: str) -> bool:
    """Say whether `with_parameters` can give it a value of this name."""
    keywords = _keywords(function)
    takes_any = any(keyword.kind is keyword.VAR_KEYWORD for keyword in keywords.values())
    return takes_any or name in keywords or name in declared(function)


def with_parameters(function: F, values: Mapping[str, float]) -> F:
    """Give a function that plays with these values. The original stays as it is."""
    holders = _holders(function)
    of_object = holders.keys() - _keywords(function).keys()
    values = _gathered(values, holders)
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


def _holders(function: Callable[..., Any]) -> dict[str, Any]:
    owner, found = _owner(function), {}
    if owner is not None:
        # A class's names include those of its slots.
        inherited = (name for kind in type(owner).__mro__[:-1] for name in vars(kind))
        for name in [*inherited, *getattr(owner, "__dict__", ())]:
            stored = inspect.getattr_static(owner, name)
            is_slot = isinstance(stored, MemberDescriptorType)
            found[name] = getattr(owner, name, None) if is_slot else stored
    return found | {name: keyword.default for name, keyword in _keywords(function).items()}


def _entries(holder: Any) -> dict[Any, Any]:  # noqa: ANN401
    """Give what a small collection of nothing but numbers holds, by key or by place."""
    is_vector = hasattr(holder, "dtype") and getattr(holder, "ndim", None) == 1
    if not (type(holder) in (dict, list, tuple) or is_vector) or len(holder) > MOST_ENTRIES:
        return {}
    entries = holder if isinstance(holder, dict) else dict(enumerate(holder))
    return entries if all(map(_is_number, entries.values())) else {}


def _gathered(values: Mapping[str, float], holders: Mapping[str, Any]) -> dict[str, Any]:
    """Put each value such as `weights.room` into a copy of its collection."""
    gathered: dict[str, Any] = dict(values)
    for name, holder in holders.items():
        keys = [key for key in _entries(holder) if f"{name}.{key}" in values]
        if keys:
            changed = list(holder) if isinstance(holder, tuple) else copy.copy(holder)
            is_real = any(isinstance(values[f"{name}.{key}"], float) for key in keys)
            if is_real and hasattr(holder, "dtype") and getattr(holder.dtype, "kind", "f") != "f":
                changed = holder.astype(float)
            for key in keys:
                changed[key] = gathered.pop(f"{name}.{key}")
            gathered[name] = tuple(changed) if isinstance(holder, tuple) else changed
    return gathered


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
