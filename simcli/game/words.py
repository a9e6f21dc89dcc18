# ruff: noqa: RUF001
"""The words that players use, in the languages of the presets, and in lower case."""

from collections.abc import Mapping
from typing import Literal, TypeVar

Meaning = TypeVar("Meaning")


def _by_word(words: dict[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


ANSWERS: dict[str, Literal["miss", "hit", "sunk"]] = _by_word(
    {
        "miss": "miss m missed misses water sploosh wasser daneben "
        "мимо промах промахнулся промазал",
        "hit": "hit h hits kaboom treffer getroffen "
        "ранил ранила ранен попал попала попадание подбил",
        "sunk": "sunk s sank sink sinks sunken destroyed kill kills killed versenkt "
        "убил убила убит потопил потопила потоплен утопил уничтожен",
    }
)
HIT_WORD, AND_WORD = "(hit|treffer|попал)", "(and|und|и)"
SUNK_WORD = "(sunk|sank|killed|kill|versenkt|потопил|убил)"
NO_HIT = "не попала?|no hit"
MOVE_WORDS = "turn move shot round zug schuss ход выстрел"
MOVE = f"(?:{MOVE_WORDS.replace(' ', '|')})"  # as in `Turn 1: E5 miss`
# Patterns, and the one word that each comes to.
PHRASES = {
    NO_HIT: "miss",
    rf"{HIT_WORD}\W+({AND_WORD} )?{SUNK_WORD}": "sunk",
    r"sunk(?=[a-z] ?\d)": "sunk ",
    rf"^\W*{MOVE}(?![^\W\d])\W*": "",
}
# Those that would be taken for a hit, where a reply is split into several answers.
BEFORE_SPLITTING = {rf"\b{HIT_WORD}\W+(?:{AND_WORD}|&)\W+{SUNK_WORD}": "sunk", NO_HIT: "miss"}
DENIALS = frozenset({"no", "not", "none", "false", "afloat", "nein", "nicht", "нет", "не"})
# As in "it's a hit" and "you sank my battleship".
FILLERS = frozenset("a an and at is it my on that the was you your und и мой ты".split())  # noqa: SIM905

# As the boxed game has them, and the Russian one.
SHIP_LENGTHS = _by_word(
    {
        5: "carrier aircraftcarrier",
        4: "battleship линкор",
        3: "cruiser submarine sub крейсер",
        2: "destroyer patrol patrolboat эсминец",
        1: "катер",
    }
)
SHIP_WORDS = frozenset({*SHIP_LENGTHS, "aircraft", "boat", "ship", "корабль"})
SIZE_WORDS = frozenset({"length", "size", "of"})


def ship_lengths(text: str) -> Mapping[str, int]:
    """Returns each name's length. If the folded text has a patrol boat, a destroyer has 3."""
    return (
        SHIP_LENGTHS | {"destroyer": SHIP_LENGTHS["cruiser"]} if "patrol" in text else SHIP_LENGTHS
    )


# Columns and rows from one cell of a ship to the next.
DIRECTIONS = _by_word(
    {
        (1, 0): "h hor horiz horizontal horizontally across right east waagerecht "
        "г горизонтально вправо",
        (0, 1): "v ver vert vertical vertically down south senkrecht в вертикально вниз",
        (-1, 0): "left west влево",
        (0, -1): "up north вверх",
    }
)

WAY_WORDS = {"h": "across", "v": "down", "г": "вправо", "в": "вниз"}

# The words of a table's heading, and the role that each gives its column. Where a heading has
# several, the role that comes first here wins.
HEADINGS = _by_word(
    {
        "player": "player shooter attacker who spieler игрок",
        "game": "game layout match spiel игра партия",
        "answer": "answer miss outcome response result ergebnis ответ результат",
        "sunk": "sunk",
        "length": "len length size länge длина",
        "ship": "boat ship schiff корабль",
        "hit": "hit",
        "row": "row reihe zeile строка ряд",
        "column": "col column spalte столбец",
        "cell": "cell coordinate coordinates guess position square target feld клетка "
        f"{MOVE_WORDS} no nr number",
        "name": "id name type",
        "other": "bow end first from index last of or start stern to",
    }
)
