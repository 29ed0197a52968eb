"""An evaluation in Python, inside the search."""

import _thread
import pickle
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

import tilewright as tw
from tilewright import Batch, Player, tetress

POSITION = tetress.Position().play("6-3,7-2,7-3,7-4").play("2-7,2-8,3-7,3-8")
NOISE = np.random.default_rng(1).integers(-40, 40, 2 * 121) / 400

both_searches = pytest.mark.parametrize("search", ["alpha-beta", "tree"])


def lead(batch):
    tiles = batch.planes.sum(axis=(2, 3), dtype=float)
    return (tiles[:, 0] - tiles[:, 1:].mean(axis=1)) / 10


def noisy(batch):
    return batch.planes.reshape(len(batch), -1) @ NOISE


@pytest.mark.parametrize("game", ["tetress", "blokus-duo", "blokus", "blokus-two"])
def test_leaves_are_gathered_in_every_search(game):
    position = tw.selfplay(game, "random", games=1)[0].steps[10].position
    for search in ["tree"] if game == "blokus" else ["tree", "alpha-beta"]:
        sizes = []

        def counted(batch, sizes=sizes):
            assert not batch.over.any()
            sizes.append(len(batch))
            return lead(batch)

        assert position.is_legal(
            Player(game, search, evaluate=counted).choose(position, nodes=3000)
        )
        assert np.mean(sizes) > 10


def test_alpha_beta_finds_the_models_best_child():
    children = Batch([POSITION]).children()
    scores = -noisy(children.positions)
    player = Player(
        "tetress", evaluate=noisy, parameters={"grain": 1, "tight_reach": 0, "base_cost": 80}
    )
    report = player.search(POSITION, depth=1)
    assert report.score == round(400 * scores.max())
    assert scores[children.moves == report.best_move.index] == scores.max()


@both_searches
def test_a_search_repeats_and_its_pickle_agrees(search):
    player = Player("tetress", search, evaluate=noisy)
    reports = [
        twin.search(POSITION, nodes=3000) for twin in (player, pickle.loads(pickle.dumps(player)))
    ]
    assert reports[0].lines == reports[1].lines


def test_each_of_four_sides_plays_for_its_own_logit():
    def tiles(batch):
        return batch.planes.sum(axis=(2, 3))

    player, position = Player("blokus", evaluate=tiles), tw.blokus.Position()
    for _ in range(4):
        move = player.choose(position, nodes=500)
        assert len(move.cells) == 5
        position = position.play(move)


@both_searches
@pytest.mark.parametrize("is_dense", [True, False])
def test_priors_steer_the_search(search, is_dense):
    favourite, sizes = POSITION.legal_moves()[37], []

    def priors(batch):
        logits = np.zeros((len(batch), tetress.Move.INDICES))
        logits[:, favourite.index] = 5
        return logits if is_dense else logits[batch.legal_moves]

    def even(batch):
        sizes.append(len(batch))
        return np.zeros(len(batch))

    player = Player("tetress", search, evaluate=even, priors=priors, batch_size=8)
    assert player.choose(POSITION, nodes=300) == favourite
    assert max(sizes) == 8


@both_searches
def test_an_exception_ends_the_search_and_leaves_no_trace(search):
    calls_left = [5]

    def failing(batch):
        calls_left[0] -= 1
        if calls_left[0] == 0:
            raise ZeroDivisionError
        return noisy(batch)

    player = Player("tetress", search, evaluate=failing)
    with pytest.raises(ZeroDivisionError):
        player.search(POSITION, time=3600)
    assert calls_left == [0]
    fresh = Player("tetress", search, evaluate=noisy)
    assert player.search(POSITION, nodes=2000).lines == fresh.search(POSITION, nodes=2000).lines
    with pytest.raises(ZeroDivisionError):
        tw.match(
            "tetress", [Player("tetress", search, evaluate=lambda _: 1 / 0), "random"], games=2
        )


@both_searches
def test_ctrl_c_ends_a_search_on_two_threads(search):
    player = Player("tetress", search, evaluate=noisy, threads=2)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        player.search(POSITION, time=3600)
    assert POSITION.is_legal(player.choose(POSITION, nodes=500))


def test_an_evaluation_cannot_wait_for_itself():
    player = Player("tetress", evaluate=lambda batch: player.choose(batch[0]))
    with pytest.raises(RuntimeError, match="that player"):
        player.choose(POSITION)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"evaluate": lambda _: None}, TypeError, "not NoneType"),
        ({"evaluate": lambda _: 0.5}, ValueError, r"shape .* not \(\)"),
        ({"evaluate": lambda batch: lead(batch) * np.nan}, ValueError, "evaluate gave NaN"),
        ({"evaluate": lambda batch: (lead(batch), None)}, TypeError, "function of their own"),
        ({"evaluate": lead, "priors": lead}, ValueError, "priors must give the shape"),
        ({"evaluate": 3}, TypeError, "function of a Batch"),
        ({"priors": lead}, ValueError, "with evaluate"),
        ({"evaluate": lead, "spec": "random"}, ValueError, "alpha-beta or tree"),
        ({"evaluate": lead, "game": "samegame"}, ValueError, "samegame"),
        ({"evaluate": lead, "game": "blokus", "spec": "alpha-beta"}, ValueError, "game of two"),
        ({"evaluate": lead, "spec": "tree", "parameters": {"grain": 1}}, ValueError, "no search"),
        ({"parameters": {"grian": 1}}, ValueError, "unknown search parameter 'grian'"),
        ({"parameters": {"grain": 0}}, ValueError, "grain must be at least 1"),
    ],
)
def test_errors_name_their_cause(options, error, cause):
    with pytest.raises(error, match=cause):
        Player(**{"game": "tetress", **options}).choose(POSITION, nodes=500)


def test_the_example_learns_and_its_search_wins():
    main = runpy.run_path(str(Path(__file__).parents[1] / "examples/own_model.py"))["main"]
    result = main(["--training-games=30", "--games=6", "--player=alpha-beta:nodes=4000"])
    assert result.wins > result.losses


def test_a_margin_that_the_tree_calls_exact_is_the_true_one():
    position = tw.blokus_duo.Position(
        "www.ww.bw.b.bb/..w.w.bbw.bbwb/.w.wwbwbwwwbw./..w..wwwbbbwww/..wbbb.wbb.bbb/"
        "..w.wb.bwwb.w./..w.wb.bwwbbw./w.w.bwbb.wb.ww/ww.wbwwww.b.w./..wwwbbbbw.w../"
        "ww.w.ww..www.w/.ww.ww......ww/....w..ww.ww.w/wwww.www..ww.. w"
    )
    player = Player("blokus-duo", evaluate=lambda batch: batch.planes.sum(axis=(2, 3)) / 4)
    report = player.search(position, nodes=3000)
    assert report.winner_only or (report.proven and report.score == 6400)
