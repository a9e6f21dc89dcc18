"""Keeps this machine's paths off the pages and charts, which are made to be shared."""

import os
import re

from simcli.system.portable import slashed

# A folder's name may hold spaces. So a path ends at what follows one in a message or a command: a
# file's extension, an option, a clause or another path.
_FOLDER = r"""(?:(?!\.[a-zA-Z]+['",)]* | --?\w|, and | is )[^/\n:;])+(?<![\s'"(=])/+"""
_FOLDERS = re.compile(rf"""(?<![^\s'"`=:,(\[{{])(?:~[\w.-]*|(?:\./)?\.\.)?/+(?!\s)(?:{_FOLDER})+""")
_DRIVE = re.compile(r"(?<!\w)[A-Za-z]:(?=[\\/])|(?<![\w\\])(?=\\\\\w|\.\.\\)")


def without_paths(text: str) -> str:
    """Replaces the folders of each path that starts at the root, at home or above with `…`."""
    if "/" not in text and "\\" not in text:
        return text
    if _DRIVE.search(text):  # it has a path from Windows
        text = re.sub(r"\\+", "/", _DRIVE.sub("", text))
    home = re.escape(slashed(os.path.expanduser("~")).rpartition(":")[2])  # noqa: PTH111
    return _FOLDERS.sub("…/", re.sub(rf"(?<![\w./]){home}(?![\w/.-])(?<!/)", "~", text))
