"""Both ways between us and the official referee. Only the last test needs the real one."""

import importlib
import os
import shlex
import subprocess
import sys

import pytest

import tilewright as tw
from tilewright import tetress

MOCK_RULES = """
from collections import namedtuple
from enum import Enum

Coord = namedtuple("Coord", "r c")
PlayerColor = Enum("PlayerColor", {"RED": 0, "BLUE": 1})

class PlaceAction(namedtuple("PlaceAction", "c1 c2 c3 c4")):
    coords = property(set)
"""

NOISY_AGENT = """
import os
import time
from tilewright import tetress

games = []

class Agent(tetress.Agent):
    spec = "greedy"

    def __init__(self, color, **referee):
        super().__init__(color, **referee)
        assert not games, "the module is left over from another game"
        games.append(color)

    def action(self, **referee):
        print("bestmove 0-0")
        os.write(1, b"bestmove 0-0\\n")
        assert self._position.to_move == games[0].name.lower()
        assert 0 < referee["time_remaining"] <= 60
        return super().action(**referee)

class Broken(Agent):
    def action(self, **referee):
        raise RuntimeError("out of ideas")

class Stubborn(Agent):
    def action(self, **referee):
        cells = [self._referee.Coord(0, column) for column in range(4)]
        return self._referee.PlaceAction(*cells)

class Idle(Agent):
    def action(self, **referee):
        time.sleep(0.3 if self._position.actions < 12 else 0)
        return super().action(**referee)

class Busy(Agent):
    def action(self, **referee):
        began = time.process_time()
        while time.process_time() < began + 0.15:
            pass
        return super().action(**referee)
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "referee").mkdir()
    (tmp_path / "referee/game.py").write_text(MOCK_RULES)
    (tmp_path / "noisy.py").write_text(NOISY_AGENT)
    return tmp_path


def adapted(*arguments):
    return "cmd:" + shlex.join([sys.executable, "-m", "tilewright.tetress.adapter", *arguments])


@pytest.mark.parametrize("time_remaining", [0.2, 1e-6])
def test_the_agent_follows_a_game(home, monkeypatch, time_remaining):
    monkeypatch.syspath_prepend(home)
    rules = importlib.import_module("referee.game")
    limits = {"time_remaining": time_remaining, "space_remaining": -3.0, "space_limit": None}
    agent, position = tetress.Agent(rules.PlayerColor.RED, **limits), tetress.Position()
    while not position.is_over():
        action = agent.action(**limits)
        position = position.play(tetress.Move.from_cells(action))
        agent.update(None, action, **limits)
    assert position.actions > 2


def test_an_adapted_agent_plays_a_match(home):
    agent = adapted(str(home / "noisy.py"))
    result = tw.match("tetress", [agent, "random"], games=4, clock=60, concurrency=1)
    assert [record.forfeit for record in result.records] == [None] * 4
    assert result.wins > result.losses


def test_an_agent_that_fails_is_named(home):
    result = tw.match("tetress", [adapted(f"{home}/noisy:Broken"), "random"], games=1, clock=60)
    for part in "exit status: 1", 'noisy.py", line', "RuntimeError: out of ideas":
        assert part in result.records[0].forfeit
    for arguments, cause in [([f"{home}/absent"], "cannot load absent"), (["x"], "--referee")]:
        with pytest.raises(ValueError, match=cause):
            tw.match("tetress", [adapted(*arguments), "random"], games=1)


def test_a_fixed_first_move_is_explained(home):
    players = [adapted(f"{home}/noisy:Stubborn"), "random"]
    result = tw.match("tetress", players, games=1, openings=["0-0,0-1,0-2,0-3 5-0,5-1,5-2,5-3"])
    assert result.records[0].forfeit.count("0-0,0-1,0-2,0-3") == 1
    assert "cell 0-0 is occupied" in result.records[0].forfeit
    assert "--opening-plies 0" in result.records[0].forfeit


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a program's CPU time")
@pytest.mark.parametrize(("agent", "clock", "is_late"), [("Idle", 1, False), ("Busy", 0.4, True)])
def test_an_agent_is_charged_its_cpu_time(home, agent, clock, is_late):
    players = [
        adapted(f"{home}/noisy:{agent}").replace("cmd", f"cmd[clock={clock}s+0s]", 1),
        "greedy",
    ]
    result = tw.match("tetress", players, games=1, margin=0)
    assert (result.records[0].ending == "timeout") == is_late


def test_a_game_under_the_official_referee():
    folder = os.environ.get("TILEWRIGHT_REFEREE")
    if not folder:
        pytest.skip("TILEWRIGHT_REFEREE does not name a folder with the package `referee`")
    command = [sys.executable, "-m", "referee", *["tilewright.tetress:Agent"] * 2]
    run = subprocess.run([*command, "-t", "2", "-s", "250"], cwd=folder, capture_output=True)
    output = (run.stdout + run.stderr).decode().lower()
    assert (run.returncode, "result" in output, "error" in output) == (0, True, False), output


def test_the_games_of_an_edited_agent_are_not_pooled(home):
    def play(games, **options):
        players = [adapted(f"{home}/noisy"), "random"]
        return tw.match("tetress", players, games=games, clock=60, out=home / "out", **options)

    play(1)
    assert play(2).games == 2
    (home / "noisy.py").write_text(NOISY_AGENT.replace("greedy", "random"))
    assert play(3).games == tw.stats(home / "out").games == 1
    assert tw.stats(home / "out", same_builds=True).games == play(3, same_builds=True).games == 3
