"""The parameters of alpha-beta and of the tree search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from . import _native
from ._limits import whole


class Parameter(NamedTuple):
    """A search parameter's value where no weights set it, and its range."""

    default: int
    least: int
    most: int


SEARCH_PARAMETERS: Mapping[str, Parameter] = MappingProxyType(
    {name: Parameter(*numbers) for name, *numbers in _native.search_parameters()}
)

DEFAULTS = tuple(parameter.default for parameter in SEARCH_PARAMETERS.values())


def named(values: Sequence[int]) -> dict[str, int]:
    """Give each value its parameter's name."""
    return dict(zip(SEARCH_PARAMETERS, values, strict=True))


def changed(values: Sequence[int], changes: Mapping[str, int]) -> tuple[int, ...]:
    """Check the changes, and give the values after them."""
    merged = named(values)
    for name, value in changes.items():
        if name not in merged:
            known = ", ".join(merged)
            raise ValueError(f"unknown search parameter {name!r}; the parameters are {known}")
        merged[name] = whole(name, value, *SEARCH_PARAMETERS[name][1:])
    return tuple(merged.values())
