"""Finds a duel of a contest: in moves.csv, or by playing its series again up to it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simcli.base.errors import InputError, blaming
from simcli.base.tables import Row
from simcli.game.placer import ADAPTIVE
from simcli.jobs.replay.replay import Game, Replay, Score
from simcli.jobs.replay.stored import fault_of, retold, row_with, stored_rows
from simcli.players.notes import Fault, Moves
from simcli.players.series import Series, Supervision
from simcli.players.spec import Spec
from simcli.runfolder.schema import DUELS, FAULTS, MOVES
from simcli.settings.contest import Contest, ready_contest

_SEATS = ("first", "second")


def _played(pairing: Contest, series: int, duel: int) -> tuple[list[Row], list[Row]]:
    """The duel's rows of moves.csv and of faults.csv. A player may remember those before it."""
    pairing, names = ready_contest(pairing), [spec.name for spec in pairing.strategy]
    remembers = ADAPTIVE in pairing.placers or any(s.source or s.learns for s in pairing.strategy)
    duels = range(0 if remembers else duel, duel + 1)
    played = Series(
        series, pairing.sides(series), pairing.terms(series), Supervision(pairing.limits)
    )
    notes = [n for n in played.play(duels).notes if isinstance(n, Moves | Fault) and n.duel == duel]
    moves = [{"player": names[n.side], **n._asdict()} for n in notes if isinstance(n, Moves)]
    faults = [
        {"player": names[n.side], "fault": n.kind, "detail": n.detail}
        for n in notes
        if isinstance(n, Fault)
    ]
    if not moves:
        raise InputError("this duel cannot be replayed: a bot now faults in every duel before it")
    return moves, faults


def replay_contest(
    folder: Path,
    contest: Contest,
    specs: Sequence[Spec],
    asked: Mapping[str, Any],
    sources: Mapping[str, str],
) -> Replay:
    place = {key: asked.get(key, 0) for key in ("series", "duel")}
    for key, count in (("series", contest.series), ("duel", contest.duels)):
        if place[key] >= count:
            raise InputError(f"{sources[key]}: expected 0 to {count - 1:,}, got {place[key]:,}")
    if not (lanes := [pair for pair in contest.lanes if set(pair) == set(specs)]):
        raise InputError(f"{specs[0].name} and {specs[1].name} did not meet in this contest")
    pairing, (series, duel) = contest.of_pairing(lanes[0]), place.values()
    terms, rules, names = pairing.terms(series), contest.first_rules, {s.name for s in specs}
    seats = lanes[0][::-1] if (terms.opener + duel) % 2 else lanes[0]

    def rows(name: str, sides: Sequence[str]) -> list[Row]:
        found = stored_rows(folder, name, range(series, series + 1))
        return [row for row in found if row["duel"] == duel and {row[s] for s in sides} == names]

    moves, faults = (rows(name, ("player", "opponent")) for name in (MOVES, FAULTS))
    stored, forfeited = rows(DUELS, _SEATS), row_with(faults, {"fault": "forfeit"})
    if rerun := len(moves) < len(seats) and not forfeited:
        moves, faults = _played(pairing, series, duel)
    games = []
    for seat, spec in zip(_SEATS, seats, strict=True):
        own = row_with(moves, {"player": spec.name}) or {}
        with blaming(str(folder / FAULTS)):
            fault = fault_of(row_with(faults, {"player": spec.name}))
        with blaming(f"{folder / MOVES}, duel {duel} of {spec.name}"):
            layout, log = retold(rules, own.get("layout"), own.get("cells"))
        score = Score(len(log.shots), fault.kind if fault else "ok")
        kept = Score(stored[0][f"{seat}_shots"], stored[0][f"{seat}_fault"]) if stored else None
        again = rerun and bool(spec.source)
        games.append(Game(spec.name, terms.games[duel], layout, log, fault, score, kept, again))
    dealt = f"seed {contest.seed}, series {series}, duel {duel}"
    replay = Replay(games, contest.firing, dealt, seats.index(specs[0]), place)
    if not (faults or (replay.winner and replay.winner.log.finished)):
        raise InputError(
            f"{folder / MOVES}: the shots stop short, and {FAULTS} has no fault for them"
        )
    return replay
