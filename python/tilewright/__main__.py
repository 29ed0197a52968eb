"""`python -m tilewright`, which is the command `tilewright`."""

import sys

from _tilewright_command import main

if __name__ == "__main__":
    sys.exit(main())
