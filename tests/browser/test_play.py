import json
import re
import subprocess

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def point_at(page, row, column):
    script = """([x, y]) => {
        const matrix = document.querySelector(".board").getScreenCTM();
        const point = new DOMPoint(x, y).matrixTransform(matrix);
        return [point.x, point.y];
    }"""
    place = page.evaluate(script, [column * 10 + 5, row * 10 + 5])
    page.mouse.move(*place)
    return place


def saved(page, tool, game, folder):
    """The game as the page saves it and `replay` then reads it."""
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(folder / "saved.jsonl")
    command = [tool, "replay", game, folder / "saved.jsonl", "--json"]
    return json.loads(subprocess.check_output(command))


def test_a_piece_is_turned_and_placed_across_the_edge(page, serve, tool, tmp_path):
    page.goto(serve("tetress"))
    page.get_by_title("I", exact=True).click()
    page.keyboard.press("r")
    expect(page.locator(".legal")).to_have_count(121)
    page.mouse.click(*point_at(page, 0, 4))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2: blue")
    assert saved(page, tool, "tetress", tmp_path)["moves"][0] == "0-4,1-4,2-4,10-4"

    page.mouse.click(*point_at(page, 0, 4))
    expect(page.locator("#remark")).to_contain_text("not legal")
    page.click("#undo")
    expect(page.locator("#caption")).to_have_text("The start")


def test_duo_is_played_by_keyboard(page, serve):
    page.goto(serve("blokus-duo"))
    expect(page.locator("#hand button")).to_have_count(21)
    page.select_option("#level", "1")
    expect(page.locator(".legal")).to_have_count(5)
    # From the last piece on to the first, and from the middle to e10.
    for key in ["n", *["ArrowUp"] * 3, *["ArrowLeft"] * 3, "f", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#hand button")).to_have_count(20)
    page.keyboard.press("h")
    expect(page.locator("#remark")).to_contain_text("Hint")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("Move 4 of 4")
    page.reload()
    expect(page.locator("#caption")).to_contain_text("Move 4 of 4")
    page.keyboard.press("Home")
    page.keyboard.press("PageDown")
    expect(page.locator("#caption")).to_have_text("Move 1 of 4: black, e10")


def test_a_game_is_taken_up_by_the_side_to_move(page, serve):
    page.goto(serve("tetress", "--moves", "6-3,7-2,7-3,7-4"))
    expect(page.locator("#status")).to_have_text("blue to move")
    expect(page.locator(".name").last).to_have_text("blue: you")


def test_samegame_is_played_by_clicking(page, serve):
    page.goto(serve("samegame", "--position", "011/001"))
    page.click("#hint")
    expect(page.locator(".ghost.fits")).to_have_count(1)
    page.mouse.click(*point_at(page, 0, 2))
    expect(page.locator(".points")).to_have_text("1")
    page.mouse.click(*point_at(page, 1, 1))
    expect(page.locator("#status")).to_have_text("cleared")
    expect(page.locator(".points")).to_have_text("1002")


@pytest.mark.parametrize("game", ["tetris2", "blokus"])
def test_a_game_is_watched(page, serve, tool, tmp_path, game):
    page.goto(serve(game))
    expect(page.locator("#caption")).to_contain_text(re.compile("Move [2-9]"))
    page.click("#pause")
    assert len(saved(page, tool, game, tmp_path)["moves"]) >= 2
