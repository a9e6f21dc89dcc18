"""Tries a bot out, and finds the first thing that is wrong with it."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from simcli.game.placer import UNIFORM
from simcli.game.referee import Referee
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.jobs.check.duelling import check_duels
from simcli.jobs.check.verdict import Found, Verdict, last_words
from simcli.players.bots.process import BotProcess
from simcli.players.bots.program import BANNER_LINES, GREETING, Program, is_ready
from simcli.players.bots.source import ProgramSource
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, BotLog, GameTimeout, Limits
from simcli.players.spec import Spec
from simcli.settings.parsing import ready_spec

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
            contextlib.closing(BotProcess(spec.source.words, BotLog(), limits.start)) as probe,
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
                    where = f"At shot {len(bot.trail) + 1} of game {game} (rules {rules})"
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
) -> None:
    """Plays the games again backwards, and only if they change, forwards to tell why."""
    for backwards in _changes(
        rules, first, _trails(_play(spec, rules, seed, reversed(first), limits))
    ):
        for change in _changes(rules, first, _trails(_play(spec, rules, seed, first, limits))):
            own = (
                "the seed on its `game` line"
                if isinstance(spec.source, ProgramSource)
                else "position.rng"
            )
            message = f"Its results change under the same seed: {change}"
            raise Found(Verdict("unrepeatable", message, f"Draw random numbers only from {own}."))
        message = f"Its results change with the order of the games: {backwards}"
        raise Found(Verdict("unrepeatable", message, "Carry nothing from game to game."))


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
    live = f"{duels} duels in which it can {' and '.join(sorted(abilities))}"
    if alone:
        return Verdict(
            "ok",
            f"For contests only: {live}, without a fault; they repeat",
            "It would fault in `run`, which has no series, placing or incoming shots. "
            + alone.verdict.message,
        )
    solo = f"{len(shots)} games without a fault, in {sum(shots) / len(shots):.1f} shots on average"
    return Verdict("ok", f"{solo}{f', and {live}' if duels else ''}; they repeat")


def check_bot(
    spec: Spec, all_rules: Sequence[Rules], seed: int, games: int, limits: Limits
) -> Verdict:
    limits, played, duels, verdicts = _start_limit(spec, limits), {}, 0, []
    alone = None  # its fault in solo games, if it plays duels without one
    for rules in all_rules:
        try:
            life = _play(spec, rules, seed, range(0 if alone else games), limits)
            duels += check_duels(spec, rules, seed, games, limits) if life.abilities else 0
            alone = alone or (life.found if life.abilities else None)
            played[rules] = {} if alone else _trails(life)
        except Found as found:
            verdicts.append(found.verdict)
            if found.verdict.status != "faults" or found.kind == "timeout":
                break
    if verdicts:
        narrow = played and verdicts[0].status == "faults"
        advice = [verdicts[0].advice, _narrowing(list(played)) if narrow else ""]
        return dataclasses.replace(verdicts[0], advice=" ".join(filter(None, advice)))
    try:
        # A bot that watches is meant to remember, and its series have been repeated.
        for rules, trails in () if alone or "watch" in life.abilities else played.items():
            _check_repeats(spec, rules, seed, trails, limits)
    except Found as found:
        return found.verdict
    shots = [len(trail) for trails in played.values() for trail in trails.values()]
    return _passed(shots, duels, life.abilities, alone)
