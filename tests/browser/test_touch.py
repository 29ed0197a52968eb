"""The page on a phone."""

import pytest
from steps import expect, place_of

WIDTH, HEIGHT = 390, 720


@pytest.fixture
def device():
    return {"viewport": {"width": WIDTH, "height": HEIGHT}, "has_touch": True, "is_mobile": True}


def test_a_tap_shows_a_move_and_a_second_plays_it(page, serve):
    page.goto(serve("blokus-duo"))
    page.touchscreen.tap(*place_of(page, 4, 4))
    expect(page.locator(".ghost.fits")).to_have_count(1)
    expect(page.locator("#remark")).to_contain_text("Tap it again")
    expect(page.locator("#caption")).to_have_text("The start")
    page.touchscreen.tap(*place_of(page, 4, 4))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    for name in ["#board", "#hand", "#rotate", "#undo", "#slider", "#review", "#level"]:
        box = page.locator(name).bounding_box()
        assert box["x"] + box["width"] <= WIDTH, name
        assert box["y"] + box["height"] <= HEIGHT, name


def test_a_hint_is_played_from_any_of_its_cells(page, serve):
    page.goto(serve("tetress"))
    with page.expect_response(lambda reply: '"think"' in (reply.request.post_data or "")) as reply:
        page.tap("#hint")
    hint = reply.value.json()
    expect(page.locator(".advice")).to_have_count(1)
    page.touchscreen.tap(*place_of(page, *map(int, hint.split(",")[-1].split("-"))))
    expect(page.locator("#caption")).to_contain_text("Move 2 of 2")
    page.tap("#back")
    expect(page.locator("#caption code")).to_have_text(hint)
