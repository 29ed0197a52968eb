import json
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from test_referee import adapted, home  # noqa: F401

import tilewright as tw

MANUAL = (Path(__file__).parents[2] / "docs/tuning.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)

AGENT = """
from referee.game import Coord, PlaceAction
from tilewright import tetress
from settings import DERIVED

BOARD_N = 11
WEIGHTS = {"room": 1.5, "tokens": -2}
STEPS = [0, 1, -1]
SCALES = 0.5, 2
nodes = 0

class Agent:
    caution = 3

    def __init__(self, color, **referee):
        pass

    def update(self, color, action, **referee):
        pass

    def action(self, weight=WEIGHTS["tokens"], **referee):
        raise RuntimeError(f"playing with {DERIVED}, {weight}, {self.caution}, {SCALES}")
"""


def cramper(position, room=0.0, sample=6, idle=2.0):
    """It is best with a positive `room`."""
    moves = position.legal_moves()
    moves = moves[:: len(moves) // sample + 1]
    return max(moves, key=lambda move: -room * position.play(move).count_moves())


class Cramper:
    room = 1.0

    def __init__(self):
        self.sample = 6

    def __call__(self, position):
        return cramper(position, self.room, self.sample)


def test_a_function_is_tuned_and_resumed(tmp_path):
    options = {"player": cramper, "freeze": ["sample"], "out": tmp_path}
    tw.tune("tetress", spsa=4, test_games=0, **options)
    stages = []
    tuned = tw.tune("tetress", spsa=8, test_games=20, progress=stages.append, **options)
    assert stages[0][:3] == ("spsa", 5, 8)
    assert tuned.parameters["room"] > 0
    assert tuned.parameters["sample"] == 6
    assert tuned.test.score > 0.5
    assert "idle" in tuned.undecided
    assert tuned.weights is None
    assert tuned.player.keywords == tw.load_parameters(tmp_path / "parameters.toml")
    with pytest.raises(ValueError, match=r"is room=0.0,idle=2.0, not room=3.0,idle=2.0"):
        tw.tune("tetress", spsa=8, parameters={"room": 3}, **options)


def test_an_objects_numbers_are_tuned_on_copies():
    bot = Cramper()
    options = {"parameters": {"sample": (3, 2, 4)}, "spsa": 2, "test_games": 0}
    tuned = tw.tune("tetress", player=bot, **options)
    assert vars(bot) == {"sample": 6}
    assert vars(tuned.player) == tuned.parameters
    assert tuned.player.sample in (2, 3, 4)


def test_numbers_in_collections_and_slots_are_parameters():
    @dataclass(frozen=True, slots=True)
    class Bot:
        weights: dict
        scales: np.ndarray

        def choose(self, position, sizes=(3, 4)):
            return cramper(position, self.weights["room"] * self.scales[0], sizes[0])

    bot = Bot({"room": 1.0}, np.ones(1))
    start = {"weights.room": 2.0, "scales.0": 3.0, "sizes.0": 2, "sizes.1": 5}
    tuned = tw.tune("tetress", player=bot.choose, parameters=start, spsa=0, test_games=0)
    assert tuned.parameters == start
    changed = tuned.player.func.__self__
    assert (changed.weights, [*changed.scales]) == ({"room": 2}, [3])
    assert tuned.player.keywords == {"sizes": (2, 5)}
    assert (bot.weights, [*bot.scales]) == ({"room": 1}, [1])
    with pytest.raises(ValueError, match="keyword with a default"):
        tw.tune("tetress", player=lambda position: cramper(position))


def test_the_file_of_the_result_gives_the_player_that_was_tested(tmp_path):
    class Deep(Cramper):
        depth, steps = 2, np.arange(2)

    start = {"depth": 3, "steps.0": 0.5}
    tuned = tw.tune("tetress", player=Deep(), parameters=start, spsa=0, test_games=0, out=tmp_path)
    saved = tw.load_parameters(tmp_path / "parameters.toml")
    assert saved == tuned.parameters
    again = tw.with_parameters(Deep(), saved)
    assert (saved["room"], again.depth, [*again.steps]) == (1, 3, [0.5, 1])


def test_a_weighted_sum_is_tuned_and_not_its_search():
    def terms(batch):
        return {"lead": batch.terms[:, 3]}

    options = {"spsa": 0, "test_games": 0}
    player = tw.Player("tetress", evaluate=tw.WeightedSum(terms, {"lead": 1}))
    tuned = tw.tune("tetress", player=player, only=["weights.*"], **options)
    assert tuned.parameters == {"weights.lead": 1.0}
    with pytest.warns(UserWarning, match="the search's are tuned"):
        tw.tune("tetress", player=tw.Player("tetress", evaluate=terms), **options)


def test_steps_are_played_on_workers():
    options = {"only": ["lead"], "nodes": 1, "cluster": True, "concurrency": 2, "test_games": 0}
    tuned = tw.tune("tetress", player="mobility:lead=-30,hash=1", spsa=5, **options)
    assert -30 < tuned.weights.terms["lead"] == pytest.approx(tuned.parameters["lead"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": ["rom"]}, "the parameters are room, sample, idle"),
        ({"parameters": {"rom": 1}}, "the parameters are room, sample, idle"),
        ({"parameters": {"room": (5, 0, 1)}}, "room must be a number from 0 to 1, not 5"),
        ({"parameters": {"room": (0, 1, -1)}}, "the range of room must rise"),
        ({"freeze": ["*"]}, "nothing to tune"),
        ({"epochs": 3}, "epochs is for a fit"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        tw.tune("tetress", player=cramper, **options)


def test_the_manuals_function_is_tuned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[0], {})
    assert json.loads((tmp_path / "my-tuning/spsa.json").read_text())["steps_done"] == 1


def test_the_manuals_program_is_tuned(tmp_path):
    (tmp_path / "engine.py").write_text(EXAMPLES[1])
    command = shlex.join([sys.executable, str(tmp_path / "engine.py")])
    options = {"spsa": 1, "test_games": 0, "concurrency": 1}
    tuned = tw.tune("tetress", player=f"cmd[Tokens=20]:{command}", freeze=["Tokens"], **options)
    assert tuned.parameters.keys() == {"Room", "Tokens"}
    assert "forfeit" not in tuned.changes
    assert tuned.player.startswith("cmd[Tokens=20")


def test_an_agents_constants_are_options(home):  # noqa: F811
    (home / "plain_agent.py").write_text(AGENT)
    (home / "settings.py").write_text("BASE: float = 0.5\nDERIVED = 2 * BASE\n")

    def play(options):
        agent = adapted(f"{home}/plain_agent").replace("cmd", f"cmd[{options}]", 1)
        return tw.match("tetress", [agent, "random"], games=1, clock=60).records[0].forfeit

    assert "with 8.0, 7, -1, (0.0, 2)" in play("base=4,WEIGHTS.tokens=7,caution=-1,SCALES.0=0")
    offered = "WEIGHTS.room, WEIGHTS.tokens, SCALES.0, SCALES.1, caution, BASE$"
    with pytest.raises(ValueError, match=f"it offers {offered}"):
        play("BOARD_N=9")
