import pickle

import numpy as np
import pytest

import tilewright as tw
from tilewright import batch, samegame, tetress


def first_move(position, side=None):
    return position.legal_moves(side)[0]


def test_a_function_plays_any_game(game):
    result = tw.match(game.Position.GAME, [first_move, "random"], games=4)
    assert result.games == len(result.records) == 4
    assert [record.forfeit for record in result.records] == [None] * 4
    assert "first_move against random" in str(result)
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_illegal_move_forfeits_and_an_exception_is_raised():
    result = tw.match("tetress", [lambda _: "0-0,0-1,0-2,0-3", "random"], games=2)
    assert result.losses == 2
    assert "illegal" in result.records[0].forfeit
    with pytest.raises(ZeroDivisionError):
        tw.match("tetress", [lambda _: 1 / 0, "random"], games=2)
    with pytest.raises(TypeError, match="not None"):
        tw.match("tetress", [lambda _: None, "random"], games=2)


def test_a_match_resumes_from_its_folder(tmp_path):
    def play(games, **options):
        return tw.match("tetress", ["greedy", "random"], games=games, **options)

    seen = []
    play(4, out=tmp_path)
    assert play(6, out=tmp_path, progress=lambda *counts: seen.append(counts)) == play(6)
    assert seen == [(5, 6), (6, 6)]
    with pytest.raises(ValueError, match="seed"):
        play(6, out=tmp_path, seed=2)


def test_a_folder_is_not_resumed_by_another_function(tmp_path):
    tw.match("tetress", [lambda now: now.legal_moves()[0], "random"], games=2, out=tmp_path)
    with pytest.raises(ValueError, match="fingerprint"):
        tw.match("tetress", [lambda now: now.legal_moves()[-1], "random"], games=2, out=tmp_path)


def test_a_function_may_name_a_region_by_any_cell():
    start = samegame.Position("00")
    assert tw.selfplay("samegame", lambda _: "1,0", games=1, start=start)[0].end.score == 1000


def test_a_test_ends_a_match_early():
    result = tw.match("tetress", ["greedy", "random"], games=2000, sprt=(0, 100))
    assert (result.verdict, result.games < 2000) == ("H1", True)


def test_openings_may_be_listed():
    with pytest.warns(UserWarning, match="repeat"):
        result = tw.match("tetress", ["random"] * 2, games=4, openings=["0-0,0-1,0-2,0-3"])
    assert {record.moves[0] for record in result.records} == {"0-0,0-1,0-2,0-3"}


def test_self_play_becomes_arrays(game, tmp_path):
    # In a debug build, each of its searches takes seconds.
    player = "random" if game is samegame else "greedy"
    games = tw.selfplay(game.Position.GAME, player, games=2, nodes=1, random_moves=0.3)
    games.save(tmp_path / "games.jsonl")
    assert tw.TrainingSet(games.game, tmp_path) == games == pickle.loads(pickle.dumps(games))
    assert games[1].end.is_over()

    rows = batch.training(games)
    positions, sides = rows.positions[:40], rows.sides[:40]
    masks = batch.legal_masks(positions, sides)
    assert masks.shape == (len(positions), game.Move.INDICES)
    assert masks[np.arange(len(positions)), rows.moves[:40]].all()
    assert (masks.sum(axis=1) == batch.move_counts(positions, sides)).all()
    assert batch.terms(positions, sides)[-1].tolist() == [*positions[-1].terms(sides[-1]).values()]
    assert len(batch.boards(positions)) == len(positions)
    assert set(rows.games) == {0, 1}


def test_boards_count_from_the_top_left():
    (cells,) = batch.boards([tetress.Position().play("0-1,0-2,0-3,0-4").play("5-0,6-0,7-0,8-0")])
    assert (cells[0, 1], cells[5, 0], cells.sum()) == (1, 2, 12)
    assert batch.boards([samegame.Position("0./01")]).tolist() == [[[1, 0], [1, 2]]]
    assert batch.boards([tw.tetris2.Position()]).shape == (1, 2, 20, 10)


def test_fitting_moves_the_weights():
    games = tw.selfplay("tetress", "greedy", games=100, random_moves=0.1)
    start = tw.Weights.built_in("tetress", "plain")
    stages = []
    options = {"epochs": 1, "test_games": 2, "nodes": 1, "progress": stages.append}
    tuned = tw.tune("tetress", games, start=start, **options)
    ((name, training, held_out),) = tuned.losses
    assert [stage[:2] for stage in stages] == [(name, 0), (name, 1), ("test", 1), ("test", 2)]
    assert (len(training), held_out[1]) == (2, stages[1].held_out)
    assert tuned.losses._repr_svg_().startswith("<svg")
    assert tuned.weights.terms.keys() == start.terms.keys()
    assert tuned.weights != start
    assert tuned.test.games == 2


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tw.match("tetress", ["random"] * 2, games=0), ValueError, "games"),
        (lambda: tw.match("tetress", ["random"] * 2, games=2, node=1), TypeError, "'node'"),
        (lambda: tw.match("tetress", ["random", 3], games=2), TypeError, "not 3"),
        (lambda: tw.match("tetress", ["random"], games=2), ValueError, "players"),
        (lambda: tw.selfplay("tetress", games=1, random_moves=2), ValueError, "0 to 1"),
        (lambda: tw.TrainingSet("tetress", "absent"), FileNotFoundError, "absent"),
        (lambda: tw.tune("tetress", player="plain"), ValueError, "no weights"),
        (lambda: batch.boards([tetress.Position(), samegame.Position()]), TypeError, "item 1"),
        (lambda: batch.boards(samegame.read_boards("11\n\n111")), ValueError, "size"),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.filterwarnings("ignore:resuming")
def test_a_folder_is_not_resumed_once_a_file_that_its_function_reads_has_changed(tmp_path):
    def from_file(position):
        return position.legal_moves()[int((tmp_path / "place").read_text())]

    def play(games, place, **options):
        (tmp_path / "place").write_text(place)
        players = [from_file, "random"]
        return tw.match("tetress", players, games=games, out=tmp_path / "out", **options).games

    assert (play(1, "0"), play(2, "0")) == (1, 2)
    with pytest.raises(ValueError, match="place has changed"):
        play(3, "-1")
    assert (play(3, "-1", same_builds=True), play(4, "-1")) == (3, 4)


def test_an_exception_keeps_the_games_before_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    played = []

    def fails_in_third_game(position):
        return 1 / 0 if len(played) == 2 else first_move(position)

    players = [fails_in_third_game, "random"]
    with pytest.raises(ZeroDivisionError):
        tw.match("tetress", players, games=4, progress=lambda done, _: played.append(done))
    (kept,) = tmp_path.iterdir()
    assert str(kept) in capsys.readouterr().err
    assert tw.stats(kept).games == 2
