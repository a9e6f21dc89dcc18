"""Lists the files of a folder or a zip, and reads them into memory within limits."""

import codecs
import contextlib
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming, reason
from simcli.players.bots.files import MOST_BYTES, MOST_FILES
from simcli.players.submissions.languages import Contents, bots_among, code_name

MOST_EXPORT_FILES, MOST_EXPORT_BYTES = 200_000, 4 << 30

_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini", re.S)
_MARKERS = {"pyvenv.cfg", "conda-meta", "journal.bin"}  # of an environment, or of a run's folder
_VENV_PARTS = ("bin", "lib", "lib64", "share", "Lib", "Scripts")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_UTF_8, _ENCRYPTED = 0x800, 0x1  # flags of a zip's entry


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]


Listing = dict[PurePosixPath, File]

# An empty folder is listed as this file in it, so that its student is not overlooked.
EMPTY = PurePosixPath(".empty")
_NOTHING = File(0, bytes)


def _tidy(listing: Listing) -> Listing:
    """Leaves out hidden files, caches, environments and results."""
    marked = {path.parent for path in listing if path.name in _MARKERS}
    # After `python -m venv .`, a student's own folder is an environment too.
    own = {PurePosixPath(), *(p.parent for p in listing if p.parent in marked and code_name(p))}
    unwanted = marked - own | {folder / name for folder in marked & own for name in _VENV_PARTS}
    return {
        path: file
        for path, file in sorted(listing.items())
        if not any(map(_CLUTTER.fullmatch, path.parts[: -1 if file is _NOTHING else None]))
        if not unwanted or unwanted.isdisjoint(path.parents)
    }


def below(listing: Listing) -> Listing:
    """Returns the files of one folder by their paths within it."""
    return {PurePosixPath(*path.parts[1:]): file for path, file in listing.items()}


def is_folder(entry: Listing) -> bool:
    return len(next(iter(entry)).parts) > 1


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF_8:  # macOS writes UTF-8 and does not say so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if ".." in (path := _path(name)).parts or path.is_absolute() or re.match(r"\w:", name):
        raise InputError(f"its entry {values.shown(name)} lies outside the zip's own folder")
    return path


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two methods are sure to stop at the size that the entry declares.
    is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & _ENCRYPTED or not is_plain:
        raise InputError("the zip has a password or a rare compression; make an ordinary one")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


@contextlib.contextmanager
def _reading_zip() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _ZIP_ERRORS:
        raise InputError("it is not a zip, or is damaged") from None


def _zip_listing(archive: zipfile.ZipFile) -> Listing:
    if len(archive.filelist) > MOST_EXPORT_FILES:
        raise InputError(f"it holds over {MOST_EXPORT_FILES:,} files")
    listing: Listing = {}
    for member in archive.filelist:
        if member.filename.endswith(("/", "\\")):
            listing[_member_path(member) / EMPTY] = _NOTHING
        elif (path := _member_path(member)).name:
            listing[path] = File(member.file_size, partial(_read_member, archive, member))
    return _tidy(listing)


def _folder_listing(folder: Path) -> Listing:
    """Follows the links at the top, which are the teacher's, and no student's."""
    listing, waiting = Listing(), [(folder, PurePosixPath())]
    while waiting:
        here, place = waiting.pop()
        listing[place / EMPTY] = _NOTHING
        for entry in os.scandir(here) if os.access(here, os.R_OK) or here == folder else ():
            path, follow = place / _path(entry.name.replace("\\", "_")), here == folder
            if entry.is_dir(follow_symlinks=follow) and not _CLUTTER.fullmatch(entry.name):
                waiting.append((Path(entry), path))
            elif entry.is_file(follow_symlinks=follow):
                listing[path] = File(entry.stat().st_size, Path(entry).read_bytes)
        if len(listing) > MOST_EXPORT_FILES:
            raise InputError(f"it holds over {MOST_EXPORT_FILES:,} files")
    return _tidy(listing)


def _open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    with _reading_zip():
        return zipfile.ZipFile(file)


@contextlib.contextmanager
def listed(path: Path) -> Iterator[Listing]:
    """Lists a folder or a zip, whose files can be read within the block. Raises InputError."""
    with contextlib.ExitStack() as stack:
        try:
            if path.is_dir():
                listing = _folder_listing(path)
            else:
                listing = _zip_listing(stack.enter_context(_open_zip(path)))
        except OSError as error:
            raise InputError(f"cannot be read: {reason(error)}") from None
        if sum(file.size for file in listing.values()) > MOST_EXPORT_BYTES:
            raise InputError(f"its files come to over {MOST_EXPORT_BYTES >> 30} GiB")
        yield listing


def inside(file: File) -> Listing:
    """Lists a zip that lies in an export, or nothing if it cannot be read."""
    with contextlib.suppress(InputError, OSError), _reading_zip():
        if file.size <= MOST_EXPORT_BYTES // 4:  # it is held in memory
            return _zip_listing(_open_zip(io.BytesIO(file.read())))
    return {}


def read_all(listing: Mapping[PurePosixPath, File]) -> Contents:
    """Reads one student's files, or raises InputError."""
    files = {path: file for path, file in listing.items() if file is not _NOTHING}
    if len(files) > MOST_FILES or sum(file.size for file in files.values()) > MOST_BYTES:
        raise InputError(
            f"it comes to over {MOST_FILES:,} files or {MOST_BYTES >> 20} MiB; hand in less"
        )
    try:
        with _reading_zip():
            return {path: file.read() for path, file in files.items()}
    except OSError as error:
        raise InputError(f"it cannot be read: {reason(error)}") from None


def _unzipped(contents: Contents) -> Contents:
    """Returns the files with each zip among them replaced by what it holds."""
    zips = {path: data for path, data in contents.items() if path.suffix.lower() == ".zip"}
    listing = {p: File(len(it), partial(bytes, it)) for p, it in contents.items() if p not in zips}
    for path, data in zips.items():
        with blaming(f"{path.name} is refused"):
            for name, file in _zip_listing(_open_zip(io.BytesIO(data))).items():
                if listing.setdefault(path.parent / name, file) is not file:
                    raise InputError(f"it holds a second {values.shown(str(name))}; hand in one")
        if len(listing) > MOST_EXPORT_FILES:
            break
    return read_all(listing)


def _mended(files: Contents) -> Contents:
    """Undoes what an editor does to code: a wrong suffix, and UTF-16."""
    mended = {}
    for path, data in files.items():
        if (proper := code_name(path)) and (proper == path or proper not in files):
            path, is_wide = proper, data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if path.suffix == ".java" or is_wide:
                with blaming(path.name):
                    data = textio.decode(data).encode()
        mended[path] = data
    return mended


def as_meant(files: Contents) -> Contents:
    """Returns a student's files mended and unzipped. A zip beside a bot is its data, and stays."""
    files = _mended(files)
    for _ in range(2):  # a zip in a zip is common enough
        files = files if bots_among(files) else _mended(_unzipped(files))
    return files
