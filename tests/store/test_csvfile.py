import os
import re
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.store.csvfile import joined, read_pieces
from tests.support import CSV_FILES, assert_refused, battlesim, posix_only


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


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.slow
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
    [table] = read_pieces(Path("file.csv"))
    assert table.to_numpy().tolist() == [["a", 2000, 44.5]]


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


def outcome(path):
    try:
        return joined(path, read_pieces(path)).to_csv(lineterminator="\n")
    except simcli.InputError as error:
        return str(error)


HEADER, ROWS = "strategy;game;shots;note\n", "a;1;40;x\n" * 3


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (f'{HEADER}a;0;40;5" gun\nb;1;41; "two;\n""lines"""\n{ROWS}'.encode(), "4,a,1,40,x\n"),
        (f"{HEADER}{ROWS}é;2;40;🚢\n".replace("\n", "\r\n").encode("utf-16"), "5,é,2,40,🚢\n"),
        (f"{HEADER}{ROWS}\n{ROWS}\x1a".replace("\n", "\r").encode(), "8,a,1,40,x\n"),
        (f"{HEADER}é;0;40;x\n{ROWS}".encode() + b"\xe9;2;40;x\n", "2,Ã©,0,40,x\n"),
        (f"{HEADER}a;0;40.0;x\n{ROWS}a;2,000;40;x\n".encode(), "6,a,2000,40,x\n"),
        (f"{HEADER}a;0;40;x;\n{ROWS}a;2;40;x;\n".encode(), "6,a,2,40,x\n"),
        (f"{HEADER}1.50;0;40;x\n1.50;1;40;x\n{ROWS}".encode(), "3,1.50,1,40,x\n"),
        (f"{HEADER}{ROWS}a;2;40;x;\n".encode(), "line 5 has more fields"),
        (f"{HEADER}{ROWS}\na;2;4o;x\n".encode(), "line 6: shots"),
        (f'{HEADER}{ROWS}"a;2;40;x\n{ROWS}'.encode(), "never closed"),
        (f"{HEADER}{ROWS}\0".encode(), "not a text file"),
    ],
)
def test_where_a_file_is_cut_into_pieces_never_shows(monkeypatch, data, expected):
    (path := Path("file.csv")).write_bytes(data)
    assert expected in (whole := outcome(path))
    monkeypatch.setattr("simcli.store.csvfile._HEAD", len(HEADER))
    for size in (1, 2, 7, 19):
        monkeypatch.setattr("simcli.store.csvfile.PIECE_BYTES", size)
        assert outcome(path) == whole


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize(("start", "cause"), [('"', "never closed"), ("", "too long")])
def test_a_row_without_end_is_not_gathered_in_memory(monkeypatch, start, cause):
    monkeypatch.setattr("simcli.store.csvfile._LONGEST_ROW", 1000)
    Path("file.csv").write_text(HEADER + start + "a" * 100_000 + "\0")
    assert cause in outcome(Path("file.csv"))


@posix_only("/dev/fd")
def test_a_pipe_is_read_as_a_file_is():
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe:  # noqa: PTH123
        pipe.write(HEADER + ROWS)
        pipe.close()
        assert "4,a,1,40,x" in outcome(Path(f"/dev/fd/{reading}"))
