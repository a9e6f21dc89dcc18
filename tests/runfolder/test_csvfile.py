import re
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.runfolder.csvfile import read_csv
from tests.support import CSV_FILES, assert_refused, battlesim


def european(text):
    return text.replace(",", ";").replace(".", ",")


def moved_columns(text):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines())


def quoted(text):
    return re.sub(r"[^,\n]+", lambda field: f'"{field[0].replace(".", ",")}"', text)


SAVED_AS = {
    "semicolons and decimal commas": lambda text: european(text).encode(),
    "a mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "moved columns": lambda text: moved_columns(text).encode(),
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n", 3).encode(),
    "a title": lambda text: f"sep=;\nMy results;;\n\n{european(text)}".encode(),
    "quotes": lambda text: quoted(text).encode(),
    "spaces": lambda text: text.replace(",", " , ").encode(),
    "a note below": lambda text: f"{text}Checked on Monday,,\n".encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_run_reads_the_same_after_a_spreadsheet(stored, save):
    clean, saved = simcli.load(stored("clean")), stored("saved")
    for name in CSV_FILES:
        (saved / name).write_bytes(save((saved / name).read_text()))
        expected, table = (getattr(run, name[:-4]) for run in (clean, simcli.load(saved)))
        pd.testing.assert_frame_equal(table, expected, check_like=True, check_categorical=False)
    assert battlesim("compare", "clean", "saved", "--identical").code == 0


def test_a_clean_file_reads_as_pandas_reads_it(stored):
    run = simcli.load(stored("run"))
    for name in ("summary", "histogram", "matches"):
        pd.testing.assert_frame_equal(getattr(run, name), pd.read_csv(f"run/{name}.csv"))


@pytest.mark.parametrize(
    "row", ["a;2.000;44,5", "a;2 000;44,5", "a;2'000;44.5", "a;2,000;44.5", "a;2000,0;44,50"]
)
def test_thousands_are_told_from_decimals(row):
    Path("file.csv").write_text(f"Strategy;Games;Mean shots\n{row}\n")
    assert read_csv(Path("file.csv")).to_numpy().tolist() == [["a", 2000, 44.5]]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", ["no line names their columns"]),
        (b"PK\3\4\0", ["save it as CSV"]),
        (b"strategy,game,shots\na,0,40\n\na,1,4o\n", ["line 4", "shots", "'4o'"]),
        (b"strategy,game,shots\na,0,40.5\n", ["line 2", "whole number"]),
        (b"strategy,game,shots\na,0,99999999999999999999999\n", ["line 2", "whole number"]),
        (b"strategy,games,mean_shots\na,9,44,5\n", ["line 2", "more fields"]),
        (b"strategy,games,mean_shots\na,9,44\nb,9,44,5\n", ["line 3", "more fields"]),
        (b'strategy,game,shots\n"a,0,40\n', ["never closed"]),
        (b"strategy,game,shots,shots\n", ["shots twice"]),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_its_line(data, words):
    Path("file.csv").write_bytes(data)
    assert_refused(battlesim("compare", "file.csv"), "file.csv", *words)
