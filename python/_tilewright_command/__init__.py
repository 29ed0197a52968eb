"""The command `tilewright`.

A referee may start it for every game or every move, and importing the package takes many times as
long as the tool's own start. So this lies outside the package, and loads only its native half.
"""

import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

NATIVE = "tilewright._native"


def _load_native() -> ModuleType:
    package = find_spec("tilewright")
    spec = package and PathFinder.find_spec(NATIVE, package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(NATIVE)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main() -> int:
    """Run the tool on the program's arguments, and give its exit status."""
    # Python's own handler would wait for the tool to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    native = sys.modules.get(NATIVE) or _load_native()
    return int(native.run_command(["tilewright", *sys.argv[1:]]))
