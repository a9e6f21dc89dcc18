"""The benchmarks. They go through the command line, unless it cannot reach what they measure."""

import importlib.util
import itertools
import json
import logging
import math
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simcli.game.notation import layout_text
from simcli.game.placer import UNIFORM, Placer
from simcli.game.referee import Referee
from simcli.game.rules import TOUCHING, Firing, Rules, Touching
from simcli.game.sea import sea_for
from simcli.jobs import bench_bots
from simcli.jobs.bench import OURS, Bench, Case, Measurement, best_rate
from simcli.stats.inference import mean_interval

Results = Iterator[Measurement]

_SEAS = {
    "allowed": "--touching allowed",
    "apart": "--touching apart",
    "russian": "russian",
    "german": "german",
    "sploosh": "sploosh",
    "15x15": "--board 15x15 --touching allowed",
    "german, silent": "german --touching allowed --sunk silent",
}
_COUNTED = [
    *((touching, Rules(touching=touching), 20) for touching in TOUCHING),
    ("russian", Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart"), 3000),
    ("german", Rules(fleet=(5, 4, 4, 3, 3, 3, 2, 2, 2, 2), touching="apart"), 3000),
]
_LIMITS = [("sploosh", 24, 200_000), ("allowed", 44, 100_000), ("russian", 55, 20_000)]
_LEVELS = ("random", "easy", "hunt", "normal", "wary", "hard", "montecarlo", "exact", "expert")
_RUN_HARD = "run -s hard --touching allowed --games"
_CONTEST_HARD = "contest -s hard -s twin=hard --series"
_DUELS, _FRESH_SEED = 100, 100  # the salvos and the search for a limit were tuned on other seeds

_TIME_SHOTS = """
import simcli, time

run = simcli.load("run")
run.shots(games=1)
start = time.perf_counter()
run.shots()
print(time.perf_counter() - start)
"""


def _mean(name: str, sample: ArrayLike, unit: str, at_most: float | None = None) -> Measurement:
    values = np.asarray(sample, float)
    low, high = mean_interval(values.mean(), values.std(ddof=1), len(values))
    note = f"95%: {low:.3f} to {high:.3f}; n = {len(values):,}"
    return Measurement(name, float(values.mean()), unit, at_most=at_most, note=note)


def _play(
    spec: str, sea: str, games: int, shots: float | None = None, rate: float | None = None
) -> Case:
    """Measures one strategy from a cold start. `shots` and `rate` are its targets."""

    def case(bench: Bench) -> Results:
        name, count = f"{spec}, {sea}", bench.scaled(games)
        bench.play(f"run {_SEAS[sea]} -s {spec} --firing single --games {count}")
        yield _mean(name, bench.table("games").shots, "shots", shots)
        yield Measurement(name, count / bench.worker_seconds(), "games/s", rate)

    return case


def _sunk_rule(specs: Sequence[str], sea: str, games: int, rule: str, bench: Bench) -> Results:
    """Measures the shots under a sunk rule, and what `length` adds on the same layouts."""
    shots = {}
    for sunk in (rule, "length"):
        flags = f"-s {' -s '.join(specs)} --sunk {sunk} --games {bench.scaled(games)}"
        bench.play(f"run {_SEAS[sea]} {flags} --firing single", cores=2)
        shots[sunk] = bench.table("games").set_index(["strategy", "game"]).shots
    added = shots["length"] - shots[rule]
    for spec in specs:
        yield _mean(f"{spec}, {sea}, {rule}", shots[rule][spec], "shots")
        yield _mean(f"{spec}, {sea}, length less {rule}", added[spec], "shots")


def _limit(sea: str, limit: int, games: int, bench: Bench) -> Results:
    """Measures how many more games `expert` clears by playing for a limit, on the same layouts."""
    cleared = {}
    for aim in (limit, "none"):
        flags = f"--shot-limit {aim} --games {bench.scaled(games)} --seed {_FRESH_SEED}"
        bench.play(f"run {_SEAS[sea]} -s expert --firing single {flags}")
        cleared[aim] = 100 * (bench.table("games").shots <= limit)
    yield _mean(f"expert, {sea}, within {limit}", cleared[limit], "% cleared")
    yield _mean(f"expert, {sea}, over its usual shots", cleared[limit] - cleared["none"], "points")


def _timed(name: str, arguments: str, bench: Bench, cores: int = 1) -> Results:
    usage = bench.time(arguments, cores)
    yield Measurement(name, usage.seconds, "s")
    yield Measurement(f"{name}, memory", usage.megabytes, "MB")


def _commands(bench: Bench) -> Results:
    seconds = statistics.median(bench.time("--help").seconds for _ in range(5))
    yield Measurement("battlesim --help", seconds, "s", at_most=0.2, note="median of 5")
    name, games = "run -s hard, CSV written", bench.scaled(1_000_000)
    usage = bench.play(f"{_RUN_HARD} {games}")
    yield Measurement(name, games / usage.seconds, "games/s", 125_000, note=f"{games:,} games")
    yield Measurement(f"{name}, memory", usage.megabytes, "MB")
    yield from _timed("report of that run", "report run", bench, cores=2)
    tournament = f"run --games {bench.scaled(2000)} --out default"
    yield from _timed("default tournament", tournament, bench, cores=2)
    yield from _timed("report of the tournament", "report default", bench, cores=2)


def _compare(bench: Bench) -> Results:
    """Times `compare` on two runs in which every row is a different game, its worst case."""
    flags = f"--touching allowed --firing single --games {bench.scaled(1_000_000)}"
    for kind in ("random", "hunt"):
        bench.time(f"run -s bot={kind} {flags} --out {kind}", cores=2)
    yield from _timed("compare", "compare random hunt", bench)


def _two_workers(spec: str, games: int, bench: Bench) -> Results:
    run = f"run -s {spec} --touching allowed --games {bench.scaled(games)}"
    one, two = (bench.play(f"{run} --workers {count}", count).seconds for count in (1, 2))
    yield Measurement(f"two workers, {spec}", one / two, "x one", at_least=1.8)


def _ten_times(command: str, count: int, noun: str, bench: Bench) -> Results:
    """Compares the memory and rate of `command COUNT` with those of ten times the count."""
    count = bench.scaled(count)
    idle, short, long = (bench.play(f"{command} {n}", cores=2) for n in (1, count, 10 * count))
    name, unit = f"{10 * count:,} {noun}", f"x {count:,}"
    memory, note = long.megabytes / short.megabytes, f"{long.megabytes:.0f} MB"
    yield Measurement(f"{name}, memory", memory, unit, at_most=1.1, note=note)
    # Start-up would flatter the longer run. In a shortened benchmark it may be all that there is.
    start = min(idle.seconds, short.seconds / 2, long.seconds / 2)
    rate, base = 10 * count / (long.seconds - start), count / (short.seconds - start)
    yield Measurement(f"{name}, rate", rate / base, unit, 0.9, note=f"{rate:,.0f} {noun}/s")


def _contests(bench: Bench) -> Results:
    series = bench.scaled(5000)
    seconds = bench.play(f"{_CONTEST_HARD} {series}").seconds
    yield Measurement("hard against hard, CSV written", series * _DUELS / seconds, "duels/s")
    series = bench.scaled(20)
    bench.play(f"contest -s champion -s other=champion --series {series}")
    rate = series * _DUELS / bench.worker_seconds()
    yield Measurement("champion against itself", rate, "duels/s", at_least=300)


def _champion_wins(name: str, flags: str, series: int, bench: Bench) -> Results:
    bench.play(f"contest {flags} --series {bench.scaled(series)}", cores=2)
    duels = bench.table("duels")
    won = (duels.winner != "other").groupby(duels.series).mean()
    yield _mean(f"champion against {name}", 100 * won, "% won")


def _champion_contests(bench: Bench) -> Results:
    for name in "hunt", "normal", "wary", "hard":
        yield from _champion_wins(name, f"-s champion -s other={name}", 100, bench)
    for sea, series in ("allowed", 100), ("apart", 100), ("russian", 4):
        flags = f"{_SEAS[sea]} -s champion -s other=expert"
        yield from _champion_wins(f"expert, {sea}", flags, series, bench)


def _listed_layouts(style: str, seed: int) -> list[str]:
    """Returns one series of layouts, for a way of hiding that no placer has."""
    deal = partial(sea_for(Rules()).deal, seed)
    if style == "after bait":  # on the edge for half the series, and then never
        uniform = map(deal, itertools.count())
        inland = (s for s in uniform if all(0 < n < 9 for ship in s for end in ship for n in end))
        layouts = [deal(game, Placer("edge")) for game in range(_DUELS // 2)]
        layouts += itertools.islice(inland, _DUELS // 2)
    else:
        layouts = [deal(game % (5 if style == "five in turn" else 1)) for game in range(_DUELS)]
    return [f"{layout_text(layout)}\n" for layout in layouts]


def _champion_shots(bench: Bench) -> Results:
    """Measures champion against each way of hiding. A random opponent rarely wins first."""
    series, listed = min(300, bench.scaled(100)), ("one layout", "five in turn", "after bait")
    targets = (17.5, 21, 47, 25, 44.5, 47)
    for style, target in zip((*listed, "edge", "uniform", "adaptive"), targets, strict=True):
        if style in listed:
            lines = (line for seed in range(series) for line in _listed_layouts(style, seed))
            (bench.folder / "layouts.txt").write_text("".join(lines))
        placer = "file:layouts.txt" if style in listed else style
        bench.play(f"contest -s champion -s other=random --placer {placer} --series {series}", 2)
        duels = bench.table("duels").query("duel >= 60" if style == "after bait" else "duel >= 0")
        shots = duels.first_shots.where(duels["first"] == "champion", duels.second_shots)
        yield _mean(f"champion, {style}", shots.groupby(duels.series).mean(), "shots", target)


def turns_taken(name: str, firing: Firing, games: int) -> Iterator[int]:
    """Yields a built-in's turns to sink each classic fleet, with nobody firing back."""
    sea = sea_for(Rules())
    player = sea.build.Player(sea.tables, name, {})
    for game in range(games):
        referee = Referee(sea.rules, sea.deal(_FRESH_SEED, game), firing=firing)
        player.start(_FRESH_SEED, game)
        while not referee.state.won:
            cells = [sea.cells[cell] for cell in player.choose_salvo(referee.state.due, False)]
            for shot in referee.answer_salvo(cells):
                player.record(sea.fields_of(shot))
        yield referee.state.turn


def _salvo(bench: Bench) -> Results:
    for name, firing in itertools.product(_LEVELS, ("salvo:5", "salvo:3")):
        yield _mean(
            f"{name}, {firing}", [*turns_taken(name, firing, bench.scaled(20_000))], "turns"
        )
    for firing in ("single", "salvo", "salvo:5", "salvo:3"):
        flags = f"-s other=expert --firing {firing} --seed {_FRESH_SEED}"
        bench.play(f"contest -s one=expert {flags} --series {bench.scaled(400)}")
        name, duels = f"expert against itself, {firing}", bench.table("duels")
        won = (duels.winner == duels["first"]).groupby(duels.series).mean()
        yield _mean(f"{name}, firing first", 100 * won, "% won")
        yield Measurement(name, len(duels) / bench.worker_seconds(), "duels/s")
        yield from _champion_wins(f"expert, {firing}", f"-s one=champion {flags}", 100, bench)


def _luck(bench: Bench) -> Results:
    specs = ("hard", "exact", "expert", "normal", "hunt", "easy", "random")
    count = max(20, bench.scaled(3000))
    for sunk in ("reveal", "length", "named"):
        flags = f"-s {' -s '.join(specs)} --sunk {sunk} --firing single --games {count}"
        bench.play(f"run {flags} --adjust-luck", cores=2)
        for (spec, touching), games in bench.table("games").groupby(["strategy", "touching"]):
            factor = np.var(games.shots) / np.var(games.shots - games.luck)
            yield Measurement(f"variance removed, {spec}, {touching}, {sunk}", float(factor), "x")
    for spec, touching in itertools.product(("hard", "random"), TOUCHING):
        flags = f"-s {spec} --touching {touching} --firing single --games {count}"
        bench.play(f"run {flags} --adjust-luck")
        yield Measurement(f"luck of {spec}, {touching}", count / bench.worker_seconds(), "games/s")
    for name, flag in ("plain", ""), ("adjusted", "--adjust-luck"):
        compare = f"compare -s hard -s expert {flag} --format json --seed"
        outputs = (bench.time(f"{compare} {seed}", 2).output for seed in range(bench.scaled(20)))
        needed = statistics.median(json.loads(output)["rows"][0]["n_new"] for output in outputs)
        yield Measurement(f"hard against expert, {name}", needed, "games", note="median of seeds")


def _fairness(bench: Bench) -> Results:
    """Checks that luck averages zero, over both touching rules under `reveal` and `length`."""
    seas = [sea_for(Rules(touching=t, sunk=s)) for t in TOUCHING for s in ("reveal", "length")]
    games = range(bench.scaled(1_000_000))
    for name in ("hard", "hunt", "perverse", "perverse, giving up"):
        luck = []
        for sea, first in zip(itertools.cycle(seas), games[::2000]):
            assessor, dealer = sea.build.Assessor(sea.tables, 1), sea.dealer(UNIFORM)
            chunk, enough = games[first : first + 2000], math.inf if name == "perverse" else 1
            if name in _LEVELS:
                player = sea.build.Player(sea.tables, name, {})
                moves = player.play(dealer, 0, first, len(chunk), True)[1]
            else:
                layouts = {game: dealer.deal(0, game) for game in chunk}
                moves = [(s, assessor.play_perversely(s, 0, g, enough)) for g, s in layouts.items()]
            luck += [assessor.assess(*m, 0, game)[0] for game, m in zip(chunk, moves, strict=True)]
        mean, error = statistics.fmean(luck), statistics.stdev(luck) / math.sqrt(len(luck))
        note = f"over {len(luck):,} games, {mean:+.4f} ± {error:.4f} shots"
        yield Measurement(f"mean luck, {name}", abs(mean) / error, "errors", at_most=3.5, note=note)


def _sampler(touching: Touching, bench: Bench) -> Results:
    sea = sea_for(Rules(touching=touching))
    sampler = sea.build.Sampler(sea.position(), 10_000, 0)

    def fill_pool() -> int:
        sampler.reset()
        return sampler.update()

    plain_loop = partial(sea.tables.try_layouts, 10_000_000, 10_000)
    for name, step in ("sampler", fill_pool), ("plain C loop", plain_loop):
        yield Measurement(f"{name}, {touching}", best_rate(step, bench.scale) / 1e6, "M layouts/s")


def _counter(name: str, rules: Rules, most_ms: float, bench: Bench) -> Results:
    sea = sea_for(rules)
    rate = best_rate(lambda: sea.position().odds(10**6, 1, 0)[0] > 0, bench.scale)
    yield Measurement(f"counting, {name}", 1000 / rate, "ms", at_most=most_ms)


def _shots(bench: Bench) -> Results:
    python = replace(bench, command=[sys.executable, "-c", _TIME_SHOTS])
    for name, flag in ("played again", ""), ("recorded", "--record"):
        bench.play(f"{_RUN_HARD} {bench.scaled(2000)} {flag}")
        yield Measurement(f"shots, {name}", float(python.time("").output), "s")


def _gym(bench: Bench) -> Results:
    """Times environments that fire in a fixed random order. A reset counts as no step."""
    if not importlib.util.find_spec("gymnasium"):
        logging.getLogger(__name__).warning("gym is left out: it needs the extra [gym]")
        return
    import gymnasium

    name = "simcli.gym:Battleship-v0"
    env, envs = gymnasium.make(name), gymnasium.make_vec(name, 256)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(100), (256, 1)), axis=1)
    actions, batches = list(orders[0]), list(orders.T.copy())

    def episode() -> int:
        env.reset()
        return next(steps for steps, action in enumerate(actions, 1) if env.step(action)[2])

    env.reset(seed=0)
    envs.reset(seed=0)
    yield Measurement("gym, one environment", best_rate(episode, bench.scale), "steps/s", 235_000)
    rate = best_rate(lambda: -sum(envs.step(batch)[1].sum() for batch in batches), bench.scale)
    yield Measurement("gym, vector", float(rate), "steps/s", 2_350_000, note="256 environments")


def _in_process(name: str, *cases: Case) -> list[Case]:
    """Joins cases that measure this process. Another install runs its own `bench NAME` instead."""

    def either(bench: Bench) -> Results:
        if bench.command == OURS:
            return (result for case in cases for result in case(bench))
        output = bench.time(f"bench {name} --scale {bench.scale} --format json", cores=2).output
        return (Measurement(row["name"], row["value"], row["unit"]) for row in json.loads(output))

    return [either]


class Benchmark(NamedTuple):
    cases: list[Case]
    share: float = 1  # of its work that is done unless it is named; below 1 if that takes minutes


BENCHMARKS = {
    "sampler": Benchmark(_in_process("sampler", *(partial(_sampler, t) for t in TOUCHING))),
    "counter": Benchmark(_in_process("counter", *(partial(_counter, *it) for it in _COUNTED))),
    "hard": Benchmark(
        [_play("hard", "allowed", 1_000_000, 44.45), _play("hard", "apart", 1_000_000, 39.05)]
    ),
    "montecarlo": Benchmark(
        [_play(spec, t, 2000) for spec in ("montecarlo", "montecarlo:settle=0") for t in TOUCHING]
    ),
    "exact": Benchmark([_play("exact", touching, 100_000, rate=8000) for touching in TOUCHING]),
    "expert": Benchmark(
        [_play("expert", "allowed", 100_000, 44, 4000), _play("expert", "apart", 100_000, 38.55)]
    ),
    "effort": Benchmark([_play("expert:effort=3", "allowed", 100_000, 43.7, 40)], 0.01),
    "wary": Benchmark(
        [_play("wary", "allowed", 100_000, 46.5, 2000), _play("wary", "apart", 100_000, 41.9)]
    ),
    "champion": Benchmark([_champion_shots, _champion_contests], 0.05),
    "salvo": Benchmark(_in_process("salvo", _salvo), 0.05),
    "seas": Benchmark(
        [
            _play("hard", "russian", 100_000, rate=5000),
            _play("hard", "german", 5000, rate=500),
            _play("hard", "15x15", 100_000, rate=10_000),
            _play("montecarlo", "15x15", 1000, rate=5),
            *(
                _play(spec, sea, games, rate=5)
                for spec, games in (("montecarlo", 200), ("exact", 200), ("expert", 1000))
                for sea in ("russian", "german")
            ),
        ]
    ),
    "large": Benchmark(
        [_play("expert", "russian", 100_000, 55.5), _play("expert", "german", 30_000, 47.1)], 0.05
    ),
    "silent": Benchmark(
        [_play(spec, "german, silent", 1200) for spec in ("montecarlo", "exact", "expert")], 0.01
    ),
    "length": Benchmark([partial(_sunk_rule, ["expert"], "allowed", 200_000, "reveal")], 0.1),
    "named": Benchmark(
        [
            partial(_sunk_rule, [*_LEVELS, "champion"], sea, games, "named")
            for sea, games in (("allowed", 100_000), ("apart", 100_000), ("russian", 4000))
        ],
        0.02,
    ),
    "limit": Benchmark([partial(_limit, *terms) for terms in _LIMITS], 0.05),
    "commands": Benchmark([_commands]),
    "compare": Benchmark([_compare]),
    "workers": Benchmark(
        [partial(_two_workers, "montecarlo", 20_000), partial(_two_workers, "hard", 4_000_000)]
    ),
    "long": Benchmark(
        [
            partial(_ten_times, _RUN_HARD, 1_000_000, "games"),
            partial(_ten_times, _CONTEST_HARD, 5000, "series"),
        ]
    ),
    "bots": Benchmark([bench_bots.idle_bots]),
    "class": Benchmark([bench_bots.classes], 0.1),
    "field": Benchmark([bench_bots.fields]),
    "batch": Benchmark([bench_bots.batches], 0.1),
    "contest": Benchmark([_contests]),
    "luck": Benchmark([_luck], 0.1),
    "fairness": Benchmark(_in_process("fairness", _fairness), 0.01),
    "shots": Benchmark(_in_process("shots", _shots)),
    "gym": Benchmark(_in_process("gym", _gym)),
}
