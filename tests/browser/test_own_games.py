"""Users' own games and engines get the same pages."""

import shlex

from steps import expect, point_at


def test_a_game_with_a_picture_and_words(page, serve):
    page.goto(serve("connect4", "--position", "111111445566", example="connect4"))
    expect(page.locator("#rules")).to_contain_text("Four in a row win")
    page.mouse.click(*point_at(page, 0, 0))
    expect(page.locator("#prompt")).to_have_text("Not legal: that column is full.")
    page.mouse.click(*point_at(page, 0, 2))
    expect(page.locator("#caption")).to_contain_text("red dropped a stone into column 3")
    expect(page.locator("#status")).to_have_text("Red wins")


def test_a_game_with_nothing_but_rules(page, serve):
    page.goto(serve("heap", "--position", "5", "--player", "default:level=9", example="heap"))
    expect(page.locator("#board")).to_have_text("|||||")
    expect(page.locator("#rules")).to_contain_text("A game between north and south.")
    expect(page.locator("#moves button")).to_have_text(["1", "2", "3"])
    page.get_by_role("button", name="2", exact=True).click()
    expect(page.locator("#caption")).to_have_text("Move 2 of 2: south played 3")
    expect(page.locator("#story")).to_have_text("The game ended: no matches left.")
    expect(page.locator("#turning-point")).to_contain_text("move 1")
    page.click("#errors .blunder")
    expect(page.locator("#story")).to_contain_text("Better was 1.")


def test_an_outside_program_plays_and_reviews(page, serve, tool):
    page.goto(serve("tetress", "--player", f"cmd:{shlex.quote(str(tool))} engine tetress"))
    page.mouse.click(*point_at(page, 5, 5))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2: blue")
    expect(page.locator("#level")).to_be_hidden()
    page.click("#review")
    expect(page.locator("#chart h2")).to_have_text("Winning chances")
    expect(page.locator("#turning-point")).to_contain_text("move")
