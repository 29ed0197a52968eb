"""A line of progress on standard error, which notebooks and terminals write over."""

from __future__ import annotations

import sys

from tqdm import tqdm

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
        self._delay = 0.0 if progress is True else PERIOD_SECONDS
        self.note = ""
        """Goes after the text."""

    def show(self, text: str) -> None:
        """Put this in place of the last line, soon."""
        self._line.set_description_str(f"{text}  {self.note}".rstrip(), refresh=False)
        self._line.update()

    def __enter__(self) -> ProgressLine:
        self._line = tqdm(
            bar_format="{desc}",
            disable=not self.is_shown,
            delay=self._delay,
            mininterval=PERIOD_SECONDS,
            miniters=1,
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._line.close()
