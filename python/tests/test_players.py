import _thread
import pickle
import threading

import pytest

import tilewright as tw
from tilewright import Player, Weights, samegame, tetress

FOR_EVER = 3600


def test_every_game_has_a_ready_player(game, random_game):
    player, position = Player(game.Position.GAME), random_game[4]
    for side in position.movers:
        report = player.search(position, nodes=300, side=side)
        assert report.best_move in position.legal_moves(side)
        assert report.lines[0].moves[0] == report.best_move
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(tw.GameOverError):
        player.choose(random_game[-1])


def test_a_win_is_proven():
    position = tetress.Position().play("6-0,6-1,6-2,6-3").play("6-4,6-5,6-6,6-7")
    report = Player("tetress", "plain:depth=2").search(position, lines=2)
    assert (report.proven, report.lines[0].plies_to_end, len(report.lines)) == (True, 1, 2)
    assert position.play(report.best_move).outcome().winner == "red"


@pytest.mark.parametrize(
    "work",
    [
        lambda: Player("tetress").search(tetress.Position(), time=FOR_EVER),
        lambda: Player("samegame").search(samegame.Position(), time=FOR_EVER),
        lambda: samegame.Position().perft(30),
        lambda: tw.match("tetress", ["default", "plain"], games=2, time=FOR_EVER),
        lambda: tw.selfplay("tetress", games=2, time=FOR_EVER),
        lambda: tw.tune("tetress", time=FOR_EVER),
    ],
)
def test_another_thread_runs_and_can_interrupt(work):
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def test_weights_steer_a_player_and_travel_with_it():
    position = tetress.Position().play("6-3,7-2,7-3,7-4").play("2-7,2-8,3-7,3-8")
    player = Player("tetress", "mobility", weights=Weights("tetress", {"lead": 10}))
    for twin in player, pickle.loads(pickle.dumps(player)):
        assert twin.search(position, depth=1).score == 40


@pytest.mark.parametrize("name", ["default", "greedy", "mobility", "plain"])
def test_weights_survive_files_and_pickles(game, name, tmp_path):
    try:
        weights = Weights.built_in(game.Position.GAME, name)
    except ValueError:
        assert name != "default"
        return
    weights.save(tmp_path / "a, b.toml")
    assert Weights.load(weights.game, tmp_path / "a, b.toml") == weights
    assert {pickle.loads(pickle.dumps(weights))} == {weights}
    assert list(weights.terms) in ([], list(game.Position().terms()))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Player("chess"), ValueError, "the games are tetress"),
        (lambda: Player("tetress", "nobody"), ValueError, "nobody"),
        (lambda: Player("tetress", level=10), ValueError, "1 to 9"),
        (lambda: Player("tetress", weights="absent.toml"), FileNotFoundError, "absent.toml"),
        (lambda: Player("tetress", weights=Weights.built_in("tetris2")), ValueError, "tetris2"),
        (lambda: Player("tetress").choose(samegame.Position()), ValueError, "samegame"),
        (lambda: Player("tetress").choose(tetress.Position(), time=-1), ValueError, "time"),
        (lambda: Player("tetress").choose(tetress.Position(), time="1s"), TypeError, "seconds"),
        (lambda: Weights("tetress", {"laed": 1}), ValueError, "unknown term 'laed'"),
        (lambda: Weights("tetress", {"lead": float("nan")}), ValueError, "finite"),
        (lambda: Weights.built_in("tetress").replace(lead=1), ValueError, "learned"),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_what_a_weights_file_leaves_out_stays_as_the_player_has_it(tmp_path):
    path = tmp_path / "search-only.toml"
    path.write_text("[search]\nfutility_margin = 80\n")
    assert Weights.load("tetress", path).is_learned
    for name in "default", "mobility":
        expected = Weights.built_in("tetress", name).with_parameters(futility_margin=80)
        assert Weights.load("tetress", path, name) == expected
        changed = Player("tetress", name).parameters | {"futility_margin": 80}
        assert Player("tetress", name, weights=path).parameters == changed
    with pytest.raises(ValueError, match="learned table"):
        Player("tetress", "mobility", weights=Weights.built_in("tetress"))


def test_a_programs_keywords_go_into_its_spec():
    assert "cmd[hash=8]:./bot" in repr(tw.Player("tetress", "cmd:./bot", hash=8)._recipe)
