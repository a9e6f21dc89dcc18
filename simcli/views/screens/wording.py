"""The sentences of the app. Each is plain text: names and faults are never read as markup."""

from rich.cells import cell_len, set_cell_size

from simcli.base.values import counted, marked_percent
from simcli.game.notation import Cell, Shot
from simcli.game.odds import Odds
from simcli.jobs.match import Match, PlayRequest, Side, ship_names
from simcli.jobs.play import BENCHMARK, Review
from simcli.players.player import Findings

TITLES: dict[Side, str] = {"you": "Your fleet", "opponent": "Enemy sea"}
ODDS_OF: dict[Side, str] = {"you": "chance of a hit", "opponent": "enemy's belief"}

_LONGEST_NAME = 14


def short_name(request: PlayRequest) -> str:
    name = request.strategy.name
    return name if cell_len(name) <= _LONGEST_NAME else f"{set_cell_size(name, _LONGEST_NAME - 1)}…"


def heading(request: PlayRequest) -> str:
    rules = f"{request.rules} {request.firing}"
    rival = "the limit" if request.is_solo else short_name(request)
    return f"You against {rival} · seed {request.seed} · {rules}"


def shots_left(match: Match) -> str:
    left = match.log("you").shots_left
    return f"{counted(left, 'shot')} left." if left else ""


def aim_odds(odds: Odds, cursor: Cell) -> str:
    """Returns the words on the odds that follow the name of the cursor's cell."""
    best = odds.likeliest[0]
    aimed, highest = (marked_percent(odds.at(cell), odds.exact) for cell in (cursor, best))
    likeliest = f". The likeliest is {best}, with {highest}."
    if cursor not in odds.log.unshot:
        return likeliest
    is_best = odds.at(cursor) == odds.at(best)
    return f" has {aimed}{', and no cell has more.' if is_best else likeliest}"


def _sunk_name(match: Match, side: Side, shot: Shot) -> str | None:
    """Returns the name of the ship that a shot sank, if the person knows it."""
    names, shots = ship_names(match.request.rules.fleet), match.log(side).shots
    if side == "you":
        if shot.answer != "sunk" or not shot.length:
            return "a ship" if shot.answer == "sunk" else None
        # Ships of one length are taken to sink in order.
        twins = [it for it in shots if (it.answer, it.length) == ("sunk", shot.length)]
        ship = match.request.rules.fleet.index(shot.length) + twins.index(shot)
        return f"the {names[ship]} ({shot.length})"
    so_far = {earlier.cell for earlier in shots[: shots.index(shot) + 1]}
    for name, place in zip(names, match.targets[side], strict=True):
        if shot.cell in place.cells and so_far.issuperset(place.cells):
            return f"your {name}"
    return None


def _shot_words(match: Match, side: Side, shot: Shot) -> str:
    if name := _sunk_name(match, side, shot):
        return f"{shot.cell} sank {name}!"
    return f"{shot.cell} {shot.answer}{f' ({shot.length})' if shot.length else ''}."


def turn_summary(match: Match, side: Side, width: int) -> str:
    """Returns a side's latest turn in one line. To fit, it drops misses first, sinkings last."""
    who = "You" if side == "you" else short_name(match.request)
    parts = [_shot_words(match, side, shot) for turn in match.turns(side)[-1:] for shot in turn]
    for part in sorted(parts[:-1], key=lambda part: (part.endswith("!"), "miss." not in part)):
        if len(f"{who}: {' '.join(parts)}") > width:
            parts.remove(part)
    return f"{who}: {' '.join(parts)}" if parts else ""


def comparison(review: Review) -> str:
    yours, experts = len(review.yours.shots), len(review.experts.shots)
    if review.yours.finished:
        return f"You sank this fleet in {counted(yours, 'shot')}; {BENCHMARK.name} takes {experts}."
    hits = f"{len(review.yours.hits)} of {sum(review.yours.rules.fleet)}"
    return (
        f"You made {hits} hits in {counted(yours, 'shot')}; "
        f"{BENCHMARK.name} sinks this fleet in {experts}."
    )


def noticed(request: PlayRequest, findings: Findings) -> str:
    games = counted(findings.duels, "layout")
    return f"From {games}, {short_name(request)} has noticed {findings.noticed}."
