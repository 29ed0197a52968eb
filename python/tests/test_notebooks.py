"""Watching runs, interrupting and resuming them, and reading what they leave."""

import json
import multiprocessing
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import tilewright as tw
from tilewright import Player, _fingerprint, tetress

PLAYERS = ["greedy", "random"]


def interrupt_at(games):
    def progress(done, _total):
        if done >= games:
            raise KeyboardInterrupt

    return progress


def test_progress_has_the_running_elo_and_llr(capsys):
    seen = []
    options = {"sprt": (0, 5), "model": "logistic", "watch": seen.append, "progress": True}
    result = tw.match("tetress", ["random"] * 2, games=12, **options)
    assert [running.games for running in seen] == [*range(1, 13)]
    assert (seen[-1].elo, seen[-1].llr) == (result.elo, result.llr)
    last = capsys.readouterr().err.split("\r")[-1]
    assert f"Elo {result.elo:+.0f}" in last
    assert f"LLR {result.llr:.2f}" in last


@pytest.mark.parametrize("cluster", [None, True])
def test_an_interrupt_keeps_the_games(cluster):
    options = {"games": 400, "progress": interrupt_at(4), "cluster": cluster, "concurrency": 1}
    with pytest.raises(KeyboardInterrupt) as caught:
        tw.match("tetress", PLAYERS, **options)
    kept = caught.value.result
    assert 4 <= kept.games == len(kept.records) < 400
    assert kept.records[0] == tw.match("tetress", PLAYERS, games=1).records[0]
    with pytest.raises(tw.Interrupted) as caught:
        tw.selfplay("tetress", "greedy", **options)
    assert 4 <= len(caught.value.result) < 400


def test_namesakes_are_told_apart():
    result = tw.match("tetress", ["random"] * 2, games=2)
    assert [record.entrants for record in result.records] == [(0, 1), (1, 0)]
    assert result.records[1].players == ("random #2", "random")


def test_stats_judges_folders_and_counts_by_either_model(tmp_path):
    options = {"games": 10, "sprt": (0, 5), "model": "logistic"}
    played = tw.match("tetress", ["random"] * 2, out=tmp_path / "a", **options)
    tw.match("tetress", ["random"] * 2, out=tmp_path / "b", seed=2, **options)
    assert tw.stats(tmp_path / "a") == played
    assert tw.stats(tmp_path / "a", model="normalised").llr != played.llr
    assert len(tw.stats(tmp_path).records) == 20
    counted = tw.stats(counts=played.details["counts"], sprt=(0, 5), model="logistic")
    assert (counted.games, counted.elo, counted.llr) == (10, played.elo, played.llr)
    with pytest.raises(ValueError, match="normalised"):
        tw.stats(counts=[1, 2, 3], sprt=(0, 5), model="bayes")


def test_records_are_read_in_any_form(game, tmp_path):
    name = game.Position.GAME
    played = tw.match(name, ["random:name=A", "random"], games=1, out=tmp_path).records[0]
    (read,) = tw.replay(name, tmp_path)
    assert (read.moves, read.players) == (played.moves, played.players)
    assert len(read.positions()) == len(read.moves) + 1
    (tmp_path / "moves.txt").write_text("\n".join(played.moves))
    assert tw.replay(name, tmp_path / "moves.txt", start=read.start)[0].end == read.end


def test_a_foreign_record_and_a_bad_one(tmp_path):
    (tmp_path / "game.blksgf").write_text("(;GM[Blokus Duo]PB[Ann]PW[Bo];B[e10];W[j5])")
    (read,) = tw.replay("blokus-duo", tmp_path / "game.blksgf")
    assert (read.players, read.moves, read.result) == (("Ann", "Bo"), ("e10", "j5"), None)
    (tmp_path / "bad.txt").write_text("0-0,0-1,0-2,0-3 0-0,0-1,0-2,0-3")
    with pytest.raises(ValueError, match=r"bad\.txt.*move 2"):
        tw.replay("tetress", tmp_path / "bad.txt")


