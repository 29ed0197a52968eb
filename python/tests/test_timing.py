"""Timing a move generator."""

import pytest

from tilewright import samegame, time_generator


def test_each_phase_is_timed_on_positions_that_were_prepared_once():
    prepared = []

    def prepare(line):
        prepared.append(samegame.Position(line))
        return prepared[-1]

    timings = time_generator("samegame", samegame.Position.legal_moves, prepare=prepare, time=0.01)
    assert [timing.phase for timing in timings] == ["early", "middle", "late"]
    assert sum(timing.paths for timing in timings) == sum(it.perft(1) for it in prepared)
    assert "times as fast" in str(timings[0])


def test_an_exception_of_the_function_comes_through():
    with pytest.raises(ZeroDivisionError):
        time_generator("samegame", divide=lambda line, depth: depth // 0)
    with pytest.raises(ValueError, match="give moves or divide"):
        time_generator("samegame")
