"""Tries what a bot can do only in a duel: hiding its fleet, watching, and firing salvos."""

from collections.abc import Sequence

from simcli.game.placer import UNIFORM
from simcli.game.rules import FIRING, SALVO, Firing, Rules, is_salvo
from simcli.jobs.check.verdict import Found, Verdict, last_words
from simcli.players.faults import Limits
from simcli.players.notes import Fault, Moves, Printed
from simcli.players.player import Side, Terms
from simcli.players.series import Series, Supervision
from simcli.players.spec import Spec, parse_spec

_SPARRING_PARTNER = parse_spec("normal")
_LAYOUT_ADVICE = (
    "A layout is each ship's two end cells, such as A1-A5 C3-F3 H1-J1 B8-B10 J9-J10. Each ship of "
    "the fleet lies once, straight and on the board. None overlaps another, nor under `apart` "
    "touches one, even at a corner."
)
_SALVO_ADVICE = (
    "A salvo has exactly as many cells as are asked for, all different and not yet shot. A program "
    "answers `shoot 3` with one line, such as A1 C7 J2."
)


def firings_for(abilities: frozenset[str], asked: Sequence[Firing]) -> Sequence[Firing]:
    """The rules of its duels. Unless some are asked for, they follow from what it can do."""
    salvos = (SALVO, f"{SALVO}:7") if "salvo" in abilities else ()
    return asked or (*FIRING * bool(abilities - {"salvo"}), *salvos)


def _play(spec: Spec, terms: Terms, seed: int, limits: Limits) -> list[Moves]:
    sides = Side(spec, UNIFORM, seed), Side(_SPARRING_PARTNER, UNIFORM, seed ^ 1)
    series = Series(0, sides, terms, Supervision(limits, max_faults=1)).play()
    notes = series.notes
    for fault in (note for note in notes if isinstance(note, Fault)):
        shown = "shown" if terms.shown else "hidden"
        where = f"At shot {fault.shot} of" if fault.shot else "In"
        where += (
            f" duel {fault.duel} (rules {terms.rules}, firing {terms.firing}, showdown {shown})"
        )
        advice = _LAYOUT_ADVICE if fault.kind == "illegal" and not fault.shot else ""
        if fault.kind in ("illegal", "protocol") and fault.shot and is_salvo(terms.firing):
            advice = _SALVO_ADVICE
        if fault.kind == "timeout" and series.exchange(0):
            advice = "Answer both `place` and `shoot`, and flush after every line."
        printed = "".join(note.text for note in notes if isinstance(note, Printed))
        evidence = [*series.exchange(0), *last_words(printed.encode(errors="surrogateescape"))]
        raise Found(Verdict("faults", f"{where}: {fault.detail}", advice, evidence), fault.kind)
    return [note for note in notes if isinstance(note, Moves)]


def check_duels(
    spec: Spec, rules: Rules, seed: int, duels: int, limits: Limits, firings: Sequence[Firing]
) -> int:
    """Returns the duels that it played, or raises Found. The first series is played twice."""
    series = [
        Terms(rules, firing, not i % 2, range(min(duels, 2) if i else duels), opener=i % 2)
        for i, firing in enumerate(firings)
    ]
    first = [_play(spec, terms, seed, limits) for terms in series]
    for one, other in zip(first[0], _play(spec, series[0], seed, limits), strict=True):
        if one != other:
            what = "its layout" if one.layout != other.layout else "its shots"
            message = f"Its results change under the same seed: {what} in duel {one.duel}"
            advice = "Draw random numbers only from position.rng, or the seed on the `game` line."
            raise Found(Verdict("unrepeatable", f"{message} (rules {rules})", advice))
    return sum(len(terms.games) for terms in series)
