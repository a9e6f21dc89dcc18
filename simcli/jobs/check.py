"""`check`: tries bots out, and finds the first thing that is wrong with each."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from simcli.base.errors import InputError
from simcli.base.values import counted
from simcli.game.notation import parse_cell
from simcli.game.placer import UNIFORM
from simcli.game.referee import Referee
from simcli.game.rules import FIRING, SALVO, SUNK, Firing, Rules, is_salvo
from simcli.game.sea import sea_for
from simcli.players.bots.copies import Copies
from simcli.players.bots.program import Program
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, BotLog, FaultKind, GameTimeout, Limits
from simcli.players.luck import evidence_of, is_too_lucky
from simcli.players.notes import Fault, Moves
from simcli.players.player import Side, Terms
from simcli.players.series import Series, Supervision
from simcli.players.spec import Spec, parse_spec
from simcli.players.starting import start_limit, start_player, why_not_start
from simcli.settings.config import Config
from simcli.settings.configfile import expand_rules
from simcli.settings.parsing import (
    PARSERS,
    Setting,
    parse_firings,
    parse_settings,
    with_submissions,
)
from simcli.workers.local import LocalWorkers, usable_cores
from simcli.workers.pool import KILLS_WORKERS

Status = Literal["ok", "cannot_start", "faults", "unrepeatable", "peeking"]
# Makes the calls, and gives their results in order. The later ones may never be asked for.
Caller = Callable[[Sequence[Callable[[], Any]]], Iterator[Any]]

_GAMES, _EVIDENCE_LINES, _FLUSH_SECONDS = 5, 12, 1.0
_SPARRING_PARTNER = parse_spec("normal")
# Bots may count on a sinking's length, so `unnamed` is tried only when it is asked for.
_USUAL_SUNK = [rule for rule in SUNK if rule != "unnamed"]
# The host's own part of a dump of the stack.
_NOT_THE_BOTS = re.compile(
    r'simcli/(pybot|system|game)/|File "<frozen|'
    r"^Extension modules|^(Current t|T)hread 0x|error: Aborted"
)


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str
    advice: str = ""
    evidence: Sequence[str] = ()


class Found(Exception):
    def __init__(self, verdict: Verdict, kind: FaultKind = "ok") -> None:
        self.verdict, self.kind = verdict, kind


_BUILT_IN = Verdict("ok", "A built-in, so its spec is all there is to check")
_DEADLY = Verdict("faults", KILLS_WORKERS.capitalize())
_PEEKING = Verdict(
    "peeking",
    "It hits so often that it must be peeking at the layouts",
    "Choose each shot from the answers so far. Do not look up or learn the layouts of a seed.",
)
_NO_FLUSH = (
    "It answers only once its input ends, so it does not flush its output (or it reads all its "
    "input first). Flush after every line: fflush(stdout) in C, print(..., flush=True) in Python."
)
_CONFINED = "It is confined: if it works with --trust, it was refused a file or a variable."
_ADVICE = {"illegal": "A shot must be on the board, at a cell not yet shot in this game."}
_PROGRAM_ADVICE = _ADVICE | {
    "protocol": "Answer with a cell such as E5. Other lines must start with #, or go to stderr.",
    "crash": "One process plays many games, and should exit only on `quit`.",
}
_SEED_ADVICE = "Draw random numbers only from position.rng, or the seed on the `game` line."
_LAYOUT_ADVICE = (
    "A layout is each ship's two end cells, such as A1-A5 C3-F3 H1-J1 B8-B10 J9-J10. Each ship of "
    "the fleet lies once, straight and on the board. None overlaps another, nor under `apart` "
    "touches one, even at a corner."
)
_SALVO_ADVICE = (
    "A salvo has exactly as many cells as are asked for, all different and not yet shot. A program "
    "answers `shoot 3` with one line, such as A1 C7 J2."
)


def _last_words(printed: bytes | bytearray) -> list[str]:
    lines = printed.decode(errors="replace").splitlines()
    return [line for line in lines if line and not _NOT_THE_BOTS.search(line)][-_EVIDENCE_LINES:]


class _Outcome(NamedTuple):
    """What a bot did under one set of rules."""

    moves: list[Moves]  # of its solo games
    abilities: frozenset[str]
    solo_fault: Found | None = None
    batches: bool = False  # whether a run would call its shoot_batch
    duels: int = 0
    duel_fault: Found | None = None
    has_repeated: bool = False  # whether the same process then played those games alike, backwards


@dataclass(frozen=True)
class _Trial:
    """One bot under one set of rules. The methods start the bot, and so are for a worker."""

    spec: Spec
    rules: Rules
    seed: int
    games: int
    limits: Limits
    firings: Sequence[Firing]  # of its duels. Without any, they follow from what it can do
    restarts: bool = True  # whether only a new process can show that its games repeat

    def play(self) -> _Outcome:
        solo = self._solo_games(range(self.games), twice=not self.restarts)
        if solo.solo_fault and solo.solo_fault.verdict.status == "cannot_start":
            return solo
        try:
            return solo._replace(duels=self._duels(solo.abilities))
        except Found as found:
            return solo._replace(duel_fault=found)

    def _solo_games(self, games: Iterable[int], twice: bool = False) -> _Outcome:
        spec, log, moves, abilities = self.spec, BotLog(), list[Moves](), frozenset[str]()
        where, evidence, held_back = "", [], False
        try:
            with open_player(spec, self.rules, self.limits, log) as bot:
                assert isinstance(bot, Program)
                try:
                    bot.await_ready()
                    abilities = bot.abilities
                    for game in games:
                        moves.append(bot.play_game(self.seed, game, UNIFORM))
                    batches = bool(bot.batch_size)
                    has_repeated = twice and self._repeats(bot, moves)
                    return _Outcome(moves, abilities, batches=batches, has_repeated=has_repeated)
                except BotFault as fault:
                    evidence = bot.exchange()
                    if last := bot.moves:
                        where = f"At shot {len(bot.fired) + 1} of" if fault.at_shot else "In"
                        where += f" game {last.unit} (rules {self.rules})"
                        evidence = evidence or self._last_shots(last)
                    silent = fault.kind == "timeout" and not isinstance(fault, GameTimeout)
                    if silent and spec.speaks_protocol:
                        held_back = bot.answers_once_input_ends(_FLUSH_SECONDS)
                    raise
        except BotFault as fault:
            advice = _PROGRAM_ADVICE if spec.speaks_protocol else _ADVICE
            tips = [advice.get(fault.kind, "") * bool(where)]
            is_unexplained = fault.kind == "crash" and not (fault.hint or spec.submission)
            tips += [_CONFINED] * (is_unexplained and spec.confinement == "on")
            verdict = Verdict(
                "faults" if where else "cannot_start",
                f"{where or 'It cannot start'}: {fault}",
                _NO_FLUSH if held_back else " ".join(tips).strip(),
                [*evidence, *_last_words(log.tail)],
            )
            return _Outcome(moves, abilities, Found(verdict, fault.kind))

    def _repeats(self, bot: Program, moves: Sequence[Moves]) -> bool:
        with suppress(BotFault):
            return all(bot.play_game(self.seed, it.unit, UNIFORM) == it for it in moves[::-1])
        return False

    def _last_shots(self, game: Moves) -> list[str]:
        referee = Referee(self.rules, sea_for(self.rules).deal(self.seed, game.unit))
        shots = map(referee.answer, map(parse_cell, game.cells.split()))
        return [f"shot {number}: {shot}" for number, shot in enumerate(shots, 1)][-4:]

    def _duels(self, abilities: frozenset[str]) -> int:
        """Returns the duels that it played, or raises Found. The first series is played twice."""
        rules, salvo = self.rules, next(filter(is_salvo, self.firings), None)
        if salvo and (reason := why_not_start(self.spec, rules, self.limits, salvo)):
            raise Found(Verdict("cannot_start", f"It cannot play {salvo}: {reason}"))
        salvos = (SALVO, f"{SALVO}:7") if "salvo" in abilities else ()
        if not (firings := self.firings or (*FIRING * bool(abilities - {"salvo"}), *salvos)):
            return 0
        series = [
            Terms(rules, firing, not i % 2, range(min(self.games, 2) if i else self.games), i % 2)
            for i, firing in enumerate(firings)
        ]
        first, *_, again = map(self._series, [*series, series[0]])
        for one, other in zip(first, again, strict=True):
            if one != other:
                what = "its layout" if one.layout != other.layout else "its shots"
                message = f"Its results change under the same seed: {what} in duel {one.duel}"
                raise Found(Verdict("unrepeatable", f"{message} (rules {rules})", _SEED_ADVICE))
        return sum(len(terms.games) for terms in series)

    def _series(self, terms: Terms) -> list[Moves]:
        sides = Side(self.spec, UNIFORM, self.seed), Side(_SPARRING_PARTNER, UNIFORM, self.seed ^ 1)
        series = Series(0, sides, terms, Supervision(self.limits, max_faults=1)).play()
        if not (fault := next((it for it in series.notes if isinstance(it, Fault)), None)):
            return [note for note in series.notes if isinstance(note, Moves)]
        where = f"At shot {fault.shot} of" if fault.shot else "In"
        shown, exchange = "shown" if terms.shown else "hidden", series.duellists[0].exchange
        duel = f"duel {fault.duel} (rules {terms.rules}, firing {terms.firing}, showdown {shown})"
        advice = _LAYOUT_ADVICE if fault.kind == "illegal" and not fault.shot else ""
        if fault.kind in ("illegal", "protocol") and fault.shot and is_salvo(terms.firing):
            advice = _SALVO_ADVICE
        if fault.kind == "timeout" and exchange:
            advice = "Answer both `place` and `shoot`, and flush after every line."
        evidence = [*exchange, *_last_words(series.duellists[0].log.start)]
        verdict = Verdict("faults", f"{where} {duel}: {fault.detail}", advice, evidence)
        raise Found(verdict, fault.kind)

    def repeat(self, outcome: _Outcome) -> Verdict | None:
        """Plays the solo games again backwards, and only if they change, forwards to tell why."""
        first, games = outcome.moves, range(self.games)
        own = "the seed on its `game` line" if self.spec.speaks_protocol else "position.rng"
        # A bot that watches is meant to remember, and its series have been repeated.
        is_settled = outcome.has_repeated or "watch" in outcome.abilities
        try:
            again = first if is_settled else self._again(games[::-1])
            if not (backwards := self._change(first, again)):
                return self._batch(first) if outcome.batches else None
            if change := self._change(first, self._again(games)):
                message = f"Its results change under the same seed: {change}"
                return Verdict("unrepeatable", message, f"Draw random numbers only from {own}.")
        except Found as found:
            return found.verdict
        message = f"Its results change with the order of the games: {backwards}"
        return Verdict("unrepeatable", message, "Carry nothing from game to game.")

    def _again(self, games: range) -> list[Moves]:
        if (solo := self._solo_games(games)).solo_fault:
            raise solo.solo_fault
        return sorted(solo.moves)

    def _batch(self, singly: Sequence[Moves]) -> Verdict | None:
        with suppress(BotFault), start_player(self.spec, self.rules, self.limits, BotLog()) as bot:
            notes = bot.play(self.seed, range(self.games), UNIFORM).notes
            if (fault := bot.batch_fault) and fault.kind not in ("timeout", "memory"):
                return Verdict("faults", f"In a batch (rules {self.rules}): {fault}")
            if change := self._change(singly, [it for it in notes if isinstance(it, Moves)]):
                advice = "A position must get the same cell in a batch as alone."
                return Verdict("unrepeatable", f"Singly and then in a batch, {change}", advice)
        return None

    def _change(self, first: Sequence[Moves], again: Sequence[Moves]) -> str | None:
        for before, after in zip(first, again, strict=False):
            cells = zip(before.cells.split(), after.cells.split(), strict=False)
            for number, (one, other) in enumerate(cells, 1):
                if one != other:
                    shot = f"shot {number} of game {before.unit} (rules {self.rules})"
                    return f"{shot} was {one}, and then {other}"
        return None


def _narrowing(passed: Sequence[Rules]) -> str:
    """The flags for the first rules that it passed under, which are the commonest."""
    touching, sunk = passed[0].touching, passed[0].sunk
    listed = ", ".join(f"{rules.touching} {rules.sunk}" for rules in passed)
    return (
        f"It made no fault under these rules: {listed}. If it is meant for no others, narrow the "
        f"trial, as with --touching {touching} --sunk {sunk}."
    )


def _passed(
    games: Sequence[Moves], duels: int, abilities: frozenset[str], alone: Found | None
) -> Verdict:
    doings = sorted("fire salvos" if word == "salvo" else word for word in abilities)
    listed = " and ".join(filter(None, (", ".join(doings[:-1]), *doings[-1:])))
    live = counted(duels, "duel") + f" (it can {listed})" * bool(listed)
    if alone:
        return Verdict(
            "ok",
            f"For contests only: {live}, without a fault; they repeat",
            "It would fault in `run`, which has no series, placing or incoming shots. "
            + alone.verdict.message,
        )
    mean = sum(len(game.cells.split()) for game in games) / len(games)
    solo = f"{counted(len(games), 'game')} without a fault, in {mean:.1f} shots on average"
    return Verdict("ok", f"{solo}{f', and {live}' if duels else ''}; they repeat")


def _is_peeking(played: Mapping[Rules, _Outcome], bets: int) -> bool:
    """`bets` counts every bot under every set of rules, which share the chance of an accusation.

    Which rules a bot passes may depend on the layouts, so the others count as bets that were lost.
    """
    gains = list[int]()
    for rules, outcome in played.items():
        gains += map(sum, zip(*(it.gains for it in evidence_of(rules, outcome.moves)), strict=True))
    return bool(played) and is_too_lucky(gains, bets / len(played))


def _judge(
    trials: Sequence[_Trial], bots: int, caller: Caller = lambda calls: map(operator.call, calls)
) -> Verdict:
    """Judges one of so many bots. It runs only within `caller`, and any gives the same verdict."""
    [limits] = caller([partial(start_limit, trials[0].spec, trials[0].rules, trials[0].limits)])
    by_rules = {trial.rules: replace(trial, limits=limits) for trial in trials}
    played, duels, verdicts = dict[Rules, _Outcome](), 0, list[Verdict]()
    alone = None  # its fault in solo games, if it plays duels without one
    for rules, outcome in zip(by_rules, caller([it.play for it in by_rules.values()]), strict=True):
        if not (found := outcome.duel_fault):
            abilities, duels = outcome.abilities, duels + outcome.duels
            alone = alone or (outcome.solo_fault if abilities - {"salvo"} else None)
            if alone or not (found := outcome.solo_fault):
                played[rules] = outcome
                continue
        verdicts.append(found.verdict)
        if found.verdict.status != "faults" or found.kind == "timeout":
            break
    if _is_peeking(played, bots * len(trials)):
        return _PEEKING
    if verdicts:
        narrow = played and verdicts[0].status == "faults"
        advice = [verdicts[0].advice, _narrowing(list(played)) if narrow else ""]
        return replace(verdicts[0], advice=" ".join(filter(None, advice)))
    again = () if alone else played.items()
    changes = caller([partial(by_rules[rules].repeat, outcome) for rules, outcome in again])
    games = [game for outcome in played.values() for game in outcome.moves]
    return next(filter(None, changes), None) or _passed(games, duels, abilities, alone)


def _spread(judge: Callable[[Caller], Verdict], count: int) -> Verdict:
    """Over workers of its own, so that what is left of it ends with the verdict."""

    def caller(calls: Sequence[Callable[[], Any]]) -> Iterator[Any]:
        for answer in workers.answers(calls, _DEADLY):
            if answer is _DEADLY:
                raise Found(answer)
            yield answer

    with LocalWorkers(count) as workers:
        try:
            return judge(caller)
        except Found as found:
            return found.verdict


def check_bots(settings: Sequence[Setting]) -> Iterator[tuple[str, Verdict]]:
    """In the order given. The workers share out the bots, or if those are fewer, the rules."""
    settings = expand_rules(settings)
    parsers = {**PARSERS, "firing": parse_firings}
    parsed = with_submissions(
        parse_settings([Setting("games", _GAMES, "games"), *settings], parsers)
    )
    if "strategy" not in parsed:
        raise InputError("give a bot's SPEC, such as py:bot.py, or --submissions")
    # A config's `single` or `again` does not narrow the trial, as its duels are worked out.
    typed = any(setting.source == "--firing" for setting in settings)
    firings = [firing for firing in parsed.pop("firing", ()) if typed or is_salvo(firing)]
    specs = parsed.pop("strategy")  # a built-in may have a placer, as for a contest
    config = Config.playable(parsed)
    sunks = [config.sunk] if any(setting.key == "sunk" for setting in settings) else _USUAL_SUNK
    all_rules = [replace(rules, sunk=sunk) for sunk in sunks for rules in config.all_rules]
    # A start costs more than the games, so each sunk rule and each touching rule has only one more.
    turns = range(max(len(sunks), len(config.all_rules)))
    restarted = [
        replace(config.all_rules[i % len(config.all_rules)], sunk=sunks[i % len(sunks)])
        for i in turns
    ]
    terms = config.seed, config.games, config.limits, firings
    count = config.workers or usable_cores()
    workers = LocalWorkers(count, for_bots=True)
    with Copies(specs, Path.cwd(), config.trust) as copies, workers:
        bots = [spec for spec in copies.specs if spec.source]
        trials = ([_Trial(spec, it, *terms, it in restarted) for it in all_rules] for spec in bots)
        judges = [partial(_judge, own, len(bots)) for own in trials]
        if len(judges) < min(count, len(all_rules)):
            verdicts: Iterator[Verdict] = (_spread(judge, count) for judge in judges)
        else:
            verdicts = workers.answers(judges, _DEADLY)
        for spec in specs:
            yield spec.name, next(verdicts) if spec.source else _BUILT_IN
