"""A line of progress on standard error, which notebooks and terminals write over."""

from __future__ import annotations

import sys
import time

PERIOD_SECONDS = 0.25


class ProgressLine:
    """It shows if `progress` is True, or is None in a notebook or a terminal."""

    def __init__(self, progress: object) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be True, False or a function, not {progress!r}")
        is_terminal = getattr(sys.stderr, "isatty", lambda: False)()
        is_watched = is_terminal or "ipykernel" in sys.modules
        self.is_shown = progress is True or (progress is None and is_watched)
        # Unasked, it stays away from work that is over at once.
        self._due = 0.0 if progress is True else time.monotonic() + PERIOD_SECONDS
        self._text, self._width = "", 0
        self.note = ""
        """Goes after the text."""

    def show(self, text: str) -> None:
        """Put this in place of the last line, soon."""
        self._text = f"{text}  {self.note}".rstrip()
        if self.is_shown and time.monotonic() >= self._due:
            self._due = time.monotonic() + PERIOD_SECONDS
            self._write("")

    def _write(self, end: str) -> None:
        self._width = max(self._width, len(self._text))
        print(f"\r{self._text:{self._width}}", end=end, file=sys.stderr, flush=True)

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("\n")
