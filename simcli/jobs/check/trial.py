"""Tries a bot out, and finds the first thing that is wrong with it."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from simcli.base.values import counted
from simcli.game.placer import UNIFORM
from simcli.game.referee import Referee
from simcli.game.rules import Firing, Rules, is_salvo
from simcli.game.sea import sea_for
from simcli.jobs.check.duelling import check_duels, firings_for
from simcli.jobs.check.verdict import Found, Verdict, last_words
from simcli.players.bots.process import BotProcess
from simcli.players.bots.program import BANNER_LINES, GREETING, Program, is_ready
from simcli.players.bots.source import ProgramSource
from simcli.players.factory import open_player, why_not_start
from simcli.players.faults import BotFault, BotLog, GameTimeout, Limits
from simcli.players.spec import Spec
from simcli.settings.config import ready_spec

# Makes the calls, and gives their results in order. The later ones may never be asked for.
Caller = Callable[[Sequence[Callable[[], Any]]], Iterator[Any]]

_FLUSH_SECONDS = 1.0

_NO_FLUSH = (
    "It answers only once its input ends, so it does not flush its output (or it reads all its "
    "input first). Flush after every line: fflush(stdout) in C, print(..., flush=True) in Python."
)
_ADVICE = {
    "illegal": "A shot must be on the board, at a cell not yet shot in this game.",
}
_PROGRAM_ADVICE = {
    **_ADVICE,
    "protocol": "Answer with a cell such as E5. Other lines must start with #, or go to stderr.",
    "crash": "One process plays many games, and should exit only on `quit`.",
}


def _start_limit(spec: Spec, limits: Limits) -> Limits:
    """Spares the whole wait for a program that is quick to start but holds its answer back."""
    if isinstance(spec.source, ProgramSource):
        with (
            contextlib.suppress(BotFault),
            contextlib.closing(BotProcess(spec.source, BotLog(), limits.start)) as probe,
        ):
            probe.send(GREETING.encode())
            probe.end_input()
            lines = iter(lambda: probe.read_line(limits.start), None)
            if any(map(is_ready, itertools.islice(lines, BANNER_LINES))):
                quick = 4 + int(5 * probe.clock.now())  # whole, as a verdict may quote it
                return dataclasses.replace(limits, start=min(limits.start, quick))
    return limits


def _last_shots(bot: Program, rules: Rules, seed: int, game: int) -> list[str]:
    sea = sea_for(rules)
    referee = Referee(rules, sea.deal(seed, game))
    shots = (referee.answer(sea.cells[index]) for index in bot.trail.indices())
    return [f"shot {number}: {shot}" for number, shot in enumerate(shots, 1)][-4:]


class _Life(NamedTuple):
    trails: dict[int, list[int]]  # each game's cells
    abilities: frozenset[str]
    found: Found | None = None  # the fault that ended it


def _play(spec: Spec, rules: Rules, seed: int, games: Iterable[int], limits: Limits) -> _Life:
    log, trails, abilities = BotLog(), dict[int, list[int]](), frozenset[str]()
    game, where, evidence, held_back = None, "", [], False
    try:
        with open_player(ready_spec(spec, rules), rules, limits, log) as bot:
            assert isinstance(bot, Program)
            try:
                bot.await_ready()
                abilities = bot.abilities
                for game in games:
                    list(bot.play_each(seed, range(game, game + 1), UNIFORM))
                    trails[game] = bot.trail.indices()
            except BotFault as fault:
                evidence = bot.exchange()
                if game is not None:
                    where = f"At shot {len(bot.trail) + 1} of" if fault.at_shot else "In"
                    where += f" game {game} (rules {rules})"
                    evidence = evidence or _last_shots(bot, rules, seed, game)
                silent = fault.kind == "timeout" and not isinstance(fault, GameTimeout)
                if silent and isinstance(spec.source, ProgramSource):
                    held_back = bot.answers_once_input_ends(_FLUSH_SECONDS)
                raise
    except BotFault as fault:
        advice = _PROGRAM_ADVICE if isinstance(spec.source, ProgramSource) else _ADVICE
        verdict = Verdict(
            "faults" if where else "cannot_start",
            f"{where or 'It cannot start'}: {fault}",
            _NO_FLUSH if held_back else advice.get(fault.kind, "") if where else "",
            [*evidence, *last_words(log.tail)],
        )
        return _Life(trails, abilities, Found(verdict, fault.kind))
    return _Life(trails, abilities)


def _trails(life: _Life) -> dict[int, list[int]]:
    if life.found:
        raise life.found
    return life.trails


def _changes(
    rules: Rules, first: dict[int, list[int]], again: dict[int, list[int]]
) -> Iterator[str]:
    cells = sea_for(rules).cells
    for game in first:
        for number, (one, other) in enumerate(zip(first[game], again[game], strict=False), 1):
            if one != other:
                shot = f"shot {number} of game {game} (rules {rules})"
                yield f"{shot} was {cells[one]}, and then {cells[other]}"
                break


def _check_repeats(
    spec: Spec, rules: Rules, seed: int, first: dict[int, list[int]], limits: Limits
) -> Verdict | None:
    """Plays the games again backwards, and only if they change, forwards to tell why."""

    def changes(games: Iterable[int]) -> Iterator[str]:
        return _changes(rules, first, _trails(_play(spec, rules, seed, games, limits)))

    is_program = isinstance(spec.source, ProgramSource)
    own = "the seed on its `game` line" if is_program else "position.rng"
    try:
        for backwards in changes(reversed(first)):
            for change in changes(first):
                message = f"Its results change under the same seed: {change}"
                return Verdict("unrepeatable", message, f"Draw random numbers only from {own}.")
            message = f"Its results change with the order of the games: {backwards}"
            return Verdict("unrepeatable", message, "Carry nothing from game to game.")
    except Found as found:
        return found.verdict
    return None


def _try_rules(
    spec: Spec, seed: int, games: int, limits: Limits, firings: Sequence[Firing], rules: Rules
) -> tuple[_Life, int] | Found:
    """Its solo games, and how many duels it played without a fault. Or what is wrong with those."""
    life = _play(spec, rules, seed, range(games), limits)
    if life.found and life.found.verdict.status == "cannot_start":
        return life, 0
    salvo = next(filter(is_salvo, firings), None)
    if salvo and (reason := why_not_start(spec, rules, limits, salvo)):
        return Found(Verdict("cannot_start", f"It cannot play {salvo}: {reason}"))
    firings = firings_for(life.abilities, firings)
    try:
        return life, check_duels(spec, rules, seed, games, limits, firings) if firings else 0
    except Found as found:
        return found


def _narrowing(passed: Sequence[Rules]) -> str:
    """The flags for the first rules that it passed under, which are the commonest."""
    touching, sunk = passed[0].touching, passed[0].sunk
    listed = ", ".join(f"{rules.touching} {rules.sunk}" for rules in passed)
    return (
        f"It made no fault under these rules: {listed}. If it is meant for no others, narrow the "
        f"trial, as with --touching {touching} --sunk {sunk}."
    )


def _passed(
    shots: Sequence[int], duels: int, abilities: frozenset[str], alone: Found | None
) -> Verdict:
    doings = sorted("fire salvos" if word == "salvo" else word for word in abilities)
    listed = " and ".join(filter(None, (", ".join(doings[:-1]), *doings[-1:])))
    live = counted(duels, "duel") + f" in which it can {listed}" * bool(listed)
    if alone:
        return Verdict(
            "ok",
            f"For contests only: {live}, without a fault; they repeat",
            "It would fault in `run`, which has no series, placing or incoming shots. "
            + alone.verdict.message,
        )
    mean = sum(shots) / len(shots)
    solo = f"{counted(len(shots), 'game')} without a fault, in {mean:.1f} shots on average"
    return Verdict("ok", f"{solo}{f', and {live}' if duels else ''}; they repeat")


def _in_turn(calls: Sequence[Callable[[], Any]]) -> Iterator[Any]:
    return (call() for call in calls)


def check_bot(
    spec: Spec,
    all_rules: Sequence[Rules],
    seed: int,
    games: int,
    limits: Limits,
    firings: Sequence[Firing] = (),
    caller: Caller = _in_turn,
) -> Verdict:
    """The bot runs only within `caller`, and the verdict is the same for any."""
    [limits] = caller([partial(_start_limit, spec, limits)])
    played, duels, verdicts = {}, 0, []
    alone = None  # its fault in solo games, if it plays duels without one
    trials = [partial(_try_rules, spec, seed, games, limits, firings, it) for it in all_rules]
    for rules, tried in zip(all_rules, caller(trials), strict=True):
        if isinstance(tried, Found):
            found = tried
        else:
            life, duels = tried[0], duels + tried[1]
            alone = alone or (life.found if life.abilities - {"salvo"} else None)
            if alone or not (found := life.found):
                played[rules] = life.trails
                continue
        verdicts.append(found.verdict)
        if found.verdict.status != "faults" or found.kind == "timeout":
            break
    if verdicts:
        narrow = played and verdicts[0].status == "faults"
        advice = [verdicts[0].advice, _narrowing(list(played)) if narrow else ""]
        return dataclasses.replace(verdicts[0], advice=" ".join(filter(None, advice)))
    # A bot that watches is meant to remember, and its series have been repeated.
    again = () if alone or "watch" in life.abilities else played.items()
    repeats = [partial(_check_repeats, spec, rules, seed, own, limits) for rules, own in again]
    shots = [len(trail) for trails in played.values() for trail in trails.values()]
    return next(filter(None, caller(repeats)), None) or _passed(shots, duels, life.abilities, alone)
