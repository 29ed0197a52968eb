"""Batches of positions, and the built-in network as arrays."""

import pickle

import numpy as np
import pytest

import tilewright as tw
from tilewright import Batch, Player, Weights, batch, tetress

LEARNED = ["tetress", "blokus-duo", "blokus", "blokus-two", "samegame"]


def test_positions_come_back_from_their_arrays(game, random_game):
    positions = Batch(random_game)
    assert (
        list(Batch.from_arrays(positions.game, positions.boards, positions.extras)) == random_game
    )
    assert list(pickle.loads(pickle.dumps(positions[::-2]))) == random_game[::-2]
    assert positions.over.tolist() == [now.is_over() for now in random_game]
    assert positions.points[-1].tolist() == [*random_game[-1].points.values()]
    assert np.isnan(positions.results[0]).all()
    assert positions.results[-1].sum() == 1


def test_planes_begin_with_the_movers_colour(game, random_game):
    now = random_game[3]
    positions = Batch([now], now.movers[-1:])
    colours = positions.planes.shape[1]
    first = 3 % colours if "blokus" in now.GAME else positions.seats[0]
    for place, plane in enumerate(positions.planes[0]):
        tiles = positions.boards[0] == (first + place) % colours + 1
        assert (plane == tiles.reshape(-1, *plane.shape).any(axis=0)).all()


