"""What `champion` and the adaptive placer learn, and what they must not."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.game.notation import layout_text
from simcli.game.placer import ADAPTIVE, FALLBACK, UNIFORM, Placer
from simcli.game.referee import Referee
from simcli.game.rules import SUNK, TOUCHING, Rules
from simcli.game.sea import Hider, sea_for
from simcli.settings.config import Contest
from simcli.settings.parsing import CONTEST_PARSERS, from_arguments, parse_settings
from tests.support import assert_refused, battlesim, play_game, play_series, player_for

SEA = sea_for(Rules())
EDGE = Placer("edge")


def dealt(placer, count, seed=0):
    return [SEA.deal(seed, game, placer) for game in range(count)]


def meet(player, layouts, shown=True, fired=None):
    """The shots of each game. With `fired`, each duel is lost after so many."""
    lengths = []
    for game, layout in enumerate(layouts):
        player.start(0, game)
        shots = list(itertools.islice(play_game(player, Referee(SEA.rules, layout)), fired))
        player.end_duel("lost" if fired else "won", layout if shown else None)
        lengths.append(len(shots))
    return np.array(lengths)


@pytest.mark.parametrize("shown", [True, False])
@pytest.mark.parametrize(
    ("layouts", "most", "habit"),
    [
        (dealt(UNIFORM, 1) * 40, 17, "reuse"),
        (dealt(UNIFORM, 5) * 8, 17.5, "reuse"),
        (dealt(EDGE, 40), 27, "edge"),
        (dealt(Placer("spread"), 40), 36, "spreading"),
        (dealt(Placer("cluster"), 40), 36, "clustering"),
        (dealt(UNIFORM, 40), 48, "none"),
    ],
    ids=["one", "five", "edge", "spread", "cluster", "uniform"],
)
def test_it_learns_a_habit_and_can_name_it(layouts, most, habit, shown):
    player = player_for("champion", SEA.rules)
    assert meet(player, layouts, shown)[15:].mean() <= most
    assert player.findings().habit == habit


def test_it_learns_from_duels_that_it_lost_with_nothing_shown():
    player = player_for("champion", SEA.rules)
    meet(player, dealt(EDGE, 30), shown=False, fired=25)
    assert meet(player, dealt(EDGE, 10, seed=1)).mean() < 33


def test_a_hidden_layout_teaches_it_no_more_than_its_own_shots():
    def belief_after(layout, shown):
        player = player_for("champion", SEA.rules)
        meet(player, [layout], shown, fired=1)
        player.start(0, 1)
        return player.belief()

    first = player_for("champion", SEA.rules).choose()
    one, other, *_ = (ships for ships in dealt(EDGE, 9) if all(first not in s.cells for s in ships))
    assert belief_after(one, False) == belief_after(other, False)
    assert belief_after(one, True) != belief_after(other, True)


def test_it_recovers_from_bait():
    inland = [s for s in dealt(UNIFORM, 600) if all(0 < x < 9 for p in s for e in p for x in e)]
    lengths = meet(player_for("champion", SEA.rules), dealt(EDGE, 30) + inland[:30])
    assert lengths[10:30].mean() < 27
    assert lengths[40:].mean() < 45


def test_it_turns_wary_of_an_opponent_who_hides_from_its_search():
    player, twin = (player_for("champion", SEA.rules) for _ in range(2))
    history = []
    for duel in range(12):
        # The opponent has its source, and tries layouts out on a copy.
        meet(twin, history[-1:])

        def cost(layout):
            twin.start(0, 0)
            return len(list(play_game(twin, Referee(SEA.rules, layout))))

        history.append(max(dealt(FALLBACK, 20, seed=duel), key=cost))
        meet(player, history[-1:])
    assert player.findings().habit == "adapting"


@pytest.mark.slow
@pytest.mark.parametrize("shown", [True, False])
def test_bait_earns_an_opponent_no_traps(shown):
    """The opponent repeats one layout while it plays as `wary`, and otherwise sets a trap."""
    player, lengths = player_for("champion", SEA.rules), []

    def cost(layout):
        player.start(1, len(lengths))
        return len(list(play_game(player, Referee(SEA.rules, layout))))

    for duel in range(300):
        if duel % 100 == 0:
            player.begin_series(100)
        layout = SEA.deal(0, duel // 100)
        if player.findings().habit != "adapting":
            layout = max(dealt(FALLBACK, 12, seed=duel), key=cost)
        player.start(0, duel)
        shots = list(itertools.islice(play_game(player, Referee(SEA.rules, layout)), 46))
        lengths.append(len(shots))
        player.end_duel("won" if len(shots) < 46 else "lost", layout if shown else None)
    assert np.mean(np.array(lengths) < 46) > 0.36


def test_a_new_series_and_a_run_start_blank():
    player = player_for("champion", SEA.rules)
    blank = (
        meet(player, dealt(EDGE, 5)).tolist(),
        player_for("champion", SEA.rules).play(0, range(9)),
    )
    player.begin_series(5)
    assert (meet(player, dealt(EDGE, 5)).tolist(), player.play(0, range(9))) == blank


def test_looking_at_its_belief_changes_no_shot():
    def shots(look):
        player = player_for("champion:mistakes=0.1", SEA.rules)
        meet(player, dealt(EDGE, 3))
        player.start(0, 9)
        game = play_game(player, Referee(SEA.rules, SEA.deal(0, 9)))
        return [(look and player.belief(), next(game))[1] for _ in range(17)]

    assert shots(True) == shots(False)


@pytest.mark.parametrize("showdown", ["shown", "hidden"])
@pytest.mark.parametrize(("touching", "sunk"), [*itertools.product(TOUCHING, SUNK)])
def test_it_learns_alike_inside_the_engine_and_shot_by_shot(touching, sunk, showdown):
    rules = {"touching": touching, "sunk": sunk, "board": "7x6", "fleet": "4,2,1"}
    field = {"strategy": ["champion", "hard:placer=adaptive"], "showdown": showdown, "duels": 12}
    pairing = Contest.playable(
        parse_settings(from_arguments(field | rules, CONTEST_PARSERS), CONTEST_PARSERS)
    )
    fast, again, slow = (play_series(pairing, [3, 4], quick) for quick in (True, True, False))
    assert fast == again == slow


def test_a_late_duel_replays_with_what_was_learnt_before_it():
    field = ["champion", "other=hard:placer=adaptive"]
    run = simcli.contest(strategy=field, series=1, duels=8, out="cup")
    shots = simcli.replay("cup", strategy="champion", vs="other", duel=7)
    assert len(shots) == run.duels.iloc[7][["first_shots", "second_shots"]].sum()


def test_the_adaptive_placer_beats_a_shooter_that_does_not_learn():
    run = simcli.contest(strategy=["hider=hard:placer=adaptive", "hard"], series=3)
    assert run.standings.set_index("player").win_rate["hider"] > 0.85


def closest_ships_against(name):
    """The mean distance between the middles of the two closest ships, in bold layouts."""
    player, distances = player_for(name, SEA.rules), []
    for series in range(10):
        hider = Hider(SEA.rules, ADAPTIVE)
        for game in range(20):
            layout = hider.deal(series, game)
            player.start(series, game)
            shots = itertools.islice(play_game(player, Referee(SEA.rules, layout)), 44)
            hider.watch([SEA.index_of(shot.cell) for shot in shots])
            if game > 5 and layout != SEA.deal(series, game, FALLBACK):
                pairs = itertools.combinations((np.mean(it.cells, axis=0) for it in layout), 2)
                distances.append(min(np.linalg.norm(one - other) for one, other in pairs))
    return np.mean(distances)


def test_the_adaptive_placer_keeps_its_ships_furthest_apart_for_a_shooter_that_hedges():
    assert closest_ships_against("wary") > closest_ships_against("normal") + 0.5


def test_the_adaptive_placer_falls_back_when_it_is_found_out():
    hider, fell_back = Hider(SEA.rules, ADAPTIVE), []
    for game in range(40):
        layout = hider.deal(0, game)
        fell_back.append(layout == SEA.deal(0, game, FALLBACK))
        cells = [SEA.index_of(cell) for ship in layout for cell in ship.cells]
        hider.watch(cells if game else range(100))
    assert fell_back[:2] == [True, False]
    assert fell_back.count(False) <= 4


def test_a_prior_saves_shots_and_a_wrong_one_still_sinks_the_fleet():
    Path("friend.txt").write_text("\n".join(map(layout_text, dealt(EDGE, 10, seed=5))))
    field = ["edge=champion:prior=edge", "friend=champion:prior=file:friend.txt", "champion"]
    run = simcli.run(
        strategy=field, placer="edge,uniform", touching="allowed", firing="single", games=60
    )
    means = run.summary.set_index(["placer", "strategy"]).mean_shots
    assert max(means["edge", "edge"], means["edge", "friend"]) < 28 < 45 < means["edge", "champion"]
    assert means["uniform"].max() < 62


def test_solve_starts_from_a_prior_and_solves_what_it_did_not_expect():
    plain, edge = simcli.solve(), simcli.solve(prior="edge", samples=5000)
    assert (
        edge.probabilities["A"][5]
        > 0.3
        > plain.probabilities["E"][5]
        > 0.01
        > edge.probabilities["E"][5]
    )
    assert edge.best[0] in "AJ" or edge.best[1:] in ("1", "10")
    surprise = simcli.solve(["E5 hit", "E6 hit", "E4 miss"], prior="edge", samples=5000)
    assert (surprise.best, surprise.probabilities["E"][5]) == ("E7", 1)
    assert simcli.solve(prior="uniform").layouts == plain.layouts


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run --placer adaptive", "only works in a contest"),
        ("hide --placer adaptive", "only works in a contest"),
        ("solve --prior adaptive", "only works in a contest"),
        ("run -s champion:prior=adaptive", "only works in a contest"),
        ("run -s hard:prior=edge", "unknown hard option 'prior'"),
        ("solve --prior edgy", "'edge'"),
        *(
            (f"{command} champion:prior=file:lost.txt", "lost.txt")
            for command in (
                "run -s",
                "contest -s hard -s",
                "solve -s",
                "hide --against",
                "compare -s hard -s",
            )
        ),
        ("solve --prior file:lost.txt", "lost.txt"),
    ],
)
def test_refusals(arguments, words):
    assert_refused(battlesim(*arguments.split()), words)
