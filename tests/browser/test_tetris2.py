"""A seat in a game whose sides move at once, drop their pieces and choose from a menu."""

import re

from steps import expect, point_at, saved, saved_json

# Red's columns 1 and 2 have a roof in row 3, and room for an O beneath it.
ROOF = "##......../........../.........."


def corners(page, selector):
    """The row and the column of each figure's top left cell."""
    script = """(paths) => paths.map((path) => path.getBBox())
        .map(({ x, y }) => [Math.round(y / 10), Math.round(x / 10)])"""
    return page.locator(selector).evaluate_all(script)


def test_a_whole_game_is_played(page, serve, tool, tmp_path):
    page.goto(serve("tetris2", "--first-piece", "O", "--player", "random"))
    status, gifts = page.locator("#status"), page.locator("#entries button")
    expect(status).to_have_text("both to move")
    page.keyboard.press("7")
    page.mouse.click(*point_at(page, 0, 4))
    expect(page.locator("#caption")).to_contain_text("Move 1 of 1: red placed O and gave O; blue")
    expect(gifts.last).to_have_attribute("aria-disabled", "true")
    page.keyboard.press("7")
    expect(page.locator("#remark")).to_contain_text("You may not give blue O now: no kind may")

    turns = 1
    while status.text_content() == "both to move":
        page.keyboard.press("Enter")
        expect(page.locator("#prompt")).to_have_text("Now choose what to give blue.")
        page.locator("#entries [aria-disabled=false]").first.click()
        turns += 1
        expect(page.locator("#caption")).to_contain_text(f"Move {turns} of {turns}")
    game = saved(page, tool, "tetris2", tmp_path)
    assert (len(game["moves"]), game["ending"]) == (turns, "blocked")


def test_a_piece_is_tucked_by_keys_and_by_mouse(page, serve, tool, tmp_path):
    page.goto(serve("tetris2", "--first-piece", "O", "--position", ROOF))
    page.select_option("#seat", "all")
    expect(page.locator(".legal")).to_have_count(2)
    page.focus("#board")
    for key in [*["ArrowLeft"] * 5, "ArrowDown", "1", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#menu-title")).to_have_text("Give red")
    page.keyboard.press("7")
    page.mouse.click(*point_at(page, 0, 9, board=1))
    expect(page.locator("#caption")).to_contain_text("Move 1 of 1")
    assert corners(page, ".placed") == [[18, 0], [18, 8]]

    page.click("#undo")
    expect(page.locator("#caption")).to_have_text("The start")
    page.mouse.click(*point_at(page, 19, 0))
    assert corners(page, ".laid") == [[18, 0]]


def test_a_hint_has_a_gift_too(page, serve):
    page.goto(serve("tetris2"))
    page.click("#hint")
    expect(page.locator("#prompt")).to_contain_text("The hint is outlined, and is to give blue")
    gift = page.locator("#entries [aria-pressed=true]").get_attribute("title")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text(f"and gave {gift}; blue")


def test_the_engine_plays_both_sides_without_mirroring_itself(page, serve, tmp_path):
    page.goto(serve("tetris2"))
    expect(page.locator("#hint")).to_be_enabled()
    page.select_option("#seat", "none")
    expect(page.locator("#caption")).to_contain_text(re.compile("Move [2-9].*red placed"))
    page.click("#pause")
    red, blue = saved_json(page, tmp_path)["moves"][0].split(":")
    assert red != blue
