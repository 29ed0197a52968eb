"""The page on a phone."""

import pytest
from steps import SHORTEST_GAME, expect, place_of, write

WIDTH, HEIGHT = 390, 720


@pytest.fixture
def device(browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright has no touch screen for Firefox")
    return {"viewport": {"width": WIDTH, "height": HEIGHT}, "has_touch": True, "is_mobile": True}


def test_a_tap_shows_a_move_and_a_second_plays_it(page, serve):
    page.goto(serve("blokus-duo"))
    page.touchscreen.tap(*place_of(page, 4, 4))
    expect(page.locator(".ghost.fits")).to_have_count(1)
    expect(page.locator("#prompt")).to_contain_text("Tap it again")
    expect(page.locator("#caption")).to_have_text("The start")
    page.touchscreen.tap(*place_of(page, 4, 4))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    for name in ["#board", "#hand", "#rotate", "#undo", "#slider", "#review"]:
        box = page.locator(name).bounding_box()
        assert box["x"] + box["width"] <= WIDTH, name
        assert box["y"] + box["height"] <= HEIGHT, name
        assert box["height"] >= 44, name


def test_a_tap_on_the_next_cell_nudges_the_piece(page, serve):
    page.goto(serve("tetress"))
    page.get_by_title("O", exact=True).tap()
    outlines = set()
    for row, column in [(5, 5), (5, 6), (5, 5), (6, 5), (5, 5), (4, 5), (5, 5), (5, 4)]:
        page.touchscreen.tap(*place_of(page, row, column))
        outlines.add(page.locator(".ghost.fits").get_attribute("d"))
    assert len(outlines) == 5
    expect(page.locator("#caption")).to_have_text("The start")
    page.get_by_title("I", exact=True).tap()
    expect(page.locator("#prompt")).to_be_empty()


def test_tapping_an_error_brings_the_board_into_view(page, serve, tmp_path):
    page.goto(serve("tetress", write(tmp_path, moves=SHORTEST_GAME)))
    page.tap("#errors .blunder")
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)


def test_tetris2_is_played_by_tapping(page, serve):
    page.goto(serve("tetris2", "--first-piece", "T", "--player", "random"))
    expect(page.locator("#hint")).to_be_enabled()
    page.tap("#rotate")
    page.touchscreen.tap(*place_of(page, 5, 2))
    page.touchscreen.tap(*place_of(page, 9, 2))
    expect(page.locator("#prompt")).to_have_text("Now choose what to give blue.")
    page.get_by_title("S", exact=True).tap()
    expect(page.locator("#caption")).to_contain_text("red placed T and gave S")
    for name in ["#board", "#entries", "#place"]:
        expect(page.locator(name)).to_be_in_viewport(ratio=1)


def test_a_hint_is_played_from_any_of_its_cells(page, serve):
    page.goto(serve("tetress"))
    expect(page.locator("#hint")).to_be_enabled()
    with page.expect_response(lambda reply: '"think"' in (reply.request.post_data or "")) as reply:
        page.tap("#hint")
    hint = reply.value.json()["answer"]["words"][0]
    expect(page.locator(".advice")).to_have_count(1)
    page.touchscreen.tap(*place_of(page, *map(int, hint.split(",")[-1].split("-"))))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    page.tap("#back")
    expect(page.locator("#caption code")).to_have_text(hint)
