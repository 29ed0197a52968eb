import pytest

from tilewright import check_generator, perft_suite, samegame


def moves(line):
    return samegame.Position(line).legal_moves()


def play(line, move):
    return samegame.Position(line).play(move).text()


def test_a_right_generator_passes_and_covers_every_rule():
    check = check_generator("samegame", moves, play=play)
    assert check, str(check)
    assert min(check.rules.values()) > 0
    assert check.left_out == ["points, which your generator does not give"]


def test_each_kind_of_function_is_told_its_bug():
    def divide(line, depth):
        position = samegame.Position(line)
        return {move: position.play(move).perft(depth - 1) or 1 for move in moves(line)}

    def points(line, move):
        return samegame.Position(line).play(move).score % 1000

    assert "scores" in check_generator("samegame", points=points).difference.rule
    assert "ends the game" in check_generator("samegame", divide=divide).difference.fault
    check = check_generator("samegame", lambda line: moves(line)[1:])
    assert not check
    assert check.difference.fault == f"leaves out the legal move {check.difference.move}"


def test_an_exception_is_reported_and_an_interruption_is_raised():
    def interrupted(line):
        raise KeyboardInterrupt

    assert "ZeroDivisionError" in str(check_generator("samegame", lambda line: 1 / 0))
    with pytest.raises(KeyboardInterrupt):
        check_generator("samegame", interrupted)
    with pytest.raises(ValueError, match="at least one"):
        check_generator("samegame")


def test_the_suite_lists_positions_with_their_counts():
    line, counts = perft_suite("samegame")[-1]
    assert samegame.Position(line).perft(len(counts)) == counts[-1]
