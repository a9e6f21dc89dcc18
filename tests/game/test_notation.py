import pytest

from simcli.base.errors import InputError
from simcli.game.notation import Cell, parse_shot


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("E5 miss", "E5 miss"),
        ("  j10\tHIT ", "J10 hit"),
        ("d5 sunk d5 - d4", "D5 sunk D4-D5"),
        ("D5, sunk, 2", "D5 sunk 2"),
        ("F7 sunk F7–F7", "F7 sunk F7-F7"),
    ],
)
def test_a_shot_reads_as_typed_and_is_written_one_way(typed, written):
    assert str(parse_shot(typed)) == written


def test_columns_are_letters_and_rows_are_numbers():
    assert parse_shot("C10 miss").cell == Cell(column=2, row=9)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("E5", "expected a shot"),
        ("E5 mis", "did you mean 'miss'"),
        ("E5 hit 3", "only 'sunk'"),
        ("E5 sunk E5-F6", "not in one row or column"),
    ],
)
def test_a_bad_shot_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_shot(typed)
