# ruff: noqa: RUF001, RUF002, RUF003
"""The letters of the columns. Russian boards have their own, and some only look like Latin ones.

A Cyrillic Е is the sixth column and a Latin E the fifth, and whoever typed one may have meant the
other. Letters here are in lower case.
"""

import re
import string
from collections.abc import Set

from simcli.base.errors import InputError

LATIN = string.ascii_lowercase
RUSSIAN = "абвгдежзик"
AS_LATIN = str.maketrans("авекмнорстухіј", "abekmhopctyxij")  # by their looks

_COLUMNS = {letter: column for each in (LATIN, RUSSIAN) for column, letter in enumerate(each)}
# А is the first column in both alphabets, so it is never in doubt.
_RUSSIAN_TWINS, _LATIN_TWINS = frozenset("век"), frozenset("bek")


def has_cyrillic(text: str) -> bool:
    return not text.isascii() and bool(re.search("[а-я]", text))


def is_plainly_latin(line: str) -> bool:
    """Such a line is read as it stands, whatever the rest of its file holds."""
    return not has_cyrillic(line) and bool(re.search("[dfgijlnqrsuvwz]", line))


def doubtful_letters(columns: Set[str], text: str) -> Set[str]:
    """Of the letters that `text` uses for columns, those that nothing in it settles."""
    latin, russian = not columns.isdisjoint(LATIN[1:]), not columns.isdisjoint("бгджзи")
    if latin and russian:
        return columns & (_RUSSIAN_TWINS | _LATIN_TWINS)
    if not latin and (russian or re.search("[а-я]{3}", text)):
        return frozenset()
    return columns & _RUSSIAN_TWINS


def doubt(letter: str) -> InputError:
    twin = letter.translate(AS_LATIN)
    russian = next(each for each in _RUSSIAN_TWINS if each.translate(AS_LATIN) == twin)
    meant = LATIN[_COLUMNS[russian]]
    found = "Latin, among Cyrillic columns" if letter == twin else "Cyrillic"
    return InputError(
        f"the letter {letter.upper()} is {found}: is it the Latin {twin.upper()}, or the Russian "
        f"column that is {meant.upper()} here? Write the columns in Latin letters"
    )


def column_of(letter: str) -> int:
    if letter in _COLUMNS:
        return _COLUMNS[letter]
    if (twin := letter.translate(AS_LATIN)) != letter:
        raise InputError(f"the letter {letter.upper()} is Cyrillic; write a Latin {twin.upper()}")
    # An old Russian code page is read as accented Latin letters.
    saving = "" if has_cyrillic(letter) else ", saved as UTF-8"
    raise InputError(
        f"{letter.upper()} is not a column; they are A to Z, or {' '.join(RUSSIAN.upper())}{saving}"
    )
