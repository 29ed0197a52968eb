import copy
import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tilewright as tw
from tilewright import blokus_duo, samegame, tetress, tetris2

SHORTEST_GAME = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"]


def test_positions_and_moves_are_values(random_game):
    assert len(set(random_game)) == len(random_game)
    for position in random_game:
        for value in [position, *position.legal_moves()[:2]]:
            twins = pickle.loads(pickle.dumps(value)), eval(repr(value), vars(tw)), copy.copy(value)
            assert all(twin == value and hash(twin) == hash(value) for twin in twins)


def test_moves_are_listed_counted_and_checked_alike(game, random_game):
    for position in random_game[::5]:
        for side in position.movers:
            moves = position.legal_moves(side)
            assert len(set(moves)) == position.count_moves(side) > 0
            assert all(position.is_legal(str(move), side) for move in moves[::20])
            assert game.Move.from_index(moves[0].index) == moves[0]


def test_only_the_last_position_has_an_outcome(random_game):
    *earlier, last = random_game
    assert all(position.outcome() is None for position in earlier)
    assert last.outcome().winner in (*last.SIDES, None)
    assert (last.legal_moves(), last.to_move) == ([], None)
    turn = [earlier[-1].legal_moves(side)[0] for side in earlier[-1].movers]
    with pytest.raises(tw.IllegalMoveError):
        last.play(*turn)


def test_a_notebook_gets_a_picture(random_game):
    pictures = [position._repr_svg_() for position in random_game[:2]]
    assert pictures[0] != pictures[1]
    assert ElementTree.fromstring(pictures[1]).tag == "{http://www.w3.org/2000/svg}svg"


def test_perft_agrees_with_the_reference_counts():
    path = Path(__file__).parents[2] / "crates/blokus/tests/data/duo-perft.txt"
    lines = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    assert lines
    for _, moves, counts in (line.split("|") for line in lines):
        position = blokus_duo.Position()
        for word in moves.strip(" -").split():
            position = position.play(word)
        assert position.perft(2, threads=2) == int(counts.split()[1])
    assert tetress.Position().perft(1) == 2299
    assert tetris2.Position().perft(2, pieces="OO") == 36 * 36


def test_a_game_of_tetress():
    position = tetress.Position()
    for word in SHORTEST_GAME:
        position = position.play(word)
    assert (position.outcome(), position.actions) == (("red", "blocked"), 3)
    assert position.points == {"red": 1, "blue": 0}
    move = tetress.Move("PLACE(7-4, 6-3, 7-2, 7-3)")
    assert tetress.Move.from_cells(reversed(move.cells)) == move
    assert move.cells[0] == (6, 3)


def test_a_bare_board_says_what_it_assumes():
    position = tetress.Position().play(SHORTEST_GAME[0])
    board = "\ufeff" + position.text().split()[0].replace("/", "\r\n")
    assert tetress.Position.from_board(board, to_move="blue", actions=1) == position
    with pytest.warns(UserWarning, match="bare board.*`to_move` and `actions`"):
        tetress.Position.from_board(board)


def test_samegame_keeps_its_score():
    position = samegame.Position("011/001").play("0,1")
    assert (position.score, position.play("0,0").outcome()) == (1, (None, "cleared"))
    assert position != samegame.Position(position.text())
    assert samegame.Position.random(1) == samegame.Position.random(1) != samegame.Position.random(2)
    assert len(samegame.read_boards("ab\nab\n\n11")) == 2


def test_pieces_in_hand():
    position = blokus_duo.Position().play("e10")
    assert [len(position.pieces(side)) for side in position.SIDES] == [20, 21]
    position = tetris2.Position(first_piece="J").play("3,2,1,2:1,2,1,2")
    assert [position.piece(side) for side in position.SIDES] == ["J", "Z"]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tetress.Position("rb/rb r 2"), tw.NotationError, "11 rows"),
        (lambda: tetress.Move("6-3"), tw.NotationError, "6-3"),
        (lambda: tetress.Move.from_index(-1), ValueError, "index"),
        (lambda: tetress.Position().play(blokus_duo.Move("e10")), TypeError, "move of tetress"),
        (lambda: tetress.Position().perft(-1), ValueError, "depth"),
        (lambda: tetress.Position(rules="other"), ValueError, "one set of rules"),
        (lambda: tetress.Position().legal_moves("blue"), ValueError, "blue is not to move"),
        (lambda: blokus_duo.Position().play("a1"), tw.IllegalMoveError, "a1"),
        (lambda: tetris2.Position().play("3,2,1,2"), tw.IllegalMoveError, "2 moves"),
        (lambda: samegame.Position("01/0"), tw.NotationError, "line 1"),
        (lambda: samegame.Position("01").play("0,0"), tw.IllegalMoveError, "no neighbour"),
        (lambda: tw.Position(), TypeError, "own class"),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
