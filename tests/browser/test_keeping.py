"""A game outlasts the page, the server and a slip of the hand."""

import json
from urllib.parse import urlsplit

from steps import SHORTEST_GAME, expect, point_at, save, saved, write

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


def test_back_and_new_game_lose_nothing(page, serve):
    address = serve(*BOARD)
    page.goto(address)
    page.mouse.click(*point_at(page, 0, 0))
    expect(page.locator("#note")).to_have_text("6 tiles left")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#note")).to_have_text("6 tiles left")
    page.click("#new")
    expect(page.locator("#note")).to_have_text("8 tiles left")
    page.click("#undo")
    expect(page.locator("#note")).to_have_text("6 tiles left")
    for _ in range(2):
        page.click("#new")
        expect(page.locator("#note")).to_have_text("8 tiles left")
    page.goto(address)
    page.click("#previous")
    expect(page.locator("#note")).to_have_text("6 tiles left")


def test_the_page_outlasts_a_restart_but_not_another_start(page, serve):
    address = serve(*BOARD)
    port = ["--port", str(urlsplit(address).port)]
    page.goto(address)
    place = point_at(page, 0, 0)
    serve.stop()
    page.mouse.click(*place)
    expect(page.locator("#remark")).to_contain_text("The server is gone")
    serve(*BOARD, *port)
    expect(page.locator("#note")).to_have_text("6 tiles left")
    expect(page.locator("#remark")).to_be_empty()
    serve.stop()
    serve("samegame", "--position", "0011", *port)
    page.reload()
    expect(page.locator("#note")).to_have_text("4 tiles left")


def test_a_saved_game_keeps_its_side_and_level(page, serve, tmp_path):
    players = ["Tilewright, level 1", "you"]
    page.goto(serve("tetress", write(tmp_path, moves=OPENING, players=players)))
    expect(page.locator("#caption")).to_contain_text("Move 3 of 3: red")
    expect(page.locator(".name")).to_have_text(["red: Tilewright, level 1", "blue: you"])
    page.click("#new")
    expect(page.locator("#caption")).to_contain_text("Move 1 of 1: red")


def test_a_forfeit_is_opened_and_saved(page, serve, tool, tmp_path):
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


def test_a_finished_game_keeps_its_players_and_is_reviewed(page, serve, tmp_path):
    page.goto(serve("tetress", "--moves", " ".join(SHORTEST_GAME[:2])))
    page.click("#hint")
    expect(page.locator(".advice")).to_have_count(1)
    page.click("#place")
    expect(page.locator("#status")).to_have_text("Red wins")
    page.select_option("#level", "9")
    page.select_option("#seat", label="play blue")
    expect(page.locator("#turning-point")).to_contain_text("The turning point is move 2")
    assert json.loads(save(page, tmp_path).read_text())["players"] == ["you", "Tilewright, level 3"]

    page.click("#errors .blunder")
    expect(page.locator(".played")).to_have_count(1)
    page.click("#branch")
    expect(page.locator("#caption")).to_contain_text("Move 1 of 1")
    expect(page.locator("#hint")).to_be_enabled()
    page.click("#previous")
    expect(page.locator(".name").first).to_have_text("red: you")
