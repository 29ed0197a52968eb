"""The tool, as the package installs it."""

import subprocess
import sys

import tilewright as tw

TOOL = [sys.executable, "-m", "tilewright"]


def run(*arguments):
    return subprocess.run([*TOOL, *arguments], capture_output=True, text=True, check=False)


def test_it_reports_bad_input():
    refused = run("perft", "tetres", "1")
    assert refused.returncode == 2
    assert "tetress" in refused.stderr


def test_it_starts_without_importing_the_package():
    script = "import sys, _tilewright_command as c; c.main(); print('tilewright' in sys.modules)"
    command = [sys.executable, "-c", script, "perft", "tetress", "1", "--repeat-for", "0"]
    assert subprocess.check_output(command, text=True).split()[-2:] == ["2299", "False"]


def test_its_games_are_of_the_same_build_as_the_packages(tmp_path):
    played = run("match", "tetress", "greedy", "random", "--games", "2", "--out", tmp_path / "a")
    assert played.returncode == 0, played.stderr
    tw.match("tetress", ["greedy", "random"], games=2, seed=2, out=tmp_path / "b")
    assert tw.stats(tmp_path).games == 4
