"""A game outlasts the page, the server and a slip of the hand."""

import json
import subprocess
from urllib.parse import urlsplit

from steps import DATA, SHORTEST_GAME, expect, point_at, replayed, save, saved, saved_json, write

BOARD = ["samegame", "--position", "00112233"]
OPENING = ["6-3,7-2,7-3,7-4", "2-7,2-8,3-7,3-8"]
FORFEIT_LOG = """\
T0000.001\treferee\tgame_begin
T0001.000\tRED\tturn_begin\t1
T0001.500\tRED\tturn_end\t1\tPLACE(6-0, 6-1, 6-2, 6-3)
T0001.600\treferee\tboard_update
T0002.000\tBLUE\tturn_begin\t2
T0200.000\treferee\tplayer_error\tERROR: out of time
T0200.000\treferee\tgame_end\twinner:RED
"""


def remove_group(page, tiles_left):
    page.mouse.click(*point_at(page, 0, 0))
    expect_tiles(page, tiles_left)


def expect_tiles(page, tiles_left):
    expect(page.locator("#note")).to_have_text(f"{tiles_left} tiles left")


def test_a_finished_game_outlasts_play_from_here_and_undo(page, serve, tmp_path):
    page.goto(serve("samegame", "--position", "001122"))
    for left in [4, 2]:
        remove_group(page, left)
    page.mouse.click(*point_at(page, 0, 0))
    expect(page.locator("#status")).to_have_text("Final score: 1000")
    page.click("#back")
    page.click("#undo")
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    for caption in ["Move 1 of 1", "The start"]:
        page.click("#back")
        page.click("#branch")
        expect(page.locator("#caption")).to_contain_text(caption)
    expect(page.locator("#hint")).to_be_enabled()
    page.mouse.click(*point_at(page, 0, 5))
    expect_tiles(page, 4)
    expect(page.locator("#lines .choice")).to_have_text(["Move 1: 0,0Final score: 1000 · 3 moves"])

    # The variations are saved, and open again at an address that has never seen them.
    page.goto(serve("samegame", save(page, tmp_path)))
    page.click("#lines .choice")
    expect(page.locator("#status")).to_have_text("Final score: 1000")
    page.click("#undo")
    expect_tiles(page, 2)
    page.click("#forward")
    expect(page.locator("#caption")).to_contain_text("Move 3 of 3")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#lines .delete")
    expect(page.locator("#variations")).to_be_hidden()
    assert "variations" not in saved_json(page, tmp_path)


def test_every_game_is_listed_until_it_is_deleted(page, serve):
    page.goto(serve(*BOARD))
    for left in [6, 4]:
        remove_group(page, left)
    page.click("#new")
    expect_tiles(page, 8)
    remove_group(page, 6)
    for _ in range(2):
        page.click("#new")
        expect_tiles(page, 8)
    page.reload()
    page.click("#games")
    rows = page.locator("#list .choice")
    expect(rows).to_contain_text(["0 moves", "1 move", "2 moves"])
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#list .delete").first.click()
    expect(rows).to_have_count(2)
    rows.last.click()
    expect_tiles(page, 4)


def test_tabs_share_a_game_or_have_one_each(page, serve):
    address, other = serve(*BOARD), page.context.new_page()
    page.goto(address)
    expect_tiles(page, 8)
    other.goto(address)
    expect_tiles(other, 8)
    page.bring_to_front()
    remove_group(page, 6)
    other.select_option("#level", "9")
    expect_tiles(other, 6)
    page.reload()
    expect_tiles(page, 6)
    expect(page.locator("#level")).to_have_value("9")
    other.bring_to_front()
    other.click("#new")
    expect_tiles(other, 8)
    page.reload()
    expect_tiles(page, 6)


def test_a_restart_comes_back_to_the_same_address_and_game(page, serve):
    address = serve(*BOARD, port=None)
    page.goto(address)
    place = point_at(page, 0, 0)
    serve.stop()
    page.mouse.click(*place)
    expect(page.locator("#remark")).to_contain_text("The server is gone")
    assert serve(*BOARD, port=None) == address
    expect_tiles(page, 6)
    expect(page.locator("#remark")).to_be_empty()

    for arguments, left in [(["samegame", "--position", "0011"], 4), (BOARD, 6)]:
        serve.stop()
        page.goto(serve(*arguments, port=None))
        expect_tiles(page, left)
    expect(page.locator("#remark")).to_have_text("This is your last game.")


def test_a_file_is_played_on_from_and_opened_again(page, serve, tmp_path):
    address = serve(*BOARD)
    page.goto(address)
    remove_group(page, 6)
    file, port = save(page, tmp_path), urlsplit(address).port
    serve.stop()
    serve("samegame", file, port=port)
    remove_group(page, 4)
    page.reload()
    expect_tiles(page, 4)

    page.click("#new")
    expect(page.locator("#caption")).to_have_text("The start")
    serve.stop()
    page.goto(serve("samegame", file, port=port))
    expect_tiles(page, 6)
    expect(page.locator("#remark")).to_contain_text("saved.jsonl. The moves that you have played")
    page.click("#lines .choice")
    expect_tiles(page, 4)


