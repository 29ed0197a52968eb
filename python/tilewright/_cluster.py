"""Playing a task in shards. Games travel as the files that hold them."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import _native
from ._resume import stored_settings
from ._task import GAMES_FILE, SETTINGS_FILE, Hooks, Task
from ._workers import Job, Played, Workers, read_files, write_files

# Small shards balance the load, and cost little when a worker is lost.
DEFAULT_SHARDS = 64
SHARDS_PER_THREAD = 4
FEWEST_GAMES_PER_SHARD = 4


def stored_shard_count(folder: Path) -> int | None:
    """Say into how many shards the run in a folder was cut, if it was."""
    for path in folder.glob(f"shard-*/{SETTINGS_FILE}"):
        try:
            return int(json.loads(path.read_bytes())["shard"].split("/")[1])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} doesn't say which shard it is") from error
    return None


@dataclass
class Run:
    """The caller's side. Each shard is kept in a folder of its own as soon as it comes back."""

    task: Task
    folder: Path
    hooks: Hooks
    workers: Workers
    done: int = 0
    is_settled: bool = False
    finished: list[Path] = field(default_factory=list)
    remarks: set[str] = field(default_factory=set)

    def play(self, count: int | None) -> list[Path]:
        """Play all shards, or enough to settle a test, and give their folders."""
        if (self.folder / GAMES_FILE).exists():
            raise ValueError(f"{self.folder} holds a run without shards; resume it with no cluster")
        stored_count = stored_shard_count(self.folder)
        if count and stored_count and count != stored_count:
            raise ValueError(f"{self.folder} holds a run of {stored_count} shards, not {count}")
        count = count or stored_count or self._default_count()
        stored = [index for index in range(1, count + 1) if self._place(index).exists()]
        new = sorted({*range(1, count + 1)} - {*stored})
        try:
            # Stored shards go first: a worker's refusal keeps other settings out of the folder.
            self._submit(stored, count)
            while len(self.finished) < len(stored):
                self._take(self.workers.next_played())
            self._submit([] if self.is_settled else new, count)
            while len(self.finished) < count and not self.is_settled:
                self._take(self.workers.next_played())
        except KeyboardInterrupt:
            for played in self.workers.cancel():
                if played.files.get(GAMES_FILE):
                    self._keep(played)
            raise
        finally:
            self.workers.cancel()
        return sorted(self.finished)

    def _place(self, index: int) -> Path:
        return self.folder / f"shard-{index}"

    def _submit(self, indices: list[int], count: int) -> None:
        # A worker plays a shard on each thread, and only all shards together can settle a test.
        settings = self.task.settings._replace(concurrency=1)
        task = replace(self.task, settings=settings, stops_at_verdict=False)
        # Shards must agree, so a folder that began without bounds goes on without them.
        if (stored := stored_settings(self.folder)) and "sprt" not in stored:
            task = replace(task, sprt=None, model=None)
        for index in indices:
            self.workers.submit(Job(task, (index, count), read_files(self._place(index))))

    def _keep(self, played: Played) -> Path:
        place = self._place(played.shard[0])
        write_files(place, played.files)
        return place

    def _take(self, played: Played) -> None:
        self.finished.append(self._keep(played))
        for remark in set(played.remarks) - self.remarks:
            self.hooks.warn(remark)
        self.remarks.update(played.remarks)
        self.done += played.files[GAMES_FILE].count(b"\n")
        if self.task.sprt is not None or self.hooks.standing is not None:
            task = self.task
            reports = _native.merge(self.finished, task.sprt, task.model, task.settings.same_builds)
            self.is_settled = (json.loads(reports[0])["sprt"] or {}).get("verdict") is not None
            if self.hooks.standing is not None:
                self.hooks.standing(reports)
        self.hooks.progress(self.done, self.task.settings.games)

    def _default_count(self) -> int:
        wanted = max(DEFAULT_SHARDS, SHARDS_PER_THREAD * self.workers.threads())
        return int(max(1, min(wanted, self.task.settings.games // FEWEST_GAMES_PER_SHARD)))
