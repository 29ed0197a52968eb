import json
import re
from pathlib import Path

import numpy as np
import pytest

import tilewright
from tilewright import fit, fit_csv


def terms(batch):
    return {"room": np.sqrt(batch.move_counts), "late": batch.extras[:, 0] > 20}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    return folder, tilewright.match("tetress", ["greedy", "random"], games=60, out=folder)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/fitting.md").read_text()
    monkeypatch.chdir(tmp_path)
    examples, names = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {}
    assert len(examples) == 2
    for example in examples:
        exec(example, names)
    assert list(json.loads(Path("weights.json").read_text())) == [*names["start"]]


def test_a_match_teaches_that_room_is_good(played, tmp_path):
    for data in played:
        fitted = fit("tetress", terms, data, start={"late": 0.25}, freeze="late", player=None)
        assert fitted.weights["room"] > fitted.errors["room"] > 0
        assert (fitted.weights["late"], fitted.errors["late"]) == (0.25, None)
    fitted.save(tmp_path / "weights.toml")
    again = fit("tetress", terms, data, start=tmp_path / "weights.toml", player=None)
    assert [term["start"] for term in again.details["terms"]] == [*fitted.weights.values()]


@pytest.mark.parametrize("game", ["tetress", "tetris2"])
def test_a_match_teaches_the_same_as_its_folder(game, tmp_path):
    result = tilewright.match(game, ["random", "random"], games=42, out=tmp_path)
    fits = [fit(game, terms, data, player=None).details for data in (result, tmp_path)]
    assert fits[0]["positions"] == fits[1]["positions"]


def test_scores_that_foretell_nothing_are_left_out(tmp_path):
    def blank(batch):
        return np.zeros(len(batch))

    player = tilewright.Player("tetress", evaluate=blank)
    games = tilewright.selfplay("tetress", player, games=40, depth=1, random_moves=0)
    blended, results = (fit("tetress", terms, games, lambda_=it, player=None) for it in (0.5, 1))
    assert blended.weights == pytest.approx(results.weights, rel=0.2)


@pytest.mark.parametrize("good_room", [-1, 1])
def test_the_closing_match_decides(played, good_room):
    def player(weights):
        return "greedy" if weights["room"] * good_room > 0 else "random"

    start = {"room": -1.0, "late": 0.0}
    fitted = fit("tetress", terms, played[0], start=start, player=player, test_games=10)
    assert fitted.test.games == 10
    assert fitted.kept_start == (fitted.weights == start) == (good_room < 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": {"rom": 1}}, "the terms are room, late"),
        ({"freeze": ["rom"]}, "room, late"),
        ({"terms": lambda batch: {"a": batch.points}}, "the term 'a' must be"),
        ({"terms": lambda batch: {"a": np.nan}}, 'the term "a" is NaN in the position'),
        ({"games": 100}, "for a fit without data"),
    ],
)
def test_mistakes_are_named(played, options, message):
    with pytest.raises(ValueError, match=message):
        fit("tetress", **{"terms": terms, **options}, data=played[0], player=None)


def test_a_missing_table_is_an_os_error():
    with pytest.raises(OSError, match="no-such"):
        fit_csv("no-such.csv")
