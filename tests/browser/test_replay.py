import json
import subprocess

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = "</script><img src=x onerror='document.title=1'><!-- {{script}}"


def open_replay(page, tool, game, record, folder):
    subprocess.run([tool, "replay", game, record, "--html", folder / "game.html"], check=True)
    page.goto((folder / "game.html").as_uri())


def test_steps_marks_and_names(page, tool, tmp_path):
    moves = ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7", "5-10,6-8,6-9,6-10"]
    (tmp_path / "game.json").write_text(json.dumps({"moves": moves, "players": [HOSTILE, "b"]}))
    open_replay(page, tool, "tetress", tmp_path / "game.json", tmp_path)
    expect(page.locator("#status")).to_have_text("red wins (blocked)")
    expect(page.locator("#caption")).to_contain_text("clearing 11 cells")
    expect(page.locator(".name").first).to_have_text(f"red: {HOSTILE}")
    counts = [page.locator(name).count() for name in ["img", ".placed", ".cleared", "polyline"]]
    assert counts == [0, 1, 1, 2]
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".points")).to_have_text(["4", "4"])
    expect(page.locator(".cleared")).to_have_count(0)


@pytest.mark.parametrize("game", ["blokus-duo", "blokus", "blokus-two", "tetris2", "samegame"])
def test_any_games_match_is_shown(page, tool, tmp_path, game):
    command = [tool, "match", game, "random", "random", "--games", "1", "--out", tmp_path / "match"]
    subprocess.run(command, check=True, capture_output=True)
    open_replay(page, tool, game, tmp_path / "match", tmp_path)
    expect(page.locator("#status")).not_to_contain_text("to move")
    page.click("#first")
    page.click("#forward")
    expect(page.locator("#caption")).to_contain_text("Move 1 of")
    expect(page.locator(".name").first).to_contain_text("random")
