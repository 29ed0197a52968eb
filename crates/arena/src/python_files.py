"""Given the arguments of a Python command, prints its files as JSON. It runs none of them."""

import ast
import json
import sys
import sysconfig
from contextlib import suppress
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

ADAPTERS = "tilewright.*.adapter"
LIBRARIES = ("site-packages", "dist-packages")

found: "set[Path]" = set()


def add_file(path: Path) -> None:
    """Add a file, and what it imports unless it is a library's."""
    if path in found:
        return
    found.add(path)
    if path.suffix != ".py" or is_installed(path):
        return
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    add_module(alias.name, is_main=False)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                add_module(node.module, is_main=False)


def add_module(name: str, *, is_main: bool) -> None:
    """Add a module's whole package, with its data. A library is known by its first file."""
    with suppress(ImportError, OSError, ValueError):
        spec = find_spec(name.partition(".")[0])
        if spec is None:
            return
        if spec.has_location and spec.origin and not is_standard(Path(spec.origin)):
            add_file(Path(spec.origin))
        for folder in map(Path, spec.submodule_search_locations or ()):
            if not is_standard(folder) and (is_main or not is_installed(folder)):
                add_package(folder)


def add_package(folder: Path) -> None:
    """Add all but hidden files and caches."""
    if folder not in found:
        found.add(folder)
        for path in folder.iterdir():
            if not path.name.startswith((".", "__pycache__")):
                (add_package if path.is_dir() else add_file)(path)


def is_installed(path: Path) -> bool:
    """Say whether it is a library's."""
    return any(part in LIBRARIES for part in path.parts)


def is_standard(path: Path) -> bool:
    """Say whether it comes with the interpreter."""
    return Path(sysconfig.get_path("stdlib")) in path.parents and not is_installed(path)


def add_agent(agent: str) -> None:
    """Add what the adapter loads for `package:Class` or `/its/folder/package`."""
    place, colon, name = agent.rpartition(":")
    path = Path((place if colon and name.isidentifier() else agent).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts:
        sys.path.insert(0, str(path.resolve().parent))
        path = Path(path.resolve().name)
    add_module(".".join(path.parts), is_main=True)


def main(words: "list[str]") -> None:
    """Find the script or the module among the interpreter's options."""
    for before, word in zip(["", *words], words):  # noqa: B905
        if before == "-m":
            rest = words[words.index(word) + 1 :]
            agents = rest if fnmatch(word, ADAPTERS) else ()
            for option, agent in zip(["", *rest], agents):  # noqa: B905
                if not agent.startswith("-") and option != "--referee":
                    add_agent(agent)
            add_module(word, is_main=True)
            break
        if Path(word).is_file():
            sys.path[0] = str(Path(word).resolve().parent)
            add_file(Path(word).resolve())
            break
    print(json.dumps([str(path) for path in found]))


main(sys.argv[1:])