def test_each_move_is_credited_to_whoever_made_it(page, serve, tmp_path):
    players = ["you", "Tilewright, level 2"]
    page.goto(serve("tetress", write(tmp_path, moves=OPENING, players=players)))
    expect(page.locator("#hint")).to_be_enabled()
    page.select_option("#level", "1")
    page.focus("#seat")
    for key in ["ArrowDown"] * 3 + ["ArrowUp"] * 2:
        page.keyboard.press(key)
    expect(page.locator("#remark")).to_contain_text("Press Enter")
    expect(page.locator("#hint")).to_be_enabled()
    expect(page.locator(".name")).to_have_text(["red: you", "blue: Tilewright, level 2"])
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("Move 3 of 3")
    players[0] = "you, then Tilewright, level 1 from move 3"
    expect(page.locator(".name").first).to_have_text(f"red: {players[0]}")
    assert saved_json(page, tmp_path)["players"] == players
    page.click("#back")
    page.click("#branch")
    expect(page.locator("#lines .choice")).to_have_count(1)
    assert saved_json(page, tmp_path)["variations"][0]["players"] == players


def test_any_game_of_a_match_is_chosen_from_a_list(page, serve, tool, tmp_path):
    command = [
        tool,
        "match",
        "tetress",
        "random",
        "random",
        "--games",
        "4",
        "--out",
        tmp_path / "m",
    ]
    subprocess.run(command, check=True, capture_output=True)
    third = replayed(tool, "tetress", tmp_path / "m")[2]
    page.goto(serve("tetress", tmp_path / "m"))
    page.click("#games")
    expect(page.locator("#list .choice", has_text="Game ")).to_have_count(4)
    page.keyboard.press("Escape")
    page.set_input_files("#file", tmp_path / "m/games.jsonl")
    row = page.locator("#list .choice", has_text="Game 3")
    expect(row).to_contain_text(f"{third['result'].capitalize()} wins")
    expect(row).to_contain_text("red: random")
    row.click()
    expect(page.locator("#remark")).to_have_text("Opened game 3 of games.jsonl.")
    assert saved_json(page, tmp_path)["moves"] == third["moves"]
    page.click("#first")
    page.click("#forward")
    expect(page.locator("#caption")).to_contain_text("(book)")


def test_the_two_games_that_earlier_versions_kept_are_listed(page, serve):
    game = json.loads((DATA / "cli/tests/formats/saved.jsonl").read_text())
    start, settings = {**game, "moves": []}, {"seat": "0", "level": "5", "isPaused": False}
    kept = [{"game": each, "seed": 1, "settings": settings} for each in [game, start]]
    page.goto(serve("samegame"))
    pair = [json.dumps([start, True, "Tilewright", None]), json.dumps(kept)]
    expect(page.locator("#hint")).to_be_enabled()
    page.evaluate("(pair) => { localStorage.clear(); localStorage.setItem(...pair); }", pair)
    for _ in range(2):
        page.reload()
        expect(page.locator("#caption code")).to_have_text(game["moves"][-1])
    expect(page.locator("#level")).to_have_value("5")
    page.click("#games")
    expect(page.locator("#list .choice")).to_have_count(2)


def test_a_game_that_the_browser_refuses_to_keep_goes_on_with_a_warning(page, serve):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto(serve(*BOARD))
    remove_group(page, 6)
    expect(page.locator("#unkept")).to_be_visible()


def test_a_saved_game_keeps_its_side_and_level(page, serve, tmp_path):
    players = ["Tilewright, level 1", "you"]
    page.goto(serve("tetress", write(tmp_path, moves=OPENING, players=players)))
    expect(page.locator("#caption")).to_contain_text("Move 3 of 3: red")
    expect(page.locator(".name")).to_have_text(["red: Tilewright, level 1", "blue: you"])
    page.click("#new")
    expect(page.locator("#caption")).to_contain_text("Move 1 of 1: red")


def test_a_forfeit_is_opened_saved_and_played_on_from(page, serve, tool, tmp_path):
    page.goto(serve("tetress"))
    expect(page.locator("#status")).to_have_text("red to move")
    page.set_input_files("#file", write(tmp_path, moves=["1-1"]))
    expect(page.locator("#remark")).to_contain_text("move 1")
    (tmp_path / "game.log").write_text(FORFEIT_LOG)
    page.set_input_files("#file", tmp_path / "game.log")
    expect(page.locator("#story")).to_contain_text("Blue forfeited the game.")
    assert saved(page, tool, "tetress", tmp_path)["ending"] == "forfeit"
    page.goto(serve("tetress", tmp_path / "saved.jsonl"))
    expect(page.locator("#story")).to_contain_text("out of time")
    page.click("#branch")
    expect(page.locator("#status")).to_have_text("blue to move")
    expect(page.locator("#hint")).to_be_enabled()
    expect(page.locator("#lines .choice")).to_contain_text("Red wins")


def test_a_finished_game_keeps_its_players_and_is_reviewed(page, serve, tmp_path):
    page.goto(serve("tetress", "--moves", " ".join(SHORTEST_GAME[:2])))
    page.click("#hint")
    expect(page.locator(".advice")).to_have_count(1)
    page.click("#place")
    expect(page.locator("#status")).to_have_text("Red wins")
    page.select_option("#level", "9")
    page.select_option("#seat", label="play blue")
    expect(page.locator("#turning-point")).to_contain_text("The turning point is move 2")
    assert saved_json(page, tmp_path)["players"] == ["you from move 3", ""]

    # The review opens at the turning point, and its better move stays when you go to play it.
    expect(page.locator("#story")).to_contain_text("Red wins. This is the turning point.")
    better = page.locator(".advice").get_attribute("d")
    page.click("#branch")
    expect(page.locator("#prompt")).to_contain_text("The better move is outlined")
    expect(page.locator(".advice")).to_have_attribute("d", better)
    page.keyboard.press("r")
    expect(page.locator("#prompt")).to_be_empty()
    page.click("#lines .choice")
    expect(page.locator(".name").first).to_have_text("red: you from move 3")
