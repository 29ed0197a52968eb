import pytest

import tilewright

SHORTEST_GAME = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"]


def test_moves_and_their_file_have_the_same_turning_point(tmp_path):
    review = tilewright.review("tetress", SHORTEST_GAME, nodes=9000)
    (game,) = review.games
    assert (game.result, game.turning_point, game.moves[1].verdict) == ("red", 2, "blunder")
    assert [(row.player, row.blunders) for row in review.by_phase if row.blunders] == [("blue", 1)]
    (tmp_path / "game.txt").write_text(" ".join(SHORTEST_GAME))
    assert tilewright.review("tetress", tmp_path / "game.txt", nodes=9000) == review
    (replayed,) = tilewright.replay("tetress", tmp_path / "game.txt")
    assert tilewright.review("tetress", replayed, nodes=9000) == review


def test_a_match_is_reviewed_game_by_game():
    result = tilewright.match("blokus-duo", ["greedy", "random"], games=2, nodes=10)
    review = tilewright.review("blokus-duo", result, nodes=10)
    assert [tuple(move.move for move in game.moves) for game in review.games] == [
        record.moves for record in result.records
    ]
    assert {row.player for row in review.by_phase} == {"greedy", "random"}
    assert [move.phase for move in review.games[0].moves[1:3]] == ["book", "opening"]


def test_a_replayed_game_keeps_its_book_moves(tmp_path):
    tilewright.match("blokus-duo", ["greedy", "random"], games=2, out=tmp_path / "match")
    replayed = tilewright.replay("blokus-duo", tmp_path / "match")[0]
    (game,) = tilewright.review("blokus-duo", replayed, nodes=1).games
    assert [move.verdict == "book" for move in game.moves[:3]] == [True, True, False]


def test_a_forfeit_stays_the_result():
    result = tilewright.match("tetress", [lambda _: "0-0,0-1,0-2,0-3", "random"], games=2)
    (game,) = tilewright.review("tetress", result.records[0], nodes=10).games
    assert (game.result, game.ending) == (result.records[0].result, "forfeit")


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="move 2"):
        tilewright.review("tetress", SHORTEST_GAME[:1] * 2)
    with pytest.raises(OSError, match="no-such-file"):
        tilewright.review("tetress", "no-such-file")
