"""Statistics of matches that have been played."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, overload

from . import _native
from ._limits import whole
from ._matches import MatchResult, SprtModel, checked_bounds, make_result, match_records
from ._weights import StrPath


@dataclass(frozen=True)
class Statistics:
    """What bare counts say. The fields are those of `MatchResult`."""

    games: int
    score: float | None
    elo: float | None
    elo_error: float | None
    llr: float | None
    verdict: str | None
    details: Mapping[str, Any] = field(repr=False, compare=False)
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


@overload
def stats(
    *folders: StrPath,
    sprt: tuple[float, float] | None = None,
    model: SprtModel | None = None,
    same_builds: bool = False,
) -> MatchResult: ...
@overload
def stats(
    *,
    counts: Iterable[int],
    sprt: tuple[float, float] | None = None,
    model: SprtModel | None = None,
) -> Statistics: ...
def stats(
    *folders: StrPath,
    counts: Iterable[int] | None = None,
    sprt: tuple[float, float] | None = None,
    model: SprtModel | None = None,
    same_builds: bool = False,
) -> MatchResult | Statistics:
    """Pool the folders of matches, as `tilewright stats` does, or judge bare `counts`.

    The folders may have different players, who are known by their names: see the result's
    `ratings`. Without `sprt`, they are judged by the test that they were played for. `same_builds`
    says that all builds of a player play alike, so that their games count together.

    The counts are losses, draws and wins, or five counts of pairs from worst to best.
    """
    if bool(folders) == (counts is not None):
        raise ValueError("give folders or counts, and not both")
    bounds = checked_bounds(sprt)
    if counts is None:
        paths = _native.match_folders([Path(folder) for folder in folders])
        reports = _native.merge(paths, bounds, model, same_builds)
        return make_result(reports, match_records(paths, same_builds=same_builds))
    numbers = [whole("a count", count) for count in counts]
    if not any(numbers):
        raise ValueError("the counts hold no games")
    report, text = _native.count_stats(",".join(map(str, numbers)), bounds, model)
    details = json.loads(report)
    return Statistics(
        **{name: details[name] for name in ("games", "score", "elo", "elo_error", "llr")},
        verdict=(details["sprt"] or {}).get("verdict"),
        details=details,
        _text=text,
    )
