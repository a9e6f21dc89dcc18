"""Tells students from helpers and data, in a folder that a teacher has filled by hand."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from simcli.base.errors import InputError
from simcli.players.submissions import languages
from simcli.players.submissions.archive import Listing, below, is_folder, read_all
from simcli.players.submissions.languages import Contents

# A loose file of these kinds is a student's attempt, even if it holds no bot.
_ATTEMPTS = {
    *(*languages.SUFFIXES, ".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".jar", ".class", ".exe"),
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".cs", ".go", ".kt", ".r", ".rb", ".rs"),
    ".ts",
}
_GRADEBOOKS = (".csv", ".xls", ".xlsx", ".ods")  # which nobody gets by naming them
_QUOTED = re.compile(rb"""["'](?:\./)?([^"'/\s][^"'/\n]*)["'/]""")


def _sources(listing: Listing) -> Contents:
    with contextlib.suppress(InputError):  # its student is told
        return read_all({p: f for p, f in listing.items() if p.suffix in languages.SUFFIXES})
    return {}


def may_hold_bot(listing: Listing) -> bool:
    has_zip = any(path.suffix.lower() == ".zip" for path in listing)
    return has_zip or bool(languages.bots_among(_sources(listing)))


def is_attempt(listing: Listing) -> bool:
    return any({*map(str.lower, path.suffixes[-2:])} & _ATTEMPTS for path in listing)


def owner(top: str, own: Listing) -> str:
    """Returns the student that an entry would stand for."""
    name = re.sub(r"(?i)(?<=\.py)\.txt$|(?<=\.tar)\.gz$", "", top)
    return top if is_folder(own) else PurePosixPath(name).stem


def _needs(tops: Mapping[str, Listing], owners: Mapping[str, str]) -> dict[str, set[str]]:
    """Returns the helpers and data that each loose file names. Code is named only by an import."""
    loose = {top: _sources(own) for top, own in tops.items() if not is_folder(own)}
    bots = {owners[top] for top, own in tops.items() if any(loose.values()) and may_hold_bot(own)}
    modules, data, private = defaultdict[str, set[str]](set), set[str](), dict[str, set[str]]()
    for top in (top for top in tops if owners[top] not in bots):
        # What begins with a bot's name, as ann_table.csv does, is that bot's alone.
        private[top] = bots.intersection(top[: it.start()] for it in re.finditer(r"[._-]", top))
        if _sources(tops[top]):
            for name in (top, owners[top], f"{owners[top]}.h"):
                modules[name].add(top)
        elif not is_attempt(tops[top]) and (private[top] or not top.endswith(_GRADEBOOKS)):
            data.add(top)
    needs = {}
    for top, sources in loose.items():
        code = b"\n".join(sources.values()).replace(b'\\"', b'"')
        quoted = (it.decode(errors="replace") for it in _QUOTED.findall(code))
        named = {it for name in languages.imports(sources) for it in modules.get(name, ())}
        named |= data.intersection(quoted)
        own = {owners[top], *private.get(top, ())}
        needs[top] = {it for it in named if not private[it] or private[it] & own} - {top}
    return needs


def students_among(tops: Mapping[str, Listing]) -> dict[str, Listing]:
    """Returns each student's files, given the entries at the top of the folder."""
    owners = {top: owner(top, own) for top, own in tops.items()}
    needs = _needs(tops, owners)
    helpers, students = set[str]().union(*needs.values()), defaultdict[str, Listing](dict)
    for top, own in tops.items():
        if top not in helpers and is_folder(own):
            students[top] |= below(own)
        elif top not in helpers and is_attempt(own) and not languages.is_test(PurePosixPath(top)):
            needed = [top]
            for user in needed:  # it grows meanwhile
                needed += needs.get(user, set()).difference(needed)
                students[owners[top]] |= tops[user]
    for top in needs:
        if owners[top] in students:  # ann.json goes with ann.py
            students[owners[top]] |= tops[top]
    return students
