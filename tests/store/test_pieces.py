"""A run that is read in pieces gives the answers of one that is read whole."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.jobs.replay import find_replay
from simcli.settings.parsing import from_flags
from simcli.store.importer import IMPORTERS
from simcli.store.journal import Journal
from simcli.store.store import Store
from tests.support import ROOT, assert_refused, battlesim, edit_rows

pytestmark = pytest.mark.usefixtures("small_pieces")

ORDERS = {
    "as written": lambda table: table,
    "by shots": lambda table: table.sort_values("shots"),
    "shuffled": lambda table: table.sample(frac=1, random_state=1),
}


def hard_games(table):
    rows = table.query("strategy == 'hard' and touching == 'allowed' and firing == 'single'")
    return rows.set_index("game").shots.sort_index()


def test_no_piece_is_much_longer_than_the_limit(stored):
    sizes = [len(piece) for piece in Store(stored("run")).pieces("games.csv")]
    assert (sum(sizes), max(sizes) < 600) == (201 * 12, True)


@pytest.mark.parametrize("games", [range(1), range(99, 102), range(200, 202), range(201, 203)])
def test_the_journal_and_the_importer_give_the_same_games(stored, games):
    def found():
        reader = Store(run).reader
        return type(reader), {
            (labels, game): shots
            for batch in reader.batches(games)
            for labels, seat in reader.seats.items()
            for game, shots in zip(batch.units, batch.table[seat.lane], strict=True)
        }

    table = pd.read_csv((run := stored("run")) / "games.csv")
    expected = {(row[:3], row[4]): row[5] for row in table.itertuples(False) if row[4] in games}
    assert found() == (Journal, expected)
    edit_rows(run / "games.csv", lambda table: table[::-1])
    assert found() == (IMPORTERS["games.csv"], expected)


def test_a_killed_run_is_read_up_to_its_checkpoint():
    run = Path(shutil.copytree(ROOT / "tests/cases/format-1/killed", "run"))
    with (run / "games.csv").open("a") as file:
        file.write("hard,uniform,allowed,single,1,4")
    assert len(simcli.load(run).games) == 6


def test_replay_refuses_a_damaged_row_of_another_game(stored):
    path = stored("run") / "games.csv"
    path.write_text(path.read_text().replace("single,150,", "single,15o,"))
    assert_refused(battlesim("replay", "run", "-s", "hard", "--game", 3), "line 1802", "'15o'")


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
@pytest.mark.slow
def test_replay_finds_its_games_in_any_order_of_rows(stored, order):
    edit_rows(stored("run") / "games.csv", order)
    shots = hard_games(pd.read_csv("run/games.csv"))
    for wanted, game in (("worst", shots.idxmax()), ("best", shots.idxmin()), (7, 7)):
        flags = from_flags({"strategy": "hard", "vs": "twin", "game": wanted})
        seats = [(g.number, g.stored.shots) for g in find_replay(Store(Path("run")), flags).games]
        assert seats == [(game, shots[game]), (game ^ 1, shots[game ^ 1])]


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
def test_compare_pairs_games_in_any_order_of_rows(stored, order):
    def change(table):
        table.loc[table.eval("strategy == 'hard' and game in (70, 190)"), "shots"] = 100
        return order(table)

    stored("base"), edit_rows(stored("new") / "games.csv", change)
    before, after = (hard_games(pd.read_csv(f"{side}/games.csv")) for side in ("base", "new"))
    rows = simcli.compare("base", "new", identical=True).set_index(["new", "touching"])
    row = rows.loc["hard", "allowed"]
    assert (row.n_new, row.base_mean, row.new_mean) == (201, before.mean(), after.mean())
    assert row.failure == f"game 70 changed from {before[70]} shots to 100 shots"
    assert rows.failure.count() == 2


def test_identical_finds_the_games_that_two_sparse_files_share(stored):
    for name, step in (("twos.csv", 2), ("threes.csv", 3), ("later.csv", 1)):
        table = pd.read_csv(stored(str(step)) / "games.csv").query(f"game % {step} == 0")
        games = table.game * 10**12 + (step == 1)
        table.assign(game=games, shots=50 + step).to_csv(name, index=False)
    out = battlesim("compare", "twos.csv", "threes.csv", "--identical").out
    assert f"{6 * len(range(0, 201, 6))} games came out differently" in out
    assert_refused(battlesim("compare", "twos.csv", "later.csv", "--identical"), "no game of")


def test_a_game_listed_twice_is_found_across_pieces(stored):
    edit_rows(stored("run") / "games.csv", lambda table: table.iloc[[*range(len(table)), 0]])
    assert_refused(battlesim("compare", "run"), "line 2414: game 0 of hunt is listed twice")


def test_only_the_last_row_of_the_file_is_said_to_be_cut_off(stored):
    path = stored("run") / "games.csv"
    lines = path.read_text().splitlines(keepends=True)
    for piece in list(Store(path).pieces(path.name)):
        last = piece.index[-1]
        path.write_text("".join([*lines[: last - 1], lines[last - 1][:-2] + "x\n", *lines[last:]]))
        result = battlesim("compare", "run")
        assert_refused(result, f"line {last}: unknown fault")
        assert ("cut off" in result.err) == (last == len(lines))


def test_a_temporary_folder_that_cannot_be_written_to_is_named(stored, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "missing")
    code, _, err = battlesim("compare", stored("run"))
    assert (code, "TMPDIR" in err) == (1, True)
