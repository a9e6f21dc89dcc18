"""Reads a small text file however an editor saved it."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

from simcli.base.errors import InputError, reason

MAX_BYTES = 1 << 20

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Text with LF line ends and no byte-order mark. What is not Unicode is Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("not a text file; save it as UTF-8")
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def read_stream(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MiB")
    return decode(data)


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None
