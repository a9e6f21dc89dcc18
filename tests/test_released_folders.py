"""What users stored with each release still opens whole, and goes on to the same games."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simcli
from tests.support import ROOT, assert_refused, battlesim, csv_bytes

# These follow from the counts, and a later version may work them out better.
ESTIMATES = {"pairings.csv": ["ci_low", "ci_high"], "standings.csv": ["elo", "ci_low", "ci_high"]}
FINISHED = [
    *("format-1/bots", "format-3/run", "format-3/luck", "format-3/layouts", "format-3/contest"),
]
WITH_CHAMPION = "format-3/contest-no-games-csv"
STOPPED = {
    "format-1/interrupted": "bots",
    "format-1/killed": "bots",
    "format-3/run-interrupted": "run",
    "format-3/run-killed": "run",
    "format-3/contest-interrupted": "contest",
    "format-3/contest-killed": "contest",
}


@pytest.fixture
def released(tmp_path):
    """Copies a release's folders into the scratch folder, and opens one."""

    def copy(case):
        shutil.copytree((ROOT / "tests/cases" / case).parent, tmp_path, dirs_exist_ok=True)
        return simcli.load(Path(case).name)

    return copy


def play(run, **settings):
    return getattr(simcli, run.kind)(**settings)


def play_afresh(run, **changes):
    """A new run must be told how to read the layouts' letters, which a stored one knows."""
    text = (layouts := Path("layouts.txt")).read_bytes()
    layouts.write_bytes(b"letters columns\n" + text)
    today = play(run, **run.config | changes)
    layouts.write_bytes(text)
    return today


def assert_holds(today, stored):
    """Today's folder has every stored file, byte for byte but for columns added at the end."""
    files = csv_bytes(today)
    assert len(stored) >= 3
    for name, data in stored.items():
        if name in (*ESTIMATES, "matches.csv"):
            was, now = (pd.read_csv(io.BytesIO(it), dtype=str) for it in (data, files[name]))
            assert list(now)[: len(list(was))] == list(was)
            kept = was.columns.difference(ESTIMATES.get(name, []))
            pd.testing.assert_frame_equal(now[kept], was[kept])
        else:
            assert files[name] == data, name


@pytest.mark.parametrize(
    ("case", "rows", "faults", "complete"),
    [
        ("format-1/finished", 96, 0, True),
        ("format-1/bots", 144, 4, True),
        ("format-1/interrupted", 6, 1, False),
        ("format-3/run", 240, 8, True),
        ("format-3/run-interrupted", 102, 6, False),
        ("format-3/luck", 84, 0, True),
    ],
)
def test_a_run_loads(released, case, rows, faults, complete):
    run = released(case)
    assert (len(run.games), len(run.faults), run.complete) == (rows, faults, complete)
    assert run.summary.games.sum() == run.histogram.games.sum() == rows
    assert len(run.standings) == len(run.summary)


@pytest.mark.parametrize(
    ("case", "duels", "faults"),
    [("format-3/contest", 108, 10), ("format-3/contest-interrupted", 72, 9)],
)
def test_a_contest_loads(released, case, duels, faults):
    run = released(case)
    assert (len(run.duels), len(run.faults), run.standings.duels.sum()) == (
        duels,
        faults,
        2 * duels,
    )
    assert run.shots("steady").shot.size == sum(
        run.duels[run.duels[seat] == "steady"][f"{seat}_shots"].sum()
        for seat in ("first", "second")
    )


@pytest.mark.parametrize("case", [case for case in STOPPED if "killed" in case])
def test_a_killed_folder_loads_up_to_its_checkpoint(released, case):
    killed, stopped = released(case), released(case.replace("killed", "interrupted"))
    table = "duels" if "contest" in case else "games"
    with (killed.path / f"{table}.csv").open("a") as file:
        file.write("hard,uniform,all")
    assert getattr(killed, table).equals(getattr(stopped, table))


@pytest.mark.parametrize("case", FINISHED)
@pytest.mark.slow
def test_its_settings_play_the_same_games_today(released, case):
    today = play_afresh(run := released(case))
    assert_holds(today, csv_bytes(run))
    assert battlesim("compare", run.path, today.path, "--identical").code == 0
    assert battlesim("compare", run.path).code == 0


@pytest.mark.parametrize("case", ["format-1/finished", "format-1/no-games-csv"])
def test_a_built_in_that_plays_differently_now_is_left_to_reuse(released, case):
    run = released(case)
    before = csv_bytes(run)
    result = battlesim("run", "--out", run.path.name, "--resume", "--games", 9)
    assert_refused(result, "montecarlo plays differently", f"--reuse {run.path.name}")
    assert csv_bytes(run) == before
    # The option that gives its old games stays.
    field = [
        s.replace("montecarlo", "montecarlo=montecarlo:settle=0") for s in run.config["strategy"]
    ]
    assert_holds(simcli.run(**run.config | {"strategy": field}), before)


