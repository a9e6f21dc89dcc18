"""Reads a Python bot's code without running it."""

import ast
import contextlib
import itertools
import json
import os
import re
import warnings
from pathlib import Path

from simcli.base.errors import InputError

NOTEBOOK = ".ipynb"
SUFFIXES = (".py", NOTEBOOK)
_LONGEST_PARSED = 4 << 20  # a syntax tree can take 300 times the memory of its text

# These cell magics run the rest of their cell as Python.
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture\b|writefile\b.*\.py\b)")
_MAGIC = re.compile(r"^([ \t]*)(?:!(?!=)|%%?[a-z_]+\b(?![.(\[)])|\?|[\w.]+\?).*", re.MULTILINE)


def notebook_cells(data: bytes) -> list[str]:
    """Returns the Python of each code cell, with `pass` for IPython's own commands."""
    try:
        cells = json.loads(data)["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("is not a Jupyter notebook; save it again from Jupyter") from None
    return ["" if _OTHER_LANGUAGE.match(it) else _without_magics(it) for it in texts]


def _without_magics(cell: str) -> str:
    """A line of valid Python may also begin with %, as the rest of an expression."""
    return cell if parse(cell).body else _MAGIC.sub(r"\1pass", cell)


def has_shoot(code: str) -> bool:
    """Whether it defines a bot's function or method, even with errors."""
    return bool(re.search(r"(?m)^[ \t]*def shoot", code))


def code_of(name: str, data: bytes) -> bytes:
    """Returns the code in a file of either kind. A notebook's broken cells are left out."""
    if not name.endswith(NOTEBOOK):
        return data
    with contextlib.suppress(InputError):
        cells = (it for it in notebook_cells(data) if parse(it).body or has_shoot(it))
        return "\n".join(cells).encode(errors="replace")
    return b""


def parse(code: bytes | str) -> ast.Module:
    """Code that is wrong gives an empty module. What is wrong with it is told when it starts."""
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        if len(code) <= _LONGEST_PARSED:
            return ast.parse(code)
    return ast.Module([], [])


def packages_around(file: Path) -> list[Path]:
    """Returns the folder of each package that a file lies in, the outermost last."""
    marked = itertools.takewhile(lambda it: os.access(it / "__init__.py", os.F_OK), file.parents)
    return list(marked)


def says_ready(code: bytes) -> bool:
    """Whether code in any language has the protocol's first answer as a string."""
    return bool(re.search(rb"""(?i)["']ready\b""", code))


def is_script(code: bytes) -> bool:
    """Whether it speaks the bot protocol itself, and so is run and not imported."""
    if not re.search(rb"input|stdin|open\(0", code):
        return False
    nodes = list(ast.walk(parse(code)))
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    reads = names & {"input", "stdin", "fileinput"} or re.search(rb"\bopen\(0\b", code)
    if not reads or (b"simcli" in code and "Strategy" in names):
        return False
    has_words = says_ready(code) and re.search(rb"""["'](shoot|SHOOT)\b""", code)
    return bool(has_words) or not re.search(rb"def shoot(?!\(\))|class \w+\(", code)
