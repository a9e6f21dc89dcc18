import sys
import threading

import pytest

from simcli import engine
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from tests.support import assert_refused, battlesim_process, csv_bytes, player_for


def other_thread_ran_during(call):
    """With switching on a timer turned off, another thread runs only if `call` lets go."""
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(20):
            if not ran:
                call()
        return bool(ran)
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_games_and_sampling_release_the_gil():
    sea = sea_for(Rules())
    player = player_for("montecarlo", Rules())
    sampler = sea.build.Sampler(sea.position(), 1_000_000, 0)
    assert other_thread_ran_during(lambda: player.play(0, range(10)).shots)
    assert other_thread_ran_during(lambda: (sampler.reset(), sampler.update()))
    assert not other_thread_ran_during(lambda: sum(range(200_000)))


@pytest.mark.skipif(engine.common.cpu_paths() == ["portable"], reason="needs a processor with AVX2")
@pytest.mark.parametrize(
    "flags", ["--games 40", "--board 12x11 --fleet 4,3,2 --sunk length --games 6"]
)
@pytest.mark.slow
def test_all_processor_paths_write_the_same_bytes(flags, tmp_path):
    for path in engine.common.cpu_paths():
        arguments = ("run", "regression", *flags.split(), "--out", path)
        assert battlesim_process(*arguments, env={"BATTLESIM_CPU": path}).code == 0
        assert f'"cpu_path": "{path}"' in (tmp_path / path / "run.json").read_text()
        assert csv_bytes(path) == csv_bytes("portable")


@pytest.mark.slow
def test_an_unknown_cpu_path_is_refused():
    assert_refused(battlesim_process("run", env={"BATTLESIM_CPU": "z80"}), "BATTLESIM_CPU", "z80")


@pytest.mark.parametrize(
    "fields",
    [
        (100, "miss", None, None),
        (0, "sunk", 7, None),
        (0, "sunk", 2, (0, 11)),
        (5, "hit", None, None),
    ],
)
def test_shots_that_the_engine_cannot_hold_are_refused(fields):
    position = sea_for(Rules()).position()
    position.record((5, "miss", None, None))
    with pytest.raises(ValueError, match=r"cell|ship"):
        position.record(fields)
