"""Bots as they were written for single shots, asked for salvos."""

import threading

import pytest

import simcli
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.bots.python import PythonBot


def leads(position):
    return [cell for hit in position.open_hits for cell in position.neighbours(hit)]


class Old(simcli.Strategy):
    def start_game(self, position):
        self.left, self.afloat = list(position.unshot), list(position.rules.fleet)

    def shoot(self, position):
        """Counts on a lead beside every open hit."""
        return position.rng.choice(leads(position) if position.open_hits else position.unshot)


class FallsOffItsEnd(Old):
    def shoot(self, position):
        return next(iter(leads(position) if position.open_hits else position.unshot), None)


class KeepsToItsColour(Old):
    def shoot(self, position):
        return (leads(position) or [cell for cell in position.unshot if sum(cell) % 2])[0]


class TakesTheLikeliest(Old):
    def shoot(self, position):
        index = int((position.probabilities * (position.grid == 0)).argmax())
        return simcli.Cell(*divmod(index, 10)[::-1])


class StrikesOffTheLastShot(Old):
    def shoot(self, position):
        if position.shots:
            self.left.remove(position.shots[-1].cell)
        return position.rng.choice(self.left)


class CountsTheSinkings(Old):
    def shoot(self, position):
        if position.shots and position.shots[-1].answer == "sunk":
            self.afloat.remove(position.shots[-1].length)
        return position.rng.choice(leads(position) or position.unshot)


class StartsWhenThereIsNoShot(Old):
    def shoot(self, position):
        if not position.shots:
            self.left = [simcli.Cell(*divmod(i, 10)) for i in position.rng.sample(range(100), 100)]
        return self.left.pop()


class KeepsUp(Old):
    def start_game(self, position):
        self.heard, self.cells = [], position.unshot

    def shoot(self, position):
        self.heard += position.shots[len(self.heard) :]
        return min(set(self.cells) - {shot.cell for shot in self.heard})


class CannotBeCopied(Old):
    def shoot(self, position):
        self.lock = threading.Lock()
        return self.left[len(position.shots)]


def play(strategy, shots, game=0):
    sea = sea_for(Rules())
    bot, referee = PythonBot(strategy, sea), Referee(Rules(), sea.deal(0, game), firing=shots)
    bot.start(0, game)
    while not referee.state.won:
        for shot in referee.answer_salvo(bot.choose_salvo(referee.state.due)):
            bot.record(shot)
            yield shot


@pytest.mark.parametrize("kind", [Old, *Old.__subclasses__()])
def test_a_bot_that_is_sound_with_single_shots_is_sound_with_salvos(kind):
    for game in range(6):
        for firing in ("salvo:1", "salvo:5"):
            assert sum(shot.answer == "sunk" for shot in play(kind(), firing, game)) == 5


def test_a_bot_that_keeps_its_own_record_gets_only_true_answers():
    shots = list(play(bot := KeepsUp(), "salvo:5"))
    assert [shot.cell for shot in shots] == sorted(bot.cells)[: len(shots)]
    assert bot.heard == shots[: (len(shots) - 1) // 5 * 5]


def bot_that(shoot):
    return type("Bot", (simcli.Strategy,), {"shoot": staticmethod(shoot)})()


def test_a_bot_that_fails_with_no_cell_pending_still_faults():
    bot = bot_that(lambda position: position.unshot[0 if len(position.shots) < 7 else 100])
    shots = []
    with pytest.raises(IndexError):
        shots += play(bot, "salvo:5")
    assert len(shots) == 10


def test_a_bot_that_reads_pending_has_no_second_try():
    bot = bot_that(lambda position: (*position.pending, *leads(position), "A1")[0])
    with pytest.raises(IllegalShot, match="named A1 twice"):
        next(play(bot, "salvo:2"))


def test_salvos_of_one_give_no_second_try():
    calls = []
    bot = bot_that(lambda position: calls.append(position.shots) or "A1")
    with pytest.raises(IllegalShot, match="a second time"):
        list(play(bot, "salvo:1"))
    assert len(calls) == 2
