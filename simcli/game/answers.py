"""Splits a line that answers several shots of a salvo, such as `miss, B7 hit, sunk 3`."""

import re

from simcli.base.errors import InputError
from simcli.game.notation import LETTER
from simcli.game.vocabulary import AND, ANSWERS, HIT, NO_HIT, SUNK

_TIGHT = rf"\b{LETTER}\d+"  # a cell
_WORD = rf"(?<!\w['’])\b(?:{'|'.join(ANSWERS)})\b"
_SAID = rf"(?!{LETTER}\W*\d+\W+{_WORD}){_WORD}"  # `h 3 miss` is a miss at H3


def _run_together(clause: str) -> list[str]:
    """Answers with no comma between. A cell could go with either neighbour, so all go one way."""
    if len(re.findall(_SAID, clause)) < 2:
        return [clause]
    cell_first = re.match(rf"\W*{_TIGHT}", clause)
    starts = rf"(?<![-\w])(?={_TIGHT}\W+{_SAID})" if cell_first else rf"(?={_SAID})"
    parts = [part for part in re.split(starts, clause) if re.search(r"\w", part)]
    with_cell = {bool(re.search(_TIGHT, part)) for part in parts if " sunk " not in f" {part} "}
    if len(with_cell) > 1 or not all(len(re.findall(_SAID, part)) == 1 for part in parts):
        raise InputError("put commas between the answers, as in 'miss, B7 hit, miss'")
    return parts


def split_answers(reply: str) -> list[str]:
    """Each has one answer's word. In a salvo, a bare `hit, sunk` is two."""
    reply = re.sub(rf"\b{HIT}\W+(?:{AND}|&)\W+{SUNK}", "sunk", reply)
    clauses = [""]
    for piece in re.split("[,;]", re.sub(NO_HIT, "miss", reply)):
        if re.search(_SAID, piece) and re.search(_SAID, clauses[-1]):
            clauses.append(piece)
        else:
            clauses[-1] += f" {piece}"
    return [answer.strip() for clause in clauses for answer in _run_together(clause)]
