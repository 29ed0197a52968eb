"""Playing a task's shards on Dask. Games travel as the files that hold them."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._task import GAMES_FILE, Progress, Scripted, Task

if TYPE_CHECKING:
    from distributed import Client

SETTINGS_FILE = "settings.json"

# Small shards balance the load, and cost little when a worker is lost.
USUAL_SHARDS = 64
SHARDS_PER_THREAD = 4
FEWEST_GAMES_PER_SHARD = 4

Files = dict[str, bytes]


@contextmanager
def connect(cluster: bool | str | Client, task: Task, workers: int | None) -> Iterator[Client]:
    """Give a client for a new local cluster, an address, a cluster object or the caller's own."""
    try:
        from dask.system import CPU_COUNT
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise ImportError("a cluster needs Dask: pip install 'tilewright[cluster]'") from error

    if isinstance(cluster, Client):
        yield cluster
    elif cluster is True:
        # Built-in players release the GIL, so only Python's own need processes.
        local = LocalCluster(
            processes=any(isinstance(player, Scripted) for player in task.players),
            threads_per_worker=1,
            n_workers=workers or CPU_COUNT,
            host="127.0.0.1",
            protocol="tcp://",
            # Even without a dashboard, a scheduler would take port 8787 for its other pages.
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        with local, Client(local, set_as_default=False) as client:
            yield client
    else:
        with Client(cluster, set_as_default=False) as client:
            yield client


def play_shard(
    task: Task, shard: tuple[int, int], files: Files, version: str
) -> tuple[Files, list[str]]:
    """On a worker: go on from a shard's files, and give them back with any warnings."""
    from distributed import get_worker

    if version != _native.VERSION:
        raise RuntimeError(f"a worker has tilewright {_native.VERSION}, but the caller {version}")
    worker = get_worker()
    own = worker.state.tasks[worker.get_current_task()]

    def give_up_if_unwanted(_done: int, _total: int) -> None:
        # Dask can only mark a running task; it has no way to stop one.
        if own.state == "cancelled" or worker.status.name in ("closing", "closed"):
            raise CancelledError

    remarks: list[str] = []
    with tempfile.TemporaryDirectory() as name:
        _write(Path(name), files)
        task.play(Path(name), shard, give_up_if_unwanted, remarks.append)
        return _read(Path(name)), remarks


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
    progress: Progress
    warn: Callable[[str], object]
    done: int = 0
    remarks: set[str] = field(default_factory=set)

    def play(
        self, client: Client, count: int | None, is_settled: Callable[[list[Path]], bool]
    ) -> list[Path]:
        """Play all shards, or enough to settle a test, and give their folders."""
        if (self.folder / GAMES_FILE).exists():
            raise ValueError(f"{self.folder} holds a run without shards; resume it with no cluster")
        stored_count = stored_shard_count(self.folder)
        if count and stored_count and count != stored_count:
            raise ValueError(f"{self.folder} holds a run of {stored_count} shards, not {count}")
        count = count or stored_count or self._usual_count(client)
        places = {(index, count): self.folder / f"shard-{index}" for index in range(1, count + 1)}
        stored = {shard: place for shard, place in places.items() if place.exists()}
        new = {shard: place for shard, place in places.items() if shard not in stored}

        # Stored shards go first: a worker's refusal is what keeps other settings out of the folder.
        finished = list(self._results(client, stored))
        with closing(self._results(client, new)) as results:
            while not (finished and is_settled(finished)) and (place := next(results, None)):
                finished.append(place)
        return sorted(finished)

    def _results(
        self, client: Client, places: dict[tuple[int, int], Path]
    ) -> Generator[Path, None, None]:
        from distributed import as_completed

        # Dask runs a task on each thread, and only all shards together can settle a test.
        task = replace(self.task, settings=self.task.settings._replace(concurrency=1), sprt=None)
        waiting = {
            client.submit(play_shard, task, shard, _read(place), _native.VERSION, pure=False): place
            for shard, place in places.items()
        }
        try:
            for future in as_completed(waiting, loop=client.loop):
                files, remarks = future.result()
                place = waiting.pop(future)
                future.release()
                _write(place, files)
                for remark in set(remarks) - self.remarks:
                    self.warn(remark)
                self.remarks.update(remarks)
                self.done += files[GAMES_FILE].count(b"\n")
                self.progress(self.done, task.settings.games)
                yield place
        finally:
            client.cancel(list(waiting))

    def _usual_count(self, client: Client) -> int:
        wanted = max(USUAL_SHARDS, SHARDS_PER_THREAD * sum(client.nthreads().values()))
        return int(max(1, min(wanted, self.task.settings.games // FEWEST_GAMES_PER_SHARD)))


def _read(folder: Path) -> Files:
    paths = [folder / SETTINGS_FILE, folder / GAMES_FILE, *folder.glob("*.log")]
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def _write(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        draft = folder / f"{name}.part"
        draft.write_bytes(content)
        draft.replace(folder / name)
