"""Choosing moves with the mouse and the keyboard."""

import re

import pytest
from steps import DATA, expect, point_at, replayed, saved, write


def test_a_piece_is_turned_and_placed_across_the_edge(page, serve, tool, tmp_path):
    page.goto(serve("tetress"))
    expect(page.locator("#rules")).to_contain_text("A full row or column is emptied")
    expect(page.locator("#note")).to_have_text("150 actions left")
    undo = page.locator("#undo").bounding_box()
    page.get_by_title("I", exact=True).click()
    page.keyboard.press("r")
    expect(page.locator(".legal")).to_have_count(121)
    page.mouse.click(*point_at(page, 0, 4))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2: blue")
    assert saved(page, tool, "tetress", tmp_path)["moves"][0] == "0-4,1-4,2-4,10-4"

    page.mouse.click(*point_at(page, 0, 4))
    expect(page.locator("#prompt")).to_have_text("Not legal: cell 0-4 is occupied.")
    assert page.locator("#undo").bounding_box() == undo
    page.keyboard.press("r")
    expect(page.locator("#prompt")).to_be_empty()
    page.click("#back")
    page.mouse.click(*point_at(page, 5, 5))
    expect(page.locator("#remark")).to_contain_text("earlier position")
    page.click("#undo")
    expect(page.locator("#caption")).to_have_text("The start")


def test_duo_is_played_by_keyboard(page, serve):
    page.goto(serve("blokus-duo"))
    expect(page.locator("#hand button")).to_have_count(21)
    page.focus("#level")
    page.keyboard.press("Home")
    expect(page.locator(".name").last).to_contain_text("level 1")
    expect(page.locator("#level")).to_be_focused()
    page.click("#slider")
    expect(page.locator(".legal")).to_have_count(5)
    # From the last piece on to the first, and from the middle to e10.
    for key in ["n", *["ArrowUp"] * 3, *["ArrowLeft"] * 3, "f", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#hand button")).to_have_count(20)
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    page.keyboard.press("h")
    expect(page.locator("#prompt")).to_contain_text("hint")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("Move 4 of 4")
    page.reload()
    expect(page.locator("#caption")).to_contain_text("Move 4 of 4")
    page.keyboard.press("Home")
    page.keyboard.press("PageDown")
    expect(page.locator("#caption")).to_contain_text("Move 1 of 4: black placed")
    expect(page.locator("#caption code")).to_have_text("e10")


def test_a_game_is_taken_up_by_the_side_to_move(page, serve):
    page.goto(serve("tetress", "--moves", "6-3,7-2,7-3,7-4"))
    expect(page.locator("#status")).to_have_text("blue to move")
    expect(page.locator(".name").last).to_have_text("blue: you")


def test_samegame_is_played_by_clicking(page, serve):
    page.goto(serve("samegame", "--position", "011/001"))
    page.click("#hint")
    expect(page.locator(".ghost.fits")).to_have_count(1)
    page.mouse.dblclick(*point_at(page, 1, 2), delay=100)
    expect(page.locator("#caption")).to_contain_text("removed 3 blue tiles for 1 point")
    expect(page.locator(".cleared")).to_have_count(0)
    page.mouse.click(*point_at(page, 1, 1))
    expect(page.locator("#status")).to_have_text("Final score: 1002")
    expect(page.locator(".points")).to_have_text("1002")


def test_a_double_click_removes_one_group(browser, page, serve):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright gives Firefox two single clicks")
    page.goto(serve("samegame", "--position", "001122"))
    page.mouse.dblclick(*point_at(page, 0, 0), delay=150)
    page.click("#hint")
    expect(page.locator("#prompt")).to_contain_text("hint")
    expect(page.locator("#note")).to_have_text("4 tiles left")


def test_a_click_counts_though_the_board_is_drawn_anew_under_it(page, serve):
    page.goto(serve("samegame", "--position", "00112233"))
    expect(page.locator("#hint")).to_be_enabled()
    point_at(page, 0, 0)
    page.mouse.down()
    page.keyboard.press("End")
    page.mouse.up()
    expect(page.locator("#note")).to_have_text("6 tiles left")


def test_blokus_seats_you_and_names_the_broken_rule(page, serve):
    page.goto(serve("blokus"))
    expect(page.locator(".name").first).to_have_text("blue: you")
    page.mouse.click(*point_at(page, 9, 9))
    expect(page.locator("#prompt")).to_have_text("Not legal: the first piece must cover a20.")
    page.mouse.click(*point_at(page, 19, 19))
    expect(page.locator("#prompt")).to_contain_text("off the board")
    # V3 covers the corner in three of its four rotations.
    page.get_by_title("V3").click()
    dots = []
    for _ in range(4):
        dots.append((page.locator(".legal").count(), page.locator(".turned").count() > 0))
        page.keyboard.press("r")
    assert dots[0] == (1, False)
    assert sorted(dots) == [(0, True), *[(1, False)] * 3]


def test_a_forced_pass_is_told_and_a_played_piece_leaves_the_hand(page, serve, tool, tmp_path):
    moves = replayed(tool, "blokus-duo", DATA / "blokus/tests/data/duo-games.jsonl")[4]["moves"]
    first_pass = moves.index("pass")
    record = write(tmp_path, moves=moves[:first_pass])
    page.goto(serve("blokus-duo", record))
    expect(page.locator("#prompt")).to_contain_text("had to pass.")
    expect(page.locator("#moves")).to_be_hidden()
    expect(page.locator("#hand button")).to_have_count(21 - first_pass // 2)


def test_a_seat_with_two_colours_is_told_which_moves_and_which_passed(page, serve):
    page.goto(serve("blokus-two", DATA / "cli/tests/cases/two-colours-one-stuck.jsonl"))
    expect(page.locator("#status")).to_have_text("blue to move")
    expect(page.locator("#prompt")).to_contain_text(re.compile("red.* had to pass", re.IGNORECASE))
    page.click("#back")
    expect(page.locator("#caption")).to_contain_text("red had to pass")


def test_all_three_replies_are_marked(page, serve):
    page.goto(serve("blokus", "--moves", "a20 t20 t1 a1"))
    expect(page.locator(".placed")).to_have_count(1)
    expect(page.locator(".reply")).to_have_count(2)


def test_games_at_one_level_differ(page, serve):
    address = serve("blokus-duo")

    def ask(**question):
        return page.request.post(f"{address}ask", data=question).json()["answer"]

    game = ask(ask="start", seed=0)
    turns = [ask(ask="think", game=game, seats=[0], level=3, seed=seed) for seed in range(4)]
    assert len({turn["words"][0] for turn in turns}) > 1
