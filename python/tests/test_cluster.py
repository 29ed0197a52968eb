"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import subprocess
import sys

import pytest

import tilewright as tw

distributed = pytest.importorskip("distributed")

PLAYERS = ["mobility", "plain"]


@pytest.fixture(scope="module")
def client():
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        yield client


def test_losing_a_worker_changes_nothing(client):
    workers, killed = client.run(os.getpid), []

    def kill_a_busy_worker(done, total):
        busy = [address for address, tasks in client.processing().items() if tasks]
        if not killed:
            assert done < total
            killed.append(busy[0])
            os.kill(workers[busy[0]], signal.SIGKILL)

    options = {"games": 32, "nodes": 1000}
    result = tw.match("tetress", PLAYERS, cluster=client, progress=kill_a_busy_worker, **options)
    assert killed[0] not in client.nthreads()
    assert result == tw.match("tetress", PLAYERS, **options)
    assert len(result.records) == 32


def test_weights_openings_and_functions_travel_with_the_task(client, tmp_path):
    weights, openings = tmp_path / "weights.toml", tmp_path / "openings.txt"
    tw.Weights("tetress", {"lead": 1}).save(weights)
    openings.write_text("\n".join(map(str, tw.tetress.Position().legal_moves()[::500])))
    players = [f"mobility:weights={weights}", lambda position: position.legal_moves()[-1]]
    options = {"games": 10, "nodes": 1, "openings": openings}
    local = tw.match("tetress", players, **options)

    def take_the_files_away(*_):
        weights.unlink(missing_ok=True)
        openings.unlink(missing_ok=True)

    options |= {"cluster": client.scheduler.address, "shards": 7, "progress": take_the_files_away}
    assert tw.match("tetress", players, **options) == local


def test_self_play_resumes_from_its_shards(client, tmp_path):
    def play(games, **options):
        return tw.selfplay("tetress", "greedy", games=games, random_moves=0.1, **options)

    play(8, cluster=client, out=tmp_path)
    assert play(12, cluster=client, out=tmp_path) == play(12) == tw.TrainingSet("tetress", tmp_path)
    with pytest.raises(ValueError, match="seed"):
        play(12, cluster=client, out=tmp_path, seed=2)
    with pytest.raises(ValueError, match="2 shards, not 3"):
        play(12, cluster=client, out=tmp_path, shards=3)
    with pytest.raises(ValueError, match="cluster=True"):
        play(12, out=tmp_path)


def test_a_local_cluster_stops_at_a_verdict():
    result = tw.match("tetress", ["greedy", "random"], games=640, sprt=(0, 100), cluster=True)
    assert (result.verdict, result.games < 640) == ("H1", True)


def test_a_local_cluster_opens_no_port():
    process = pytest.importorskip("psutil").Process()
    before, during = {*process.net_connections()}, set()

    def look(*_):
        during.update(link.laddr for link in process.net_connections() if link.status == "LISTEN")

    tw.match("tetress", ["random"] * 2, games=64, cluster=True, concurrency=16, progress=look)
    assert during <= {link.laddr for link in before}


def test_a_local_cluster_replaces_a_process_that_dies(tmp_path):
    def dying_once(position):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return position.legal_moves()[0]

    players = [dying_once, "random"]
    result = tw.match("tetress", players, games=8, cluster=True, concurrency=1)
    assert (tmp_path / "died").exists()
    assert result == tw.match("tetress", players, games=8)


class TwoPartError(Exception):
    def __init__(self, what, why):
        super().__init__(f"{what} {why}")


@pytest.mark.parametrize(("kind", "raised"), [(KeyError, KeyError), (TwoPartError, RuntimeError)])
def test_an_exception_comes_back_from_a_process(kind, raised):
    def failing(_position):
        raise kind("the model", "is missing")

    with pytest.raises(raised, match="is missing"):
        tw.match("tetress", [failing, "random"], games=2, cluster=True, concurrency=1)


def test_a_decided_test_is_quiet_and_its_folder_keeps_the_bounds(client, tmp_path):
    options = {"games": 640, "sprt": (0, 100), "out": str(tmp_path)}
    options["cluster"] = client.scheduler.address
    code = f"import tilewright; tilewright.match('tetress', ['greedy', 'random'], **{options})"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert run.stderr == b""
    logs = [text for log in client.get_worker_logs().values() for _, text in log]
    assert not any("CancelledError" in text or "Unwanted" in text for text in logs)
    kept = tw.stats(tmp_path)
    assert (kept.verdict, kept.details["sprt"]["bounds"]) == ("H1", [0, 100])
    assert tw.match("tetress", ["greedy", "random"], **options) == kept
    with pytest.raises(ValueError, match="0,100"):
        tw.match("tetress", ["greedy", "random"], **options | {"sprt": (0, 5)})
