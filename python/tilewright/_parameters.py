"""The parameters of alpha-beta and of the tree search."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from . import _native
from ._limits import whole


class Parameter(NamedTuple):
    """A parameter's value where nothing sets it, and its range. An `int` stays whole."""

    default: float
    least: float
    most: float


SEARCH_PARAMETERS: Mapping[str, Parameter] = MappingProxyType(
    {name: Parameter(*numbers) for name, *numbers in _native.search_parameters()}
)

DEFAULTS = tuple(int(parameter.default) for parameter in SEARCH_PARAMETERS.values())


def named(values: Sequence[int]) -> dict[str, int]:
    """Give each value its parameter's name."""
    return dict(zip(SEARCH_PARAMETERS, values, strict=True))


def changed(
    values: Sequence[int], changes: Mapping[str, Any], others: Iterable[str] = ()
) -> tuple[int, ...]:
    """Check the changes, and give the values after them. An error also lists `others`."""
    merged = named(values)
    for name, value in changes.items():
        if name not in merged:
            known = ", ".join([*others, *merged])
            raise ValueError(f"unknown search parameter {name!r}; the parameters are {known}")
        merged[name] = whole(name, value, *map(int, SEARCH_PARAMETERS[name][1:]))
    return tuple(merged.values())


def from_text(settings: Iterable[tuple[str, str]]) -> dict[str, float]:
    """Read each value as the whole number or the fraction that it spells."""
    values: dict[str, float] = {}
    for name, text in settings:
        try:
            values[name] = int(text) if text.lstrip("+-").isdigit() else float(text)
        except ValueError:
            raise ValueError(f"parameter {name!r} must be a number, not {text!r}") from None
    return values


def listed_names(names: Iterable[str]) -> list[str]:
    """Take names as a list, or as the tool does, parted by commas."""
    return names.split(",") if isinstance(names, str) else list(names)