def test_stepping_and_children_agree_with_single_moves(game, random_game):
    parents = Batch([random_game[-1], random_game[-2], random_game[2]])
    children = parents.children()
    counts = [np.prod([now.count_moves(side) for side in now.movers]) for now in parents[1:]]
    assert np.bincount(children.parents).tolist() == [0, *counts]
    some = slice(None, None, 1 + len(children.moves) // 50)
    moves, starts = children.moves[some], parents[children.parents[some]]
    singly = [now.play(*np.atleast_1d(turn)) for now, turn in zip(starts, moves, strict=True)]
    assert list(starts.play(moves)) == list(children.positions[some]) == singly
    assert parents[:1].play(np.full_like(moves[:1], -1))[0] == random_game[-1]
    assert parents[:1].children().positions.boards.shape[0] == 0


def test_a_symmetry_maps_moves_and_positions_alike(game, random_game):
    for now in Batch(random_game[1:2]), Batch(random_game[6:7]):
        allowed = np.flatnonzero(now.symmetries[0])
        for symmetry in allowed[:: 1 + len(allowed) // 9]:
            image = now.transformed(symmetry)
            moves = batch.transformed_moves(now.game, now.legal_moves.moves, symmetry)
            assert sorted(moves) == sorted(image.legal_moves.moves)
            if now.game != "tetris2":
                after = now.play(now.legal_moves.moves[:1]).transformed(symmetry)
                assert image.play(moves[:1])[0] == after[0]
    expected = {"tetress": 968, "tetris2": 1, "samegame": 1}.get(now.game, 8)
    assert len({*now[[0] * expected].transformed(range(expected))}) == len(allowed) == expected


@pytest.mark.parametrize("name", LEARNED)
def test_a_table_out_to_arrays_and_back_plays_the_same(name):
    weights = Weights.built_in(name)
    back = weights.with_layers(tw.Layers(*(layer.astype(float) for layer in weights.layers())))
    assert back == weights
    position = tw.selfplay(name, "random", games=1)[0].steps[8].position
    ours, theirs = (Player(name, weights=each).search(position, nodes=500) for each in (None, back))
    assert (ours.lines, ours.nodes) == (theirs.lines, theirs.nodes)


def test_arrays_that_lack_the_later_inputs_make_a_table():
    weights = Weights.built_in("samegame")
    layers = weights.layers()
    assert weights.with_layers(layers._replace(first=layers.first[:72])) == weights


def test_numpy_computes_what_the_native_network_does():
    weights = Weights.built_in("tetress").with_parameters(grain=1, tight_reach=0, base_cost=80)
    usual, random = weights.layers(), np.random.default_rng(1)
    layers = usual._replace(output=usual.output + random.normal(0, 0.1, usual.output.shape))
    player = Player("tetress", weights=weights.with_layers(layers))
    position = tetress.Position().play("6-3,7-2,7-3,7-4").play("2-7,2-8,3-7,3-8")
    report = player.search(position, depth=1)
    inputs = Batch([position.play(report.best_move)]).inputs.dense()[0, 0]
    units = np.maximum(np.maximum(inputs @ layers.first, 0) @ layers.second + layers.bias, 0)
    assert -400 * units @ layers.output == pytest.approx(report.score, abs=10)


def test_numpy_computes_what_a_network_with_cells_does():
    layers = Weights.built_in("blokus-duo").layers()
    position = tw.selfplay("blokus-duo", "random", games=1)[0].steps[6].position
    report = Player("blokus-duo").search(position, nodes=1)
    inputs = Batch([position]).inputs
    indices, direct = inputs.coordinates[2], len(layers.first)
    cells = np.maximum(
        layers.cells[indices[indices >= direct] - direct].reshape(-1, 14, 32).sum(1), 0
    )
    first = inputs.dense()[0, 0, :direct] @ layers.first
    first[-64:] += np.concatenate([cells.sum(0) / 16, cells.max(0)])
    units = np.maximum(np.maximum(first, 0) @ layers.second + layers.bias, 0)
    assert 400 * units @ layers.output == pytest.approx(report.score, abs=10)


def test_move_inputs_give_the_native_ranking():
    game = tw.selfplay("blokus-duo", "random", games=1)[0]
    positions = Batch([game.steps[4].position, game.steps[7].position])
    layers, inputs = Weights.built_in("blokus-duo").layers(), positions.move_inputs.dense()
    logits = inputs @ layers.ranking + np.maximum(inputs @ layers.policy[1:], 0) @ layers.policy[0]
    for row, position in enumerate(positions):
        own = positions.legal_moves.rows == row
        likeliest = positions.legal_moves.moves[own][logits[own].argmax()]
        assert Player("blokus-duo").choose(position, nodes=1).index == likeliest


def test_search_parameters_are_read_set_and_saved(tmp_path):
    weights = Weights.built_in("tetress", "mobility").with_parameters(rank_cost=0, gap_cost=0)
    weights.save(tmp_path / "wide.toml")
    assert Weights.load("tetress", tmp_path / "wide.toml").parameters["rank_cost"] == 0
    usual = Player("tetress", "mobility")
    wide = Player("tetress", "mobility", parameters={"rank_cost": 0, "gap_cost": 0})
    assert usual.parameters != wide.parameters
    assert wide.parameters.items() < weights.parameters.items()
    assert Player("blokus-duo").parameters.keys() == tw.SEARCH_PARAMETERS.keys()
    assert Player("blokus", parameters={"exploration": 900}).parameters["exploration"] == 900
    position = tetress.Position().play("6-3,7-2,7-3,7-4").play("2-7,2-8,3-7,3-8")
    assert wide.search(position, depth=3).nodes > usual.search(position, depth=3).nodes


START = Batch([tetress.Position()] * 2)
TABLE = Weights.built_in("tetress")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: START.play([0, 0]).play([2000, 0]), tw.IllegalMoveError, "position 1: "),
        (lambda: START.play([0, -1]), tw.IllegalMoveError, "position 1: -1"),
        (lambda: START.play([0]), ValueError, r"shape \(2,\)"),
        (lambda: START.play([0, 9999]), ValueError, r"moves\[1\] must be from -1 to 2298"),
        (lambda: START.play([0.0, 1.0]), TypeError, "whole numbers"),
        (lambda: START[2], IndexError, "range"),
        (lambda: START.transformed(968), ValueError, "0 to 967"),
        (lambda: Batch([tw.blokus.Position()]).transformed(1), ValueError, "start square"),
        (lambda: Batch([tw.tetris2.Position()]).inputs, ValueError, "no network"),
        (lambda: Batch.from_arrays("tetress", START.boards + 1, 0), tw.NotationError, "position 0"),
        (lambda: Batch.from_arrays("tetress", START.boards + 3, 0), ValueError, "0 to 2"),
        (lambda: Batch.from_arrays("blokus", START.boards, 0), ValueError, "20, 20"),
        (lambda: Batch.from_arrays("samegame", np.ones((1, 40, 2), int), 0), ValueError, "32"),
        (lambda: Weights.built_in("tetress", "plain").layers(), ValueError, "named terms"),
        (lambda: TABLE.with_layers(TABLE.layers()._replace(bias=[1])), ValueError, "bias must"),
        (
            lambda: TABLE.with_layers(TABLE.layers()._replace(bias=[1e99] * 32)),
            ValueError,
            "finite",
        ),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
