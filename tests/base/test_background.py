"""Every long call into the engine gives way to a signal."""

import _thread
import signal
import threading

import pytest

import simcli
from simcli.base.background import interruptible
from simcli.game.sea import Sea, sea_for
from simcli.players.builtin import BuiltInPlayer


@pytest.fixture
def endless():
    """A call during which Ctrl-C is pressed, and which lasts for the rest of the test."""
    over, before = threading.Event(), signal.signal(signal.SIGINT, signal.default_int_handler)

    def call(*_):
        assert threading.current_thread() is not threading.main_thread()
        _thread.interrupt_main()
        over.wait()

    sea_for.cache_clear()
    yield call
    sea_for.cache_clear()
    over.set()
    signal.signal(signal.SIGINT, before)


def test_the_result_or_the_error_comes_back():
    assert interruptible(int, "ff", base=16) == 255
    with pytest.raises(ValueError, match="ff"):
        interruptible(int, "ff")


@pytest.mark.parametrize("method", ["odds", "is_possible"])
def test_counting_and_checking_a_log_give_way(endless, monkeypatch, method):
    answers = {"is_possible": lambda *_: True, method: endless}
    monkeypatch.setattr(Sea, "position", lambda *_: type("Position", (), answers)())
    with pytest.raises(KeyboardInterrupt):
        simcli.solve("E5 miss")


def test_the_advised_shot_gives_way(endless, monkeypatch):
    monkeypatch.setattr(BuiltInPlayer, "choose_salvo", endless)
    with pytest.raises(KeyboardInterrupt):
        simcli.solve()


@pytest.mark.parametrize("call", [simcli.solve, simcli.run])
def test_checking_that_a_fleet_fits_gives_way(endless, monkeypatch, call):
    monkeypatch.setattr(Sea, "_dealer", endless)
    with pytest.raises(KeyboardInterrupt):
        call()
