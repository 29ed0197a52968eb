"""Tuning any player's parameters by matches, here or on a cluster."""

from __future__ import annotations

import fnmatch
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from . import _fingerprint, _native, _own_parameters, _resume, _runs, _workers
from ._matches import MatchResult, make_result, match_records
from ._own_parameters import with_parameters
from ._parameters import SEARCH_PARAMETERS, Parameter, from_text
from ._player import Player
from ._position import position_class
from ._progress import ProgressLine
from ._task import Contestant, Hooks, Task, is_program
from ._weights import StrPath

Values: TypeAlias = dict[str, float]
Declaration: TypeAlias = Mapping[str, float | tuple[float, float, float]]

# Steps that are played at once cannot learn from each other.
MOST_STEPS_AT_ONCE = 64


class Tunable(NamedTuple):
    """A player whose parameters can be changed."""

    kind: str
    """Tells it from other players, in a folder."""
    parameters: dict[str, Parameter]
    tuned_by_default: list[str] | None
    """Those that are tuned unless `only` names others, if that is not all of them."""
    make: Callable[[Values], Contestant]
    kept: Sequence[str] = ()
    """Those that the result's file has even if they are named like resources."""


class Conclusion(NamedTuple):
    """How a tuning by play ended."""

    player: Contestant
    parameters: Values
    undecided: list[str]
    rejected: bool
    changes: str
    test: MatchResult | None


def load_parameters(path: StrPath) -> dict[str, float]:
    """Read a file of lines `name = value`, such as the `parameters.toml` of a tuning."""
    return from_text(_native.read_parameters(Path(path)))


def tunable(game: str, player: Contestant, given: Declaration, only: Sequence[str]) -> Tunable:
    """Find a player's parameters. `given` sets their starts and ranges."""
    if isinstance(player, str):
        found = (
            _of_program(game, player)
            if is_program(player)
            else _of_player(game, Player(game, player), given, only)
        )
    elif isinstance(player, Player):
        found = _of_player(game, player, given, only)
    elif callable(player):
        function = player
        if not (own := _of_function(function, given)):
            raise ValueError(
                f"{_own_parameters.name_of(function)} has no parameters; make each weight a "
                "keyword with a default, or give its start in `parameters` if it is an argument"
            )
        found = Tunable(_kind(function), own, None, partial(with_parameters, function), [*own])
    else:
        raise TypeError(f"a player is a spec, a Player or a function, not {player!r}")
    for name, declaration in given.items():
        if name not in found.parameters:
            known = ", ".join(found.parameters) or "none"
            raise ValueError(f"unknown parameter {name!r}; the parameters are {known}")
        found.parameters[name] = _declared(name, declaration, found.parameters[name])
    return found._replace(kept=[*found.kept, *given])


def _declared(name: str, declaration: object, old: Parameter) -> Parameter:
    """Check a start and any range. A fraction frees a whole number, unless that has a range."""
    value, least, most = declaration, old.least, old.most
    if isinstance(declaration, (tuple, list)):
        if len(declaration) != len(Parameter._fields):
            raise ValueError(f"{name} must be a number or (start, least, most), not {declaration}")
        value, least, most = declaration
    if not (isinstance(least, Real) and isinstance(most, Real)):
        raise TypeError(f"the range of {name} must be two numbers, or math.inf, not {declaration}")
    if not old.least <= least <= most <= old.most:
        within = f"rise, within {old.least:g} to {old.most:g}"
        raise ValueError(f"the range of {name} must {within}, not be {least} to {most}")
    start = _own_parameters.number(name, value)
    if isinstance(old.default, float) or (isinstance(start, float) and math.isinf(old.most)):
        return Parameter(float(start), least, most)
    if any(math.isfinite(number) and number != int(number) for number in (start, least, most)):
        raise ValueError(f"{name} takes whole numbers, not {declaration}")
    return Parameter(int(start), least, most)


def _kind(function: object) -> str:
    if isinstance(function, partial):
        return _kind(function.func)
    code = function if hasattr(function, "__code__") else type(function).__call__
    return f"{_own_parameters.name_of(function)}, {_fingerprint.of_code(code)}"


def _of_function(function: Callable[..., Any], given: Declaration) -> dict[str, Parameter]:
    # A keyword with no default takes fractions, whatever it starts as.
    free = Parameter(0.0, -math.inf, math.inf)
    extra = {name: free for name in given if _own_parameters.takes(function, name)}
    return extra | _own_parameters.declared(function)


def _of_spec(game: str, spec: str, weights: Path | None) -> dict[str, Parameter]:
    found = _native.spec_parameters(position_class(game)._Move._game, spec, weights)
    return {
        name: Parameter(int(value) if is_whole else value, least, most)
        for name, value, least, most, is_whole in found
    }


def _of_program(game: str, spec: str) -> Tunable:
    parameters = _of_spec(game, spec, None)
    old = {name: parameter.default for name, parameter in parameters.items()}

    def make(new: Values) -> str:
        changes = [(name, repr(value)) for name, value in new.items() if value != old[name]]
        return _native.with_options(spec, changes)

    return Tunable(make(old), parameters, None, make)


