from simcli.game.notation import parse_layout
from simcli.jobs.match import Match, known_water
from simcli.jobs.play import review
from simcli.players.builtin import BuiltInPlayer
from simcli.views.screens.wording import turn_summary
from tests.jobs.play.support import SMALL, Person, cells_of, in_event_loop, request_for, water_of


@in_event_loop
async def test_cells_are_marked_taken_back_and_then_fired():
    async with Person(f"{SMALL} --firing salvo:3 -s random") as you:
        await you.begin()
        ships, water = cells_of(you.match.targets["you"]), water_of(you.match)
        for cell in (ships[0], water[0], water[1], water[2]):
            await you.click("opponent", cell)
        await you.see("The salvo is full")
        assert you.reads("opponent", [ships[0], *water[:3]]).count("+") == 3

        await you.click("opponent", water[0])
        await you.press("backspace f")
        await you.see("Mark 2 more cells first")
        assert not you.match.moves

        for cell in (water[2], ships[1]):
            await you.click("opponent", cell)
        await you.press("f")
        await you.await_turn(6)
        assert [shot.cell for shot in you.match.log("you").shots] == [ships[0], water[2], ships[1]]

        for cell in ships[2:]:
            await you.click("opponent", cell)
        await you.click_on("Fire")
        await you.see("You beat random in 6 shots")
        await you.press("v")
        await you.see("expert's shots")


def test_known_water_makes_up_a_salvo_once_nothing_else_is_left():
    request = request_for("--board 4x3 --fleet 3,2 --touching apart --firing salvo:5 --seed 1")
    match = Match(request, parse_layout("A1-C1 A3-B3"))
    cruiser, boat = match.targets["you"]
    match.fire(*cruiser.cells, *(cell for cell in water_of(match)[:2]))
    match.fire(*parse_layout("A2-D2")[0].cells, parse_layout("D1")[0].bow)
    log = match.log("you")
    closed = known_water(log) | {shot.cell for shot in log.shots}
    left = [cell for cell in (*boat.cells, *water_of(match)) if cell not in closed]
    assert len(left) < 5
    assert match.filled_up(left[1:]) == left[1:]
    match.fire(*match.filled_up(left))
    assert match.winner == "you"
    assert [choice.number for choice in review(match).choices] == list(range(1, 8))


def test_a_narrow_line_keeps_a_salvos_hits():
    match = Match(
        request_for("--board 6x6 --fleet 3,2 --firing salvo:5"), parse_layout("A1-C1 A3-B3")
    )
    hit, water = match.targets["you"][0].bow, water_of(match)[:4]
    match.fire(hit, *water)
    assert turn_summary(match, "you", 24) == f"You: {hit} hit. {water[-1]} miss."


def test_the_review_of_a_lost_match_goes_on_with_its_last_size(monkeypatch):
    request = request_for("--board 6x6 --fleet 2,2 --firing salvo --seed 1")
    match = Match(request, fleet := parse_layout("A1-B1 A3-B3"))
    water = water_of(match)
    for salvo in (water[:2], fleet[0].cells, water[2:3], fleet[1].cells):
        match.fire(*salvo)
    assert match.winner == "opponent"
    sizes, choose = [], BuiltInPlayer.choose_salvo
    monkeypatch.setattr(
        BuiltInPlayer, "choose_salvo", lambda self, size: sizes.append(size) or choose(self, size)
    )
    review(match)
    assert sizes[:3] == [2, 1, 1]
