"""What the tests of the pages share."""

import json
import subprocess
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

DATA = Path(__file__).parents[2] / "crates"

# Red's second piece fills row 6, and so takes all of Blue's tokens.
SHORTEST_GAME = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"]


def place_of(page, row, column, board=0):
    """The middle of a cell, on the screen."""
    # The board is looked up in the same step as it is measured, since a review may replace it.
    script = """([index, x, y]) => {
        const board = document.querySelectorAll(".board")[index];
        board.scrollIntoView({ block: "nearest" });
        const point = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
        return [point.x, point.y];
    }"""
    page.locator(".board").nth(board).wait_for(state="attached")
    return page.evaluate(script, [board, column * 10 + 5, row * 10 + 5])


def point_at(page, row, column, board=0):
    place = place_of(page, row, column, board)
    page.mouse.move(*place)
    return place


def write(folder, name="game.json", **record):
    (folder / name).write_text(json.dumps(record))
    return folder / name


def replayed(tool, game, path):
    lines = subprocess.check_output([tool, "replay", game, path, "--json"]).splitlines()
    return [json.loads(line) for line in lines]


def downloaded(page, button):
    """The text of the file that a button offers."""
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            page.click(button)
        return download.value.path().read_text()
    # Playwright doesn't hear of Firefox's downloads, so the file is caught on its way there.
    script = """(button) => new Promise((give) => {
        URL.createObjectURL = (file) => give(file.text());
        HTMLAnchorElement.prototype.click = () => {};
        button.click();
    })"""
    return page.locator(button).evaluate(script)


def save(page, folder):
    (folder / "saved.jsonl").write_text(downloaded(page, "#save"))
    return folder / "saved.jsonl"


def saved_json(page, folder):
    return json.loads(save(page, folder).read_text())


def saved(page, tool, game, folder):
    """The game as the page saves it and `replay` then reads it."""
    return replayed(tool, game, save(page, folder))[0]
