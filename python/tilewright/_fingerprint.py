"""Telling whether a function is still the one that played a folder's games."""

from __future__ import annotations

import dis
import hashlib
import inspect
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

# A class's own bookkeeping, which says where it stands and not what it does.
BOOKKEEPING = (
    "__dict__",
    "__weakref__",
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
)


def of_values(value: object) -> str:
    """Digest functions with all that they reach: closures, globals, attributes and arrays."""
    return f"python {_Digests().of(value).hex()[:16]}"


def of_code(function: object) -> str:
    """Digest a function's own code alone, as the folders of version 0.1 have it."""
    return f"code {zlib.crc32(_describe(function).encode()):08x}"


def _describe(function: object) -> str:
    code = getattr(function, "__code__", function)
    if not isinstance(code, CodeType):
        return repr(code) if isinstance(code, (int, float, str)) else ""
    return repr((code.co_code, code.co_names, [*map(_describe, code.co_consts)]))


class _Digests:
    """Unlike a pickle, a digest is the same in every process, and takes anything."""

    def __init__(self) -> None:
        # The values are held, so that no other can come to have their ids.
        self.known: dict[int, tuple[object, bytes]] = {}

    def of(self, value: object) -> bytes:
        if value is None or type(value) in (bool, int, float, complex, str):
            return hashlib.sha256(ascii(value).encode()).digest()
        if isinstance(value, (bytes, bytearray)):
            return hashlib.sha256(value).digest()
        if id(value) not in self.known:
            self.known[id(value)] = value, b"cycle"
            digest = hashlib.sha256(type(value).__qualname__.encode())
            # What cannot be looked into, such as a lock or a socket, counts by its type.
            with suppress(Exception):
                for part in self.parts(value):
                    digest.update(self.of(part))
            self.known[id(value)] = value, digest.digest()
        return self.known[id(value)][1]

    def parts(self, value: Any) -> Iterator[object]:  # noqa: ANN401
        if isinstance(value, (list, tuple)):
            yield from value
        elif isinstance(value, dict):
            yield from value.items()
        elif isinstance(value, (set, frozenset)):
            yield from sorted(map(self.of, value))
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_consts
        elif isinstance(value, FunctionType):
            yield from _function_parts(value)
        elif isinstance(value, (MethodType, staticmethod, classmethod)):
            yield value.__func__, getattr(value, "__self__", None)
        elif isinstance(value, property):
            yield value.fget
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif isinstance(value, type):
            yield value.__qualname__
            if not _is_installed(value.__module__):
                yield value.__bases__
                yield from (item for item in vars(value).items() if item[0] not in BOOKKEEPING)
        else:
            yield from _object_parts(value)


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield function.__defaults__, function.__kwdefaults__, vars(function)
    reached = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            reached.append(cell.cell_contents)
    if _is_installed(function.__globals__.get("__name__")):
        yield function.__qualname__, reached
        return
    known, steps = function.__globals__, list(_instructions(function.__code__))
    loads = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    reached += [known[name] for name in sorted(loads) if name in known]
    names = sorted({step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")})
    # The list grows as it is read, to follow `package.module.weights`.
    for module in reached:
        if isinstance(module, ModuleType) and not _is_installed(module.__name__):
            members = (vars(module)[name] for name in names if name in vars(module))
            reached += [new for new in members if not any(new is old for old in reached)]
    yield function.__code__, reached


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _object_parts(value: Any) -> Iterator[object]:  # noqa: ANN401
    yield type(value)
    if hasattr(type(value), "detach") and hasattr(type(value), "cpu"):
        # A tensor's pickle holds the address of its storage.
        yield value.detach().cpu().double().numpy()
    elif inspect.getattr_static(value, "__wrapped__", None) is not None:
        yield value.__wrapped__
    else:
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:
            recipe = (vars(value),)
        for part in [recipe] if isinstance(recipe, str) else recipe:
            yield list(part) if isinstance(part, Iterator) else part


def _is_installed(module: str | None) -> bool:
    """Say whether it is a library's, and so is not the code that is being worked on."""
    name = module or "__main__"
    path = getattr(sys.modules.get(name), "__file__", None) or ""
    is_known = name.partition(".")[0] in (*sys.stdlib_module_names, __package__)
    return name != "__main__" and (is_known or path.startswith(INSTALLED))
