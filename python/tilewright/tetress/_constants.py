"""An agent's constants, as options that can be set without touching its files.

A new value takes the place of the number in the source as it is compiled, so whatever is derived
from it, imported from it or has it as a default follows.
"""

from __future__ import annotations

import ast
import functools
import tokenize
from collections import Counter
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import NamedTuple

from .._own_parameters import MOST_ENTRIES

# Agents often have these, and any other value would only break them.
OF_THE_RULES = frozenset(
    ("BOARD_N", "BOARD_SIZE", "GRID_SIZE", "SIZE", "N", "MAX_TURNS", "RED", "BLUE", "EMPTY")
)


class _Constant(NamedTuple):
    file: str
    owner: str
    """Its module, and any class."""
    name: str
    line: int
    column: int
    value: float


class Constants:
    """The numbers that some modules, or their classes, assign to names or list in a collection."""

    def __init__(self, files: Mapping[str, str]) -> None:
        """Read the file of each module."""
        found = [
            constant
            for module, file in sorted(files.items())
            for constant in _constants(ast.parse(_source(file)).body, file, module, in_class=False)
        ]
        owners = Counter(name for _, name in {(it.owner, it.name.lower()) for it in found})
        self._by_name = {
            it.name if owners[it.name.lower()] == 1 else f"{it.owner}.{it.name}": it for it in found
        }
        self._changed: dict[str, float] = {}

    def options(self) -> Iterator[str]:
        """Give a line of UGI for each."""
        for name, constant in self._by_name.items():
            kind = "spin" if isinstance(constant.value, int) else "float"
            yield f"option name {name} type {kind} default {constant.value!r}"

    def set(self, name: str, text: str) -> None:
        """Change one, for when its module is next imported."""
        known = {known.lower(): known for known in self._by_name}
        if name.lower() not in known:
            raise ValueError(f"unknown option {name!r}; the options are {', '.join(self._by_name)}")
        name = known[name.lower()]
        self._changed[name] = type(self._by_name[name].value)(text)

    def code(self, file: str) -> CodeType | None:
        """Compile a file with its new values, if it has any."""
        changed = ((self._by_name[name], value) for name, value in self._changed.items())
        places = tuple(((it.line, it.column), value) for it, value in changed if it.file == file)
        return _compiled(file, places) if places else None


@functools.cache
def _source(file: str) -> str:
    with tokenize.open(file) as text:
        return text.read()


@functools.cache
def _compiled(file: str, places: tuple[tuple[tuple[int, int], float], ...]) -> CodeType:
    values = dict(places)

    class Replace(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, (ast.Constant, ast.UnaryOp)):
                value = values.get((node.lineno, node.col_offset))
                if value is not None:
                    return ast.copy_location(ast.Constant(value), node)
            return self.generic_visit(node)

    tree = ast.parse(_source(file))
    Replace().visit(tree)
    return compile(tree, file, "exec", dont_inherit=True)


def _constants(
    body: list[ast.stmt], file: str, owner: str, *, in_class: bool
) -> Iterator[_Constant]:
    for statement in body:
        match statement:
            case ast.ClassDef(name=name, bases=bases, body=inner):
                if not any(ast.unparse(base).endswith(("Enum", "Flag")) for base in bases):
                    yield from _constants(inner, file, f"{owner}.{name}", in_class=True)
            case (
                ast.Assign(targets=[ast.Name(name)], value=value)
                | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
            ):
                # In lower case, a module's number is a counter, and a class's with a type a field.
                is_plain = in_class and isinstance(statement, ast.Assign)
                if (name.isupper() or is_plain) and name[0] != "_" and name not in OF_THE_RULES:
                    for part, node, number in _numbers(name, value):
                        yield _Constant(file, owner, part, node.lineno, node.col_offset, number)


def _numbers(name: str, node: ast.expr) -> Iterator[tuple[str, ast.expr, float]]:
    match node:
        case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant(int() | float())):
            number = ast.literal_eval(node)
            if type(number) in (int, float) and abs(number) < 2**53:
                yield name, node, number
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                if isinstance(key, ast.Constant) and str(key.value).isidentifier():
                    yield from _numbers(f"{name}.{key.value!s}", value)
        case ast.List(items) | ast.Tuple(items):
            found = [it for n, item in enumerate(items) for it in _numbers(f"{name}.{n}", item)]
            # A list of nothing but whole numbers is usually one of offsets.
            if len(found) <= MOST_ENTRIES and any(isinstance(it[2], float) for it in found):
                yield from found
