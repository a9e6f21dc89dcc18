"""Reads a text file however an editor saved it."""

import codecs
import io
import re
from collections.abc import Iterator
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


def _blocks(stream: BinaryIO, size: int, block: int) -> Iterator[bytes]:
    stream.seek(0)
    while data := stream.read(min(block, size - stream.tell())):
        yield data


def _encoding(stream: BinaryIO, size: int, block: int) -> str:
    """What is not Unicode, up to its very end, is Windows-1252."""
    start = next(_blocks(stream, size, 4), b"")
    encoding = next((name for mark, name in _MARKS if start.startswith(mark)), "utf-8-sig")
    try:
        for text in codecs.iterdecode(_blocks(stream, size, block), encoding):
            if "\0" in text:
                break  # it is no text in either
    except UnicodeDecodeError:
        return "cp1252"
    return encoding


def decode_blocks(stream: BinaryIO, size: int, block: int) -> Iterator[str]:
    """The first `size` bytes as text with LF line ends and no byte-order mark. It seeks."""
    encoding, returns = _encoding(stream, size, block), 0
    for text in codecs.iterdecode(_blocks(stream, size, block), encoding, "replace"):
        if "\0" in text:
            raise InputError("not a text file; save it as UTF-8")
        if returns or "\r" in text:
            text = "\r" * returns + text
            whole = text.rstrip("\r")  # the next block may begin with their LF
            text, returns = re.sub(r"\r+\n|\r", "\n", whole), len(text) - len(whole)
        yield text
    if returns:
        yield "\n" * returns


def decode(data: bytes) -> str:
    return "".join(decode_blocks(io.BytesIO(data), len(data), MAX_BYTES))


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
