import json

import pytest

import tilewright as tw
from tilewright import _fingerprint


def first_move(position):
    return position.legal_moves()[0]


def last_move(position):
    return position.legal_moves()[-1]


def test_folders_of_different_pairings_make_one_table(tmp_path):
    old = {"first": first_move, "dice": "random"}
    tw.match("tetress", old, games=8, out=tmp_path / "old")
    new = {"last": last_move, **old}
    tw.match("tetress", new, games=8, gauntlet=True, out=tmp_path / "new")
    league = tw.stats(tmp_path, tmp_path / "old")
    assert league.games == len(league.records) == 16
    assert {name: it.games for name, it in league.ratings.items()} == {
        "first": 12,
        "dice": 12,
        "last": 8,
    }
    assert league.elo == league.ratings["last"].elo
    assert sum(league.crosstable["first"]["dice"]) == 8

    tw.match("tetress", {"first": last_move, "dice": "random"}, games=2, out=tmp_path / "other")
    with pytest.raises(ValueError, match="has another `first`"):
        tw.stats(tmp_path)


def test_a_spec_names_its_player_and_a_replay_has_its_searches(tmp_path):
    players = ["plain:depth=1,name=Mine", tw.Player("tetress", "random:name=dice")]
    result = tw.match("tetress", players, games=2, out=tmp_path, concurrency=1)
    assert {*result.ratings} == {"Mine", "dice"}
    assert result.details["summary"].startswith("Mine: +")
    searches = tw.replay("tetress", tmp_path)[0].searches
    assert (searches[3], searches[4][0].depth, searches[5][0].score) == ((), 1, None)


def test_a_folder_with_one_fingerprint_for_all_players_resumes(tmp_path):
    tw.match("tetress", [first_move, "random"], games=2, out=tmp_path)
    settings = json.loads((tmp_path / "settings.json").read_text())
    settings["fingerprint of player 1"] = _fingerprint.of_values([first_move, None])
    del settings["spec of player 2"]
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    with pytest.warns(UserWarning, match="resuming"):
        assert tw.match("tetress", [first_move, "random"], games=4, out=tmp_path).games == 4


def test_both_ways_gives_each_player_as_many_seats(tmp_path):
    players = {"first": first_move, "dice": "random"}
    tw.match("blokus", players, games=8, both_ways=True, out=tmp_path)
    games = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert sorted(game["players"].count("first") for game in games) == [1] * 4 + [3] * 4
