"""Names in any script, and options that are text."""

import unicodedata
from pathlib import Path

import pytest
from rich.cells import cell_len

import simcli
from simcli.base.errors import InputError
from simcli.players.spec import parse_spec, parse_specs
from simcli.store.folder import log_file
from tests.support import battlesim

NAMES = ["Иван", "李明", "हिन्दी", "น้ำใจ", "José"]
BOT = """import simcli
class Scan(simcli.Strategy):
    def __init__(self, {}):
        print(repr(tag))
    def shoot(self, position):
        return position.unshot[0]
"""
QUICK = {"seed": 0, "games": 2, "touching": "allowed", "firing": "single"}


def test_a_name_in_any_script_reaches_every_table_and_file():
    for name in NAMES:
        Path(unicodedata.normalize("NFD", f"{name}.py")).write_text(BOT.format("tag=0"))
    run = simcli.run(strategy="py:*.py", versus="ИВАН", out="run", **QUICK)
    assert set(run.summary.strategy) == set(run.games.strategy) == set(NAMES)
    assert {log.stem for log in Path("run/logs").iterdir()} == set(NAMES)
    assert battlesim("report", "run").code == 0
    assert {page.stem for page in Path("run").glob("*/*.html")} == set(NAMES)
    assert battlesim("replay", "run", "-s", unicodedata.normalize("NFD", "JOSÉ")).code == 0
    lines = battlesim("run", "--out", "run", "--resume").out.splitlines()
    rows = [line.rstrip() for line in lines if any(name in line for name in NAMES[1:])]
    assert len({cell_len(row) for row in rows[:4]}) == 1


def test_names_that_differ_in_case_or_composition_are_one_name():
    for one, other in (("Straße", "STRASSE"), ("José", "jose\u0301")):
        with pytest.raises(InputError, match="duplicate name"):
            parse_specs([f"{one}=hard", f"{other}=easy"])


def test_a_name_is_short_enough_for_a_file():
    assert len(parse_spec(f"py:{'明' * 84}.py").name.encode()) <= 200
    with pytest.raises(InputError, match="200 bytes"):
        parse_spec(f"{'明' * 84}=hard")


def test_a_setting_keeps_its_marks_and_reads_back():
    for spec in parse_specs(["py:हिन्दी.py:tag={น้ำ|a b}"]):
        assert spec.name in ("हिन्दी:tag=น้ำ", "हिन्दी:tag=a_b")
        assert parse_spec(spec.text) == spec


@pytest.mark.parametrize(
    ("parameter", "typed", "is_text"),
    [
        ("tag='x'", "{007|7|1e3}", True),
        ("tag='x'", "{7|1e3}", True),
        ("tag: str", "{7|1e3}", True),
        ("tag", "007|7|1e3", False),
    ],
)
def test_a_text_option_stays_text(parameter, typed, is_text):
    Path("bot.py").write_text(BOT.format(parameter))
    run = simcli.run(strategy=f"py:bot.py:tag={typed}", out="run", **QUICK)
    assert list(run.summary.tag) == typed.strip("{}").split("|")
    assert Path("run", log_file("bot:tag=7")).read_text().startswith("'7'") == is_text
