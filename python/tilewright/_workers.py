"""Where shards are played: on Dask, or on this machine's threads or processes."""

from __future__ import annotations

import os
import pickle
import signal
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from . import _native
from ._task import GAMES_FILE, SETTINGS_FILE, Hooks, Task

if TYPE_CHECKING:
    from distributed import Client

Files: TypeAlias = dict[str, bytes]

MOST_RESTARTS = 3

# Each process has one core, which a library's own threads would only fight over.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Job(NamedTuple):
    """A shard, and the files that it has so far."""

    task: Task
    shard: tuple[int, int]
    files: Files


class Played(NamedTuple):
    """A shard's files after a worker has had it, and any warnings."""

    shard: tuple[int, int]
    files: Files
    remarks: list[str]


class Workers(Protocol):
    """They play shards in any order."""

    def threads(self) -> int:
        """Say how many shards can be played at once."""

    def submit(self, job: Job) -> None:
        """Add a shard."""

    def next_played(self) -> Played:
        """Wait for any shard."""

    def cancel(self) -> list[Played]:
        """Give up the rest, and give whatever can be had of them."""


class _UnwantedError(Exception):
    """Nobody waits for the shard any more."""


def read_files(folder: Path) -> Files:
    """Take in a shard's files."""
    paths = [folder / SETTINGS_FILE, folder / "builds.json", folder / GAMES_FILE]
    paths += folder.glob("*.log")
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def write_files(folder: Path, files: Files) -> None:
    """Replace each file whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        draft = folder / f"{name}.part"
        draft.write_bytes(content)
        draft.replace(folder / name)


def _play(job: Job, is_unwanted: Callable[[], bool]) -> Played:
    def check() -> None:
        if is_unwanted():
            raise _UnwantedError

    remarks: list[str] = []
    with tempfile.TemporaryDirectory() as name:
        write_files(Path(name), job.files)
        with suppress(_UnwantedError):
            check()
            job.task.play(
                Path(name), job.shard, Hooks(lambda *_: check(), remarks.append, None, check)
            )
        return Played(job.shard, read_files(Path(name)), remarks)


def play_shard(job: Job, version: str) -> Played:
    """Play on one of Dask's workers."""
    from distributed import get_worker

    if version != _native.VERSION:
        raise RuntimeError(f"a worker has tilewright {_native.VERSION}, but the caller {version}")
    worker = get_worker()
    own = worker.state.tasks[worker.get_current_task()]
    # Dask can only mark a running task; it has no way to stop one.
    played = _play(
        job, lambda: own.state == "cancelled" or worker.status.name in ("closing", "closed")
    )
    if worker.status.name in ("closing", "closed"):
        from distributed import Reschedule

        # The shard is unfinished, but still wanted.
        raise Reschedule
    return played


class Dask:
    """A scheduler's workers."""

    def __init__(self, client: Client) -> None:
        from distributed import as_completed

        self.client, self.finishing = client, as_completed(loop=client.loop)
        self.waiting: set[Any] = set()

    def threads(self) -> int:
        """Count the threads of the workers that are there now."""
        return sum(self.client.nthreads().values())

    def submit(self, job: Job) -> None:
        """Send a shard."""
        future = self.client.submit(play_shard, job, _native.VERSION, pure=False)
        self.waiting.add(future)
        self.finishing.add(future)

    def next_played(self) -> Played:
        """Wait for any shard."""
        future = next(self.finishing)
        played: Played = future.result()
        self.waiting.remove(future)
        future.release()
        return played

    def cancel(self) -> list[Played]:
        """Give up the rest. Dask drops what a cancelled task returns."""
        waiting, self.waiting = list(self.waiting), set()
        self.client.cancel(waiting)
        return []


def _start_process(caller: int) -> None:
    def end_with_the_caller() -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(caller).wait()
        os._exit(1)

    # The caller hears of Ctrl-C too, and stops the shards.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_caller, daemon=True).start()


def _play_in_a_process(job: Job, is_unwanted: Callable[[], bool]) -> Played:
    import cloudpickle

    try:
        return _play(job, is_unwanted)
    except Exception as error:
        # An exception that cannot travel would break the pool, and be lost.
        story = RuntimeError(f"in a worker:\n{traceback.format_exc()}")
        try:
            pickle.loads(cloudpickle.dumps(error))
        except Exception:
            pass
        else:
            raise
    raise story


class Local:
    """This machine. It needs no scheduler, so it opens no port and pauses nothing."""

    def __init__(self, count: int, stop_file: Path, *, processes: bool) -> None:
        self.count, self.processes, self.restarts = count, processes, 0
        self.stop_file = stop_file
        """Once it exists, the workers give up their shards."""
        self.waiting: dict[futures.Future[Played], Job] = {}
        self.pool = self._new_pool()

    def _new_pool(self) -> futures.Executor:
        if not self.processes:
            return futures.ThreadPoolExecutor(self.count)
        from loky import ProcessPoolExecutor

        pool: futures.Executor = ProcessPoolExecutor(
            self.count,
            initializer=_start_process,
            initargs=(os.getpid(),),
            env={name: os.environ.get(name, "1") for name in THREAD_VARIABLES},
        )
        return pool

    def threads(self) -> int:
        """Give the number of workers."""
        return self.count

    def submit(self, job: Job) -> None:
        """Queue a shard."""
        play = _play_in_a_process if self.processes else _play
        try:
            future = self.pool.submit(play, job, self.stop_file.exists)
        except futures.BrokenExecutor as error:
            future = futures.Future()
            future.set_exception(error)
        self.waiting[future] = job

    def next_played(self) -> Played:
        """Wait for any shard. If a process dies, those that are left begin again."""
        while True:
            # A wait with no timeout is deaf to Ctrl-C on some systems.
            done, _ = futures.wait(self.waiting, 0.1, futures.FIRST_COMPLETED)
            for future in sorted(done, key=lambda future: self.waiting[future].shard):
                if not isinstance(future.exception(), futures.BrokenExecutor):
                    del self.waiting[future]
                    return future.result()
            if done:
                self._restart(done.pop().exception())

    def _restart(self, cause: BaseException | None) -> None:
        self.restarts += 1
        if self.restarts > MOST_RESTARTS:
            raise RuntimeError(f"a worker process died {self.restarts} times: {cause}") from cause
        self.pool.shutdown()
        jobs, self.waiting, self.pool = self.waiting.values(), {}, self._new_pool()
        for job in jobs:
            self.submit(job)

    def cancel(self) -> list[Played]:
        """Stop the shards that are under way, and give the games that they have finished."""
        self.stop_file.touch()
        waiting, self.waiting, played = self.waiting, {}, []
        for future in waiting:
            future.cancel()
        self.pool.shutdown()
        for future in waiting:
            with suppress(Exception):
                played.append(future.result(0))
        return played


@contextmanager
def connect(cluster: bool | str | Client, task: Task, count: int | None) -> Iterator[Workers]:
    """Give this machine's workers, or those of an address, a cluster object or a client."""
    try:
        if cluster is not True:
            from distributed import Client
        elif task.runs_python:
            import loky  # noqa: F401
    except ImportError as error:
        raise ImportError(
            "a cluster needs more packages: pip install 'tilewright[cluster]'"
        ) from error

    if cluster is True:
        # Built-in players release the GIL, so only Python's own need processes.
        with tempfile.TemporaryDirectory() as folder:
            yield Local(count or _native.cores(), Path(folder, "stop"), processes=task.runs_python)
    elif isinstance(cluster, Client):
        yield Dask(cluster)
    else:
        with Client(cluster, set_as_default=False) as client:
            yield Dask(client)