@pytest.mark.slow
def test_a_contest_of_an_earlier_champion_opens_and_is_left_to_reuse(released):
    before = csv_bytes(run := released(WITH_CHAMPION))
    assert (run.complete, run.standings.duels.sum()) == (True, 72)
    assert battlesim("compare", run.path).code == 0
    result = battlesim("contest", "--out", run.path.name, "--resume", "--series", 4)
    assert_refused(result, "champion plays differently", f"--reuse {run.path.name}")
    assert csv_bytes(run) == before
    again = simcli.contest(**run.config, reuse=run.path)
    assert csv_bytes(again) == csv_bytes(simcli.contest(**run.config))


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [*FINISHED, WITH_CHAMPION, "format-1/finished", *(it for it in STOPPED if "interrupted" in it)],
)
def test_it_is_reported_with_a_duel(released, case):
    run = released(case)
    page = simcli.report(run, "page.html").read_text()
    assert all(name in page for name in run.names)
    assert ('type="range"' in page) == (case != "format-1/interrupted")  # which has one game


@pytest.mark.parametrize(
    ("case", "flags"),
    [
        ("format-1/finished", "-s expert"),
        ("format-1/bots", "-s hard"),
        ("format-1/killed", "-s hard"),
        ("format-3/layouts", "-s hunt --game worst"),
        ("format-3/contest", "-s shaky --vs hard --series 5 --duel 2"),
        ("format-3/contest-killed", "-s hunt --vs hard --series 3 --duel 1"),
    ],
)
def test_it_is_replayed(released, case, flags):
    assert (
        "This is the stored result" in battlesim("replay", released(case).path, *flags.split()).out
    )


@pytest.mark.parametrize("case", STOPPED)
def test_a_stopped_folder_resumes(released, case):
    run = released(case)
    assert battlesim(run.kind, "--out", run.path, "--resume").code == 4
    assert_holds(run, csv_bytes(STOPPED[case]))


@pytest.mark.parametrize("lost", [[], ["checkpoint.npz"], ["checkpoint.npz", "duels.records"]])
@pytest.mark.parametrize("case", FINISHED)
@pytest.mark.slow
def test_a_finished_folder_is_extended(released, case, lost):
    run = released(case)
    for name in lost:
        (run.path / name).unlink(missing_ok=True)
    key = "series" if "contest" in case else "games"
    unbroken = csv_bytes(play_afresh(run, **{key: run.config[key] + 3}))
    for more in (1, 3):
        play(run, out=run.path, resume=True, **{key: run.config[key] + more})
    files = csv_bytes(run)
    if "format-1" in case:  # it kept no moves
        assert unbroken.pop("moves.csv").endswith(files.pop("moves.csv").partition(b"\n")[2])
    assert files == unbroken


@pytest.mark.parametrize("case", ["format-3/run", "format-3/luck", "format-3/contest"])
@pytest.mark.slow
def test_it_is_taken_over_whole(released, case, caplog):
    again = play(run := released(case), **run.config, reuse=run.path)
    [notice] = (line.split() for line in caplog.messages if line.startswith("taking over"))
    assert notice[2] == notice[4]
    assert_holds(again, csv_bytes(run))


@pytest.mark.parametrize("name", ["duels.csv", "standings.csv"])
@pytest.mark.parametrize("lost", [[], ["checkpoint.npz"], ["checkpoint.npz", "duels.records"]])
@pytest.mark.slow
def test_an_edit_to_a_contest_is_not_played_over(released, name, lost):
    run = released("format-3/contest")
    for other in lost:
        (run.path / other).unlink()
    text = (path := run.path / name).read_text()
    path.write_text(text.replace(",hunt,", ",hard,", 1))
    before = {path: path.read_bytes() for path in run.path.glob("*.*")}
    code, _, err = battlesim("contest", "--out", run.path, "--resume")
    assert (code, f"{name} is not as the run wrote it" in err) == (2, True)
    assert {path: path.read_bytes() for path in run.path.glob("*.*")} == before


def test_a_new_run_json_names_no_path_of_the_machine(released, tmp_path):
    run = released("format-3/run-killed")
    simcli.run(out=run.path, resume=True)
    assert '"steady.py"' in (text := (run.path / "run.json").read_text())
    assert str(tmp_path) not in text
