import random
import signal

import pytest

import tilewright as tw

GAMES = [tw.tetress, tw.blokus_duo, tw.blokus, tw.blokus_two, tw.tetris2, tw.samegame]


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_raises():
    """A shell starts a background job deaf to Ctrl-C, and then the tests of it would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=GAMES, ids=lambda game: game.Position.GAME)
def game(request):
    return request.param


@pytest.fixture
def random_game(game):
    """Every position of one seeded game."""
    dice, positions = random.Random(1), [game.Position()]
    while not (now := positions[-1]).is_over():
        positions.append(now.play(*(dice.choice(now.legal_moves(side)) for side in now.movers)))
    return positions
