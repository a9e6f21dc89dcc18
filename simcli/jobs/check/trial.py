"""Tries a bot out, and finds the first thing that is wrong with it."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from simcli.game.placer import UNIFORM
from simcli.game.referee import Referee
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.bots.process import BotProcess
from simcli.players.bots.program import BANNER_LINES, GREETING, Program, is_ready
from simcli.players.bots.source import ProgramSource
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, BotLog, GameTimeout, Limits
from simcli.players.spec import Spec

Status = Literal["ok", "cannot_start", "faults", "unrepeatable"]

_EVIDENCE_LINES = 12
# The host's own part of a dump of the stack.
_NOT_THE_BOTS = re.compile(
    r'simcli/(players|game)/|File "<frozen|^Extension modules|error: Aborted'
)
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


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str
    advice: str = ""
    evidence: Sequence[str] = ()


class _Found(Exception):
    def __init__(self, verdict: Verdict, slow: bool = False) -> None:
        self.verdict, self.slow = verdict, slow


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
                quick = 3 + 5 * probe.clock.now()
                return dataclasses.replace(limits, start=min(limits.start, quick))
    return limits


def _last_shots(bot: Program, rules: Rules, seed: int, game: int) -> list[str]:
    sea = sea_for(rules)
    referee = Referee(rules, sea.deal(seed, game))
    shots = (referee.answer(sea.cells[index]) for index in bot.trail.indices())
    return [f"shot {number}: {shot}" for number, shot in enumerate(shots, 1)][-4:]


def _play(
    spec: Spec, rules: Rules, seed: int, games: Iterable[int], limits: Limits
) -> dict[int, list[int]]:
    """Each game's cells, in one life of the bot. Raises _Found at a fault."""
    log, trails = BotLog(), {}
    game, where, evidence, held_back = None, "", [], False
    try:
        with open_player(spec, rules, limits, log) as bot:
            assert isinstance(bot, Program)
            try:
                bot.await_ready()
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
        lines = log.tail.decode(errors="replace").splitlines()
        printed = [line for line in lines if line and not _NOT_THE_BOTS.search(line)][
            -_EVIDENCE_LINES:
        ]
        raise _Found(
            Verdict(
                "faults" if where else "cannot_start",
                f"{where or 'It cannot start'}: {fault}",
                _NO_FLUSH if held_back else advice.get(fault.kind, "") if where else "",
                [*evidence, *printed],
            ),
            slow=fault.kind == "timeout",
        ) from None
    return trails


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
    for backwards in _changes(rules, first, _play(spec, rules, seed, reversed(first), limits)):
        for change in _changes(rules, first, _play(spec, rules, seed, first, limits)):
            own = (
                "the seed on its `game` line"
                if isinstance(spec.source, ProgramSource)
                else "position.rng"
            )
            message = f"Its results change under the same seed: {change}"
            raise _Found(Verdict("unrepeatable", message, f"Draw random numbers only from {own}."))
        message = f"Its results change with the order of the games: {backwards}"
        raise _Found(Verdict("unrepeatable", message, "Carry nothing from game to game."))


def _narrowing(passed: Sequence[Rules]) -> str:
    """The flags for the first rules that it passed under, which are the commonest."""
    touching, sunk = passed[0].touching, passed[0].sunk
    listed = ", ".join(f"{rules.touching} {rules.sunk}" for rules in passed)
    return (
        f"It made no fault under these rules: {listed}. If it is meant for no others, narrow the "
        f"trial, as with --touching {touching} --sunk {sunk}."
    )


def check_bot(
    spec: Spec, all_rules: Sequence[Rules], seed: int, games: int, limits: Limits
) -> Verdict:
    limits, played, verdicts = _start_limit(spec, limits), {}, []
    for rules in all_rules:
        try:
            played[rules] = _play(spec, rules, seed, range(games), limits)
        except _Found as found:
            verdicts.append(found.verdict)
            if found.verdict.status == "cannot_start" or found.slow:
                break
    if verdicts:
        advice = [verdicts[0].advice, _narrowing(list(played)) if played else ""]
        return dataclasses.replace(verdicts[0], advice=" ".join(filter(None, advice)))
    try:
        for rules, trails in played.items():
            _check_repeats(spec, rules, seed, trails, limits)
    except _Found as found:
        return found.verdict
    shots = [len(trail) for trails in played.values() for trail in trails.values()]
    mean = sum(shots) / len(shots)
    return Verdict(
        "ok", f"{len(shots)} games without a fault, in {mean:.1f} shots on average; they repeat"
    )
