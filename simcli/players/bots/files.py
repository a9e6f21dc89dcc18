"""Finds the files that a bot is made of, as far as that can be done without running it."""

import contextlib
import modulefinder
import os
import shutil
import warnings
from importlib.machinery import PathFinder
from pathlib import Path

from simcli.players.bots.source import SCRIPTS, ProgramSource, PythonSource, Source


def _module_file(source: PythonSource) -> Path | None:
    folders, origin = list(source.search_path), None
    for part in source.target.split("."):
        if not (found := PathFinder.find_spec(part, folders)):
            return None
        folders, origin = list(found.submodule_search_locations or ()), found.origin
    return Path(origin) if origin else None


def _imported_beside(file: Path) -> list[Path]:
    """The modules of its own folder that a file imports, directly or not."""
    finder = modulefinder.ModuleFinder([str(file.parent)], excludes=["simcli"])
    # What is wrong with a bot's code is told when it starts.
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        finder.run_script(str(file))
    paths = (vars(module)["__file__"] for module in finder.modules.values())
    return sorted(Path(path).relative_to(file.parent) for path in paths if path)


def _python_files(source: PythonSource, directory: Path) -> dict[str, Path]:
    if not source.is_file:
        file = _module_file(source)
        return {source.target: file} if file else {}
    file = directory / source.target
    if not os.path.isfile(file):  # noqa: PTH113 (Path's may raise)
        return {}
    file = file.resolve()
    folder, others = Path(source.target).parent, set(_imported_beside(file)) - {Path(file.name)}
    return {source.target: file} | {str(folder / o): file.parent / o for o in sorted(others)}


def _program_files(source: ProgramSource, directory: Path) -> dict[str, Path]:
    """Other arguments are left out: they may be files that the bot writes."""
    program, *arguments = source.words
    files = {
        word: directory / word
        for word in arguments
        if word.endswith(SCRIPTS) or os.access(directory / word, os.X_OK)
    }
    # Beside a script, a program from elsewhere is its interpreter, which may well be upgraded.
    if "/" in program and not (files and Path(program).is_absolute()):
        files[program] = directory / program
    elif not files and (found := shutil.which(program)):
        files[program] = Path(found)
    return files


def bot_files(source: Source, directory: Path) -> dict[str, Path]:
    """Each under a name that stays the same if `directory` moves."""
    if isinstance(source, PythonSource):
        return _python_files(source, directory)
    return _program_files(source, directory)
