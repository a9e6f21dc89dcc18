"""Benchmarks of `champion`: what it makes of an opponent's habits over series of 100 duels."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.game.notation import Layout
from simcli.game.placer import ADAPTIVE, UNIFORM, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.jobs.bench.games import ALLOWED, APART, RUSSIAN, SEA_NAMES, mean_shots
from simcli.jobs.bench.measure import Measurement, on_cores, scaled, seconds_for
from simcli.players.series import Series, Supervision
from simcli.players.spec import parse_specs
from simcli.settings.contest import Contest
from simcli.stats.duels import series_record
from simcli.stats.inference import mean_interval

_SERIES, _DUELS, _AFTER_BAIT = 100, Contest.duels, 40
_EDGE = Placer("edge")

Habit = Callable[[int], Placer]  # by the number of the series


def _listed(layouts: Iterable[Layout]) -> Placer:
    ends_of = sea_for(ALLOWED).ends_of
    return Placer("listed", bytes(end for ships in layouts for s in ships for end in ends_of(s)))


def _dealt(series: int, placer: Placer = UNIFORM) -> Iterator[Layout]:
    return (sea_for(ALLOWED).deal(series, game, placer) for game in itertools.count())


def _in_turn(count: int) -> Habit:
    return lambda series: _listed(itertools.islice(_dealt(series), count))


def _bait(series: int) -> Placer:
    """On the edge for half the series, and then never."""
    inland = (
        layout
        for layout in _dealt(series)
        if all(0 < line < 9 for ship in layout for end in ship for line in end)
    )
    halves = (itertools.islice(half, _DUELS // 2) for half in (_dealt(series, _EDGE), inland))
    return _listed(itertools.chain(*halves))


def _play(opponent: str, habit: Habit, series: int, rules: Rules = ALLOWED) -> NDArray[Any]:
    """The champion's records, [series, duel]."""
    field, tables = parse_specs(["champion", f"other={opponent}"]), []
    for number in range(series):
        sea = rules.board, rules.fleet, rules.sunk
        contest = Contest(field, *sea, placer=habit(number), touching=rules.touching)
        sides, terms = contest.sides(number), contest.terms(number)
        tables.append(Series(number, sides, terms, Supervision(sharers=2)).play().table)
    return np.frombuffer(b"".join(tables), series_record(contest))[..., 0]


def share_won(name: str, won: NDArray[Any], at_least: float | None = None) -> Measurement:
    """`won` is [series, duel]."""
    rates = 100 * won.mean(axis=1)
    low, high = mean_interval(float(rates.mean()), float(rates.std(ddof=1)), len(rates))
    note = f"95%: {low:.1f} to {high:.1f}; {len(rates)} series"
    return Measurement(name, float(rates.mean()), "% won", at_least, note=note)


def champion(scale: float) -> Iterator[Measurement]:
    series = scaled(_SERIES, scale)
    habits: dict[str, tuple[Habit, float]] = {
        "edge": (lambda _: _EDGE, 25.0),
        "one layout": (_in_turn(1), 17.5),
        "five in turn": (_in_turn(5), 21.0),
        "uniform": (lambda _: UNIFORM, 44.5),
        "adaptive": (lambda _: ADAPTIVE, 47.0),
        "after bait": (_bait, 47.0),
    }
    for name, (habit, at_most) in habits.items():
        # An opponent that fires at random hardly ever cuts a game short.
        shots = _play("random", habit, series)["shots"][:, -_AFTER_BAIT * (habit is _bait) :]
        yield mean_shots(f"champion, {name}", shots.mean(axis=1), at_most)
    for opponent, rules, count, at_least in (
        ("hard", ALLOWED, series, 90),
        ("expert", ALLOWED, series, 80),
        ("expert", APART, series, 50),
        ("expert", RUSSIAN, scaled(4, scale), 50),
    ):
        records = _play(opponent, lambda _: UNIFORM, count, rules)
        yield share_won(
            f"champion against {opponent}, {SEA_NAMES[rules]}", records["won"], at_least
        )
    with on_cores(1):
        series = scaled(20, scale)
        seconds = seconds_for(lambda: _play("champion", lambda _: UNIFORM, series))
    yield Measurement("champion against itself", series * _DUELS / seconds, "duels/s", 300)