def _of_player(game: str, player: Player, given: Declaration, only: Sequence[str]) -> Tunable:
    recipe = player._recipe
    if recipe.game != game:
        raise ValueError(f"{player.name} plays {recipe.game}, not {game}")
    if is_program(recipe.spec):
        return _of_program(game, recipe.spec)
    if recipe.model is None:
        with recipe.weights_file() as path:
            parameters = _of_spec(game, recipe.spec, path)
        of_search = [name for name in parameters if name in SEARCH_PARAMETERS]
        kind = f"{recipe.spec}, {_fingerprint.of_values(recipe.weights)}"
        return Tunable(kind, parameters, of_search or None, player._with)
    evaluate = recipe.model.evaluate
    own = _of_function(evaluate, {k: v for k, v in given.items() if k not in SEARCH_PARAMETERS})
    search = {
        name: SEARCH_PARAMETERS[name]._replace(default=value)
        for name, value in player.parameters.items()
        if name not in own
    }
    kind = f"{recipe.spec}, {_kind(evaluate)}"
    names_search = any(fnmatch.filter(search, pattern.lower()) for pattern in (*only, *given))
    if own and not names_search:
        # Without the search's, the result can be handed to the function as its keywords.
        search = {}
    elif not names_search:
        _runs.warn(
            f"{_own_parameters.name_of(evaluate)} has no parameters, so the search's are tuned; "
            "to tune a weight, make it a keyword with a default"
        )
    return Tunable(kind, own | search, list(own) or None, player._with, [*own])


@dataclass
class Run:
    """The matches of one call."""

    game: str
    player: Tunable
    options: _runs.RunOptions
    """Those that all its matches have."""
    tell: Callable[[str, int, int | None], object]

    def play(self, settings: Mapping[str, Any]) -> Conclusion:
        """Take the steps that the folder lacks, and play the closing match."""
        kind, parameters, tuned_by_default, _, kept = self.player
        listed = [(name, *it, isinstance(it.default, int)) for name, it in parameters.items()]
        known = position_class(self.game)._Move._game
        with closing(
            _native.Session(known, settings, kind, listed, tuned_by_default, kept)
        ) as session:
            try:
                self._climb(session)
                test = self._test(session)
            except KeyboardInterrupt:
                raise _runs.Interrupted(None, self._values(session.candidate())) from None
            values, undecided, rejected, changes = session.conclude(test.score if test else None)
        result = self._values(values)
        return Conclusion(self.player.make(result), result, undecided, rejected, changes, test)

    def _values(self, changed: Sequence[tuple[str, float]]) -> Values:
        start = {name: parameter.default for name, parameter in self.player.parameters.items()}
        return start | {name: type(start[name])(value) for name, value in changed}

    def _task(
        self, rivals: Mapping[str, Sequence[tuple[str, float]]], games: int, seed: int
    ) -> Task:
        players = [self.player.make(self._values(values)) for values in rivals.values()]
        task = _runs.make_task(self.game, players, games, {**self.options, "seed": seed})
        named = (it._replace(name=name) for it, name in zip(task.players, rivals, strict=True))
        return _resume.settle(replace(task, players=tuple(named)), None, None, _runs.warn)

    def _climb(self, session: _native.Session) -> None:
        with self._workers() as workers:
            while True:
                count = 1 if workers is None else min(max(workers.threads(), 1), MOST_STEPS_AT_ONCE)
                if not (trials := session.trials(count)):
                    return
                # Each step is a shard, which is how workers' results are told apart.
                games = _native.GAMES_PER_STEP * len(trials)
                tasks = [self._task({"plus": a, "minus": b}, games, seed) for seed, a, b in trials]
                with _runs.results_folder(None) as folder:
                    for place, played in enumerate(_play(tasks, workers, folder)):
                        score = make_result(_native.merge([played], None, None, False)).score
                        records = match_records([played], same_builds=False)
                        forfeits = [it.forfeit for it in records if it.forfeit is not None]
                        self.tell("spsa", *session.learn(place, score, forfeits))

    @contextmanager
    def _workers(self) -> Iterator[_workers.Workers | None]:
        cluster = self.options.get("cluster")
        if cluster is None or cluster is False:
            yield None
            return
        sample = self._task({"plus": (), "minus": ()}, 1, 0)
        with _workers.connect(cluster, sample, self.options.get("concurrency")) as workers:
            try:
                yield workers
            finally:
                workers.cancel()

    def _test(self, session: _native.Session) -> MatchResult | None:
        if (games := session.closing_games()) == 0:
            return None
        rivals = {"tuned": session.candidate(), "start": ()}
        task = self._task(rivals, games, session.closing_seed())
        options: _runs.RunOptions = {
            **self.options,
            "progress": lambda done, total: self.tell("test", done, total),
        }
        with _runs.results_folder(None) as folder, ProgressLine(progress=False) as line:
            folders = _runs.play(task, folder, options, line)
            return make_result(_native.merge(folders, None, None, False))


def _play(tasks: list[Task], workers: _workers.Workers | None, folder: Path) -> list[Path]:
    """Play each task's own shard, and give their folders."""
    shards = [(index, len(tasks)) for index in range(1, len(tasks) + 1)]
    for task, shard in zip(tasks, shards, strict=True):
        if workers is None:
            task.play(folder / str(shard[0]), shard, Hooks(lambda *_: None, _runs.warn))
        else:
            alone = replace(task, settings=task.settings._replace(concurrency=1))
            workers.submit(_workers.Job(alone, shard, {}))
    if workers is not None:
        for _ in tasks:
            played = workers.next_played()
            _workers.write_files(folder / str(played.shard[0]), played.files)
    return [folder / str(index) for index, _ in shards]
