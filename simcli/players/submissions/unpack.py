"""Makes the copies that submissions play from, and compiles each in its bot's sandbox."""

import contextlib
import errno
import logging
import os
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from simcli.base.errors import InputError, reason
from simcli.base.values import printable, shown
from simcli.players.bots.files import folder_of
from simcli.players.bots.source import Copy, ProgramSource, PythonSource, Source, Submission
from simcli.players.bots.tree import TreeEntry, sandbox_of, write_tree
from simcli.players.faults import MEMORY
from simcli.players.submissions.archive import as_meant
from simcli.players.submissions.exports import handed_in
from simcli.players.submissions.languages import Commands, Contents, recipe_for
from simcli.system import portable
from simcli.system.child import Child
from simcli.system.clock import Clock
from simcli.system.launch import OWN_FILES, Launch, SandboxError

BUILD_SECONDS = 60
_MOST_COMPILERS = 4  # at once, as each may take much memory
_MOST_PRINTED = 1 << 20
_ERROR = re.compile(r"error\b|undefined|multiple def")

_log = logging.getLogger(__name__)


def _compile(command: Sequence[str], copy: Copy) -> str | None:
    """Returns the compiler's first error, if it fails. Raises InputError past a limit."""
    if sandbox := sandbox_of(ProgramSource(tuple(command)), copy):
        sandbox, copy = sandbox._replace(writable=True), copy._replace(root=OWN_FILES)
    launch = Launch(command, copy.inside(copy.directory), sandbox, MEMORY)
    with tempfile.TemporaryFile() as log, open(os.devnull) as nothing:
        streams = nothing.fileno(), log.fileno(), log.fileno()
        with contextlib.closing(Child(launch, streams)) as child:
            clock = Clock(child.processes, BUILD_SECONDS)
            while (ending := child.poll()) is None and not clock.is_past(BUILD_SECONDS):
                if os.fstat(log.fileno()).st_size > _MOST_PRINTED:
                    ending = 1
                    break
                time.sleep(0.01)
        log.seek(0)
        lines = log.read(_MOST_PRINTED).decode(errors="replace").splitlines()
    if ending in (None, "memory", "tasks"):
        raise InputError(f"{command[0]} needs over {BUILD_SECONDS} s or {MEMORY >> 30} GiB for it")
    if ending == 0:
        return None
    return next(filter(_ERROR.search, lines), lines[-1] if lines else str(ending))


def _build(name: str, commands: Commands, copy: Copy) -> None:
    """Raises InputError with the first command's error, unless one of them works."""
    errors = list[str]()
    for command in dict.fromkeys(map(tuple, commands)):
        if (error := _compile(command, copy)) is None:
            if errors:
                _log.warning("%s plays without its other sources: %s", name, printable(errors[0]))
            return
        errors.append(error.removeprefix("./"))
    told = "; without its other sources: ".join(dict.fromkeys(errors))
    raise InputError(f"it does not compile with {commands[0][0]}: {told}")


def _bot(name: str, contents: Contents | InputError, copy: Copy) -> tuple[Source, Commands]:
    """Writes the copy. Returns its bot, and any commands to build it by."""
    if isinstance(contents, InputError):
        raise contents
    own, main, source, build, passed_over = recipe_for(as_meant(contents))
    entered, folder = printable(str(main)), copy.folder / main.parent
    if passed_over:
        _log.warning("%s plays %s, and not %s", name, entered, passed_over)
    entries = [TreeEntry(copy.folder / path, data, 0o644, 1) for path, data in own.items()]
    copy = copy._replace(folder=folder, directory=folder, entered=entered)
    try:
        write_tree(entries, copy)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        file = shown(os.path.basename(error.filename or ""))
        raise InputError(f"its file {file} cannot be unpacked: {reason(error)}") from None
    if isinstance(source, PythonSource):
        copy = copy._replace(words=((str(copy.folder / source.target), True),))
    else:
        copy = copy._replace(words=tuple((word, False) for word in source.words))
    return replace(source, copy=copy), build


def unpack(
    submissions: Mapping[str, Submission], directory: Path, confined: Collection[str], place: Path
) -> dict[str, Source]:
    """Returns each as a bot that is ready to start, or else with its problem, by its name."""
    names, bots = defaultdict[Submission, list[str]](list), dict[str, Source]()
    for name, submission in submissions.items():
        names[submission].append(name)
    builds: dict[str, Future[None]] = {}
    with contextlib.ExitStack() as stack:
        compilers = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_COMPILERS))
        stack.callback(compilers.shutdown, wait=False, cancel_futures=True)
        for submission, contents in handed_in(names, directory):
            export = folder_of(submission, directory)
            for name in names[submission]:
                root = str(place / f"submission-{len(bots)}")
                folder = Path(directory.anchor, "submissions", portable.file_name(name))
                copy = Copy(root, folder, folder, (), name in confined, (export,))
                try:
                    bots[name], build = _bot(name, contents, copy)
                except InputError as error:
                    bots[name], build = replace(submission, problem=str(error), copy=copy), ()
                if build and (own := bots[name].copy):
                    builds[name] = compilers.submit(_build, name, build, own)
        for name, future in builds.items():
            with contextlib.suppress(SandboxError):  # starting the bot tells of that
                try:
                    future.result()
                except InputError as error:
                    built = bots[name].copy
                    bots[name] = replace(submissions[name], problem=str(error), copy=built)
    for lost in (submission for name, submission in submissions.items() if name not in bots):
        raise InputError(f"{lost.export} is not there, or has no submission of {lost.student}")
    return bots
