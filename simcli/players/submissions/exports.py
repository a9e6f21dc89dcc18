"""Tells whose files are which in an export from Moodle, Canvas or GitHub Classroom.

In any other folder or zip, each file, folder or zip at the top is one student's.
"""

import contextlib
import hashlib
import itertools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from simcli.base.errors import InputError, blaming
from simcli.players.bots.source import Submission
from simcli.players.submissions import archive, languages
from simcli.players.submissions.archive import EMPTY, Listing, below, inside, is_folder, read_all
from simcli.players.submissions.languages import Contents
from simcli.players.submissions.loose import is_attempt, may_hold_bot, owner, students_among

# Ann Lee_123_assignsubmission_file/bot.py, or as one name: ..._assignsubmission_file_bot.py
_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
# leeann_LATE_123_4567_bot-1.py, where 4567 numbers the file and -1 marks a second upload
_CANVAS = re.compile(
    r"(?P<name>[^\s\d_.][^\s.]*?)_(LATE_|late_)?(?P<id>\d+|(?<=anon_)[^\W_]{5})_"
    r"((?P<upload>\d+)_(?P<file>.+)|(text|link)\.html)",
    re.S,
)
_SECOND_UPLOAD = re.compile(r"-\d+(?=\.\w+$)")
_CLASSROOM = "-submissions"  # ends the name of the folder that `gh classroom clone` makes
_KIT_TEST = "test_bot.py"


class Student(NamedTuple):
    name: str
    number: str = ""  # that the export gives them

    @property
    def key(self) -> str:
        return f"{self.name}_{self.number}" if self.number else self.name


class Export(NamedTuple):
    students: dict[Student, Listing]
    unentered: list[str]  # the entries at its top that are no student's own


class _Folder:
    """A listing by the entries at its top, and the students that Moodle or Canvas names there."""

    def __init__(self, name: str, listing: Listing) -> None:
        self.name, self.tops = name, dict[str, Listing]()
        for path, file in listing.items():
            if path != EMPTY:
                self.tops.setdefault(path.parts[0], {})[path] = file
        exported = _exported(self.tops)
        self.students = _exported_students(self.tops, exported)
        self.others = {top: own for top, own in self.tops.items() if top not in exported}

    def is_one_bot(self) -> bool:
        """Whether this is one student's own folder, such as a starter kit."""
        mains = {top for top in self.tops if languages.has_main_name(PurePosixPath(top))}
        has_rivals = (may_hold_bot(own) for top, own in self.tops.items() if top not in mains)
        return bool(mains) and not self.students and (_KIT_TEST in self.tops or not any(has_rivals))


def _exported(tops: Mapping[str, Listing]) -> dict[str, re.Match[str]]:
    """Returns the names that Moodle or Canvas has given. Canvas numbers no two files alike."""
    files = (top for top, own in tops.items() if not is_folder(own))
    canvas = {top: found for top in files if (found := _CANVAS.fullmatch(top))}
    numbers = Counter(found["upload"] for found in canvas.values())
    canvas = {t: it for t, it in canvas.items() if not it["upload"] or numbers[it["upload"]] == 1}
    return canvas | {top: found for top in tops if (found := _MOODLE.fullmatch(top))}


def _as_uploaded(listing: Listing) -> Listing:
    """Takes Canvas's mark off each name. Data may have had it all along, and so keeps both."""
    first_names = {path: PurePosixPath(_SECOND_UPLOAD.sub("", str(path))) for path in listing}
    counts, found = Counter(first_names.values()), Listing()
    for path, name in first_names.items():
        is_code = path.suffix.lower() in (*languages.SUFFIXES, ".zip")
        names = [path] if counts[name] > 1 else [name] if is_code else [name, path]
        found |= dict.fromkeys(names, listing[path])
    return found


def _exported_students(
    tops: Mapping[str, Listing], exported: Mapping[str, re.Match[str]]
) -> dict[Student, Listing]:
    students, on_canvas = defaultdict[Student, Listing](dict), set[Student]()
    for top, found in exported.items():
        student, own = Student(found["name"].strip() or "_", found["id"] or ""), tops[top]
        name = PurePosixPath((found["file"] or top).lstrip(".") or top)
        students[student] |= below(own) if is_folder(own) else {name: own[PurePosixPath(top)]}
        on_canvas.update([student] * (found.re is _CANVAS))
    return {it: _as_uploaded(own) if it in on_canvas else own for it, own in students.items()}