def test_training_sets_join_and_filter():
    first, second = (tw.selfplay("tetress", "random", games=3, seed=seed) for seed in (1, 2))
    both = first + second
    assert list(both) == [*first, *second]
    assert sum([first, second]) == both
    won = np.array([game.end.outcome().winner == "red" for game in both])
    assert both.filter(lambda game: game.end.outcome().winner == "red") == both[won]
    assert (0 < len(both[won]) < 6, both[np.int64(3)]) == (True, second[0])
    with pytest.raises(ValueError, match="samegame"):
        first + tw.TrainingSet("samegame")


def test_numpy_integers_are_moves():
    def last(position):
        return np.int64(position.legal_moves()[-1].index)

    start = tetress.Position()
    assert start.play(last(start)) == start.play(start.legal_moves()[-1])
    assert tw.match("tetress", [last, "random"], games=1).records[0].forfeit is None


class Picker:
    def __init__(self, place):
        self.place = np.array([place])

    def __call__(self, position):
        return position.legal_moves()[self.place[0]]


def closing_over(place):
    return lambda position: position.legal_moves()[place]


def with_global(place):
    return eval("lambda position: helper(position)", {"helper": Picker(place).__call__})


def modelled(place):
    return Player("tetress", evaluate=lambda batch: batch.seats * place)


@pytest.mark.parametrize("make", [Picker, closing_over, with_global, modelled])
def test_a_changed_function_does_not_resume_and_the_same_one_warns(make, tmp_path):
    def play(place, games, **options):
        return tw.match("tetress", [make(place), "random"], games=games, nodes=1, **options)

    play(0, 1, out=tmp_path)
    with pytest.raises(ValueError, match="fingerprint"):
        play(-1, 2, out=tmp_path)
    with pytest.warns(UserWarning, match="would not be seen"):
        assert play(0, 2, out=tmp_path) == play(0, 2)


def test_a_fingerprint_is_the_same_in_every_process():
    code = (
        "import functools, numpy, threading; from tilewright._fingerprint import of_values\n"
        "class Net:\n    words, lock, table = {'a', 'b', 'c'}, threading.Lock(), numpy.ones(9)\n"
        "print(of_values(functools.partial(lambda net: net, Net())))"
    )
    run, settings = subprocess.check_output, [os.environ | {"PYTHONHASHSEED": s} for s in "12"]
    assert len({run([sys.executable, "-c", code], env=env) for env in settings}) == 1


def test_a_given_fingerprint_answers_for_a_function(tmp_path):
    def play(games, fingerprint):
        players = [Picker(0), "random"]
        return tw.match("tetress", players, games=games, out=tmp_path, fingerprint=fingerprint)

    play(1, "first")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert play(2, "first").games == 2
    with pytest.raises(ValueError, match="'first' there"):
        play(2, "second")


def test_a_folder_of_the_first_release_resumes_with_a_warning(tmp_path):
    players = [closing_over(0)] * 2
    tw.match("tetress", players, games=2, out=tmp_path)
    for path in Path(tmp_path).glob("*.json*"):
        path.write_text(path.read_text().replace(" #2", ""))
    settings = json.loads((tmp_path / "settings.json").read_text())
    settings |= {f"fingerprint of player {n}": _fingerprint.of_code(players[0]) for n in (1, 2)}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    with pytest.warns(UserWarning, match="only its own code"):
        assert tw.match("tetress", players, games=4, out=tmp_path).games == 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_player_with_threads_survives_a_fork(game, random_game):
    player = Player(game.Position.GAME, threads=2, hash=4)
    nodes = 300 if game.Position.GAME.startswith("blokus") else 5000

    def search():
        assert random_game[4].is_legal(player.choose(random_game[4], nodes=nodes))

    search()
    child = multiprocessing.get_context("fork").Process(target=search, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
