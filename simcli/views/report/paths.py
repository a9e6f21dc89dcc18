"""Keeps this machine's paths off the pages and charts, which are made to be shared."""

import os
import re

# A folder's name may hold spaces. So a path ends at what follows one in a message or a command: a
# file's extension, an option, a clause or another path.
_FOLDER = r"""(?:(?!\.[a-zA-Z]+['",)]* | --?\w|, and | is )[^/\n:;])+(?<![\s'"(=])/+"""
_FOLDERS = re.compile(rf"""(?<![^\s'"`=:,(\[{{])(?:~[\w.-]*|(?:\./)?\.\.)?/+(?!\s)(?:{_FOLDER})+""")


def without_paths(text: str) -> str:
    """Replaces the folders of each path that starts at the root, at home or above with `…`."""
    home = re.escape(os.path.expanduser("~"))  # noqa: PTH111 (Path's may raise)
    return _FOLDERS.sub("…/", re.sub(rf"(?<![\w./]){home}(?![\w/.-])(?<!/)", "~", text))