def _assignment(folder: str, tops: Mapping[str, Listing]) -> str:
    """Returns what GitHub Classroom puts before each student's user name."""
    names = [top for top, own in tops.items() if is_folder(own)]
    prefix = folder.removesuffix(_CLASSROOM) + "-"
    if names and all(name.startswith(prefix) for name in names):
        return prefix
    common = os.path.commonprefix(names)  # noqa: RUF071 (these are no paths)
    prefix = common.rpartition("-")[0] + "-"
    are_numbers = all(name.removeprefix(prefix).isdigit() for name in names)
    return prefix if len(names) > 2 and not are_numbers else ""


def _unwrapped(folder: _Folder) -> _Folder:
    """Takes off the folders and the zip that only hold a class, or one section of it."""
    entries = [top for top, own in folder.tops.items() if is_folder(own) or is_attempt(own)]
    if len(entries) != 1:
        return _without_sections(folder)
    own = folder.others.get(top := entries[0])
    if not own or not (is_folder(own) or top.endswith(".zip")):
        return folder
    listing = below(own) if is_folder(own) else inside(*own.values())
    inner = _unwrapped(_Folder(top.removesuffix(".zip"), listing))
    packed = (it for it in inner.tops.values() if is_folder(it) or next(iter(it)).suffix == ".zip")
    # The only entry may as well be the only student's, so it must show that it holds a class.
    holds_class = (len(folder.tops) == 1 and is_folder(own)) or sum(map(may_hold_bot, packed)) > 1
    is_wrapper = inner.students or (inner.tops and holds_class and not inner.is_one_bot())
    return inner if is_wrapper else folder


def _without_sections(folder: _Folder) -> _Folder:
    """Puts what a folder holds in its place, if that is the export of several students."""
    tops = dict[str, Listing]()
    for top, own in folder.tops.items():
        inner = _Folder(top, below(own) if top in folder.others and is_folder(own) else {})
        tops |= inner.tops if len(inner.students) > 1 else {top: own}
    return _Folder(folder.name, {path: it for own in tops.values() for path, it in own.items()})


def _export(listing: Listing, name: str) -> Export:
    if (whole := _Folder(name, listing)).is_one_bot():
        return Export({Student(name): listing}, [])
    folder = _unwrapped(whole)
    students, others = folder.students, folder.others
    prefix, plain = _assignment(folder.name, others), students_among(others)
    for typed, own in plain.items():
        students.setdefault(Student(typed.removeprefix(prefix).strip() or "_"), {}).update(own)
    return Export(students, [top for top, own in others.items() if owner(top, own) not in plain])


@contextlib.contextmanager
def open_export(path: Path) -> Iterator[Export]:
    """Lists each student's files, which can be read within the block. Raises InputError."""
    with contextlib.ExitStack() as stack:
        with blaming(str(path)):
            listing = stack.enter_context(archive.listed(path))
        yield _export(listing, Path(os.path.abspath(path)).name.removesuffix(".zip"))


def handed_in(
    submissions: Iterable[Submission], directory: Path
) -> Iterator[tuple[Submission, Contents | InputError]]:
    """Yields the files of each submission that is still there, or why they cannot be read."""
    by_export = sorted(set(submissions), key=lambda it: (it.export, it.student))
    for export, own in itertools.groupby(by_export, lambda it: it.export):
        with contextlib.suppress(InputError), open_export(directory / export) as found:
            listings = {student.key: listing for student, listing in found.students.items()}
            for submission in (it for it in own if it.student in listings):
                try:
                    contents: Contents | InputError = read_all(listings[submission.student])
                except InputError as error:
                    contents = error
                yield submission, contents


def digest_of(contents: Contents | InputError) -> str:
    files = {} if isinstance(contents, InputError) else contents
    lines = sorted((str(path), hashlib.sha256(data).hexdigest()) for path, data in files.items())
    return hashlib.sha256(ascii(lines or str(contents)).encode()).hexdigest()
