"""The pages of `replay` and `review`."""

import json
import re
import subprocess

from steps import DATA, SHORTEST_GAME, downloaded, expect, replayed, write

HOSTILE = "</script><img src=x onerror='document.title=1'><!-- {{script}}"


def open_page(page, tool, folder, *arguments):
    subprocess.run([tool, *arguments, "--html", folder / "game.html"], check=True)
    page.goto((folder / "game.html").as_uri())


def test_steps_marks_and_names(page, tool, tmp_path):
    record = write(tmp_path, moves=SHORTEST_GAME, players=[HOSTILE, "b"])
    open_page(page, tool, tmp_path, "replay", "tetress", record)
    expect(page.locator("#caption")).to_contain_text("red placed a piece, clearing row 6")
    expect(page.locator(".name").first).to_have_text(f"red: {HOSTILE}")
    counts = [page.locator(name).count() for name in ["img", ".placed", ".cleared", "polyline"]]
    assert counts == [0, 1, 1, 2]
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".points")).to_have_text(["4", "4"])
    expect(page.locator(".cleared")).to_have_count(0)


def test_a_match_shows_each_search(page, tool, tmp_path):
    match = ["match", "tetress", "plain", "plain", "--depth", "1", "--games", "1"]
    subprocess.run([tool, *match, "--out", tmp_path / "match"], check=True)
    open_page(page, tool, tmp_path, "replay", "tetress", tmp_path / "match")
    expect(page.locator("#caption")).to_contain_text(re.compile(r", depth 1, [\d.]+ms\)"))


def test_each_ending_is_put_in_words(page, tool, tmp_path):
    tetress = ["tetress", DATA / "tetress/tests/data/games.jsonl", "--record"]
    duo = ["blokus-duo", DATA / "blokus/tests/data/duo-games.jsonl", "--record"]
    tetris2 = ["tetris2", DATA / "tetris2/tests/data/games.jsonl", "--record"]
    samegame = ["samegame", write(tmp_path, "stuck.json", moves=["0,0"]), "--position"]
    for arguments, status, story in [
        ([*tetress, "1"], "Red wins", "No piece fits next to a blue token"),
        ([*tetress, "2"], "Draw", "tokens decide: red has 33 and blue 33"),
        ([*tetress, "6"], "Red wins", "All of blue's tokens were cleared"),
        ([*duo, "4"], "Black wins", "Black placed every piece, for a bonus of 20"),
        ([*tetris2, "1"], "Blue wins", "no room on red's board"),
        ([*tetris2, "2"], "Draw", "Neither next piece fits"),
        ([*tetris2, "3"], "Red wins", "pushed blue's stack over the top"),
        ([*tetris2, "5"], "Blue wins", "so points decide: red has 7 and blue 8"),
        ([*tetris2, "12"], "Red wins", "Blue forfeited the game. Blue's 2,5,18,0 is illegal"),
        ([*samegame, "00012"], "Final score: 1", "With 2 tiles left, there is no bonus"),
        ([*samegame, "000"], "Final score: 1001", "a bonus of 1,000"),
    ]:
        open_page(page, tool, tmp_path, "replay", *arguments)
        assert page.text_content("#status") == status
        assert story in page.text_content("#story")


def test_tetris2_marks_follow_the_piece_as_rows_go_and_come(page, tool, tmp_path):
    games = DATA / "tetris2/tests/data/games.jsonl"
    open_page(page, tool, tmp_path, "replay", "tetris2", games, "--record", "4")
    script = """() => {
        const cells = (path) => path?.getAttribute("d").match(/M\\d+ \\d+/g) ?? [];
        const marks = [];
        for (let steps = Number(document.getElementById("slider").max); steps > 0; steps--) {
            for (const board of document.querySelectorAll(".board")) {
                const tiles = cells(board.querySelector("[stroke='#0005']"));
                const placed = cells(board.querySelector(".placed"));
                marks.push(placed.map((cell) => tiles.includes(cell)));
            }
            document.getElementById("back").click();
        }
        return marks;
    }"""
    marks = page.evaluate(script)
    assert all(map(all, marks))
    assert {2, 3, 4} <= set(map(len, marks))


def test_four_players_are_ranked(page, tool, tmp_path):
    command = [tool, "match", "blokus", "random", "random", "--games=16", "--out", tmp_path / "m"]
    subprocess.run(command, check=True, capture_output=True)
    games = replayed(tool, "blokus", tmp_path / "m")
    tie = next(it for it in games if it["result"] == "draw" and it["scores"]["blue"] == 61)
    open_page(page, tool, tmp_path, "replay", "blokus", write(tmp_path, **tie))
    expect(page.locator("#status")).to_have_text("Blue and red share first place")
    expect(page.locator("#story")).to_contain_text("1. blue (61), 1. red (61), 3. green (56)")


def test_a_review_opens_at_the_turning_point_and_hands_the_game_over(page, tool, tmp_path):
    record = write(tmp_path, moves=SHORTEST_GAME)
    open_page(page, tool, tmp_path, "review", "tetress", record, "--nodes", "9000")
    expect(page.locator("#story")).to_contain_text("Next comes a blunder (dashed): blue's chances")
    expect(page.locator("#turning-point")).to_contain_text("The turning point is move 2")
    counts = [page.locator(name).count() for name in [".advice", ".played", "circle.blunder"]]
    assert counts == [1, 1, 1]
    assert json.loads(downloaded(page, "#branch"))["moves"] == SHORTEST_GAME[:1]
    expect(page.locator("#remark")).to_contain_text("tilewright play tetress tetress-1.jsonl")


def test_a_review_names_the_better_gift(page, tool, tmp_path):
    games = DATA / "tetris2/tests/data/games.jsonl"
    open_page(page, tool, tmp_path, "review", "tetris2", games, "--record", "1", "--nodes", "300")
    script = """(buttons) => buttons.map((button) => {
        button.click();
        return document.getElementById("story").textContent;
    })"""
    notes = " ".join(page.locator("#errors button").evaluate_all(script))
    assert re.search("to give (red|blue) [LJSZTIO] rather than [LJSZTIO]", notes)
