"""The command `tilewright`, which is also `python -m tilewright`."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the tool on the program's arguments, and give its exit status."""
    # Python's own handler would wait for the tool to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["tilewright", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
