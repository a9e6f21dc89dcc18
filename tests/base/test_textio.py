import io

import pytest

from simcli.base import textio
from simcli.base.errors import InputError

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def both_ways(data):
    blocks = textio.decode_blocks(io.BytesIO(data), len(data), 4099)
    return {textio.decode(data), "".join(blocks)}


@pytest.mark.parametrize("text", ["", "A", "×", ",é", "# coding: cp1252\n“é”\n\x1a"])
def test_a_short_file_reads_the_same_in_every_encoding(text):
    saved = text.replace("\n", "\r\n")
    marked = [f"\ufeff{saved}".encode(encoding) for encoding in MARKED]
    for data in (saved.encode(), saved.encode("cp1252"), *marked):
        assert both_ways(data) == {text}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_long_file_is_not_misread_where_its_sample_ends(encoding):
    text = "李明🚢,1\n" * 150_000
    assert both_ways(text.encode(encoding)) == {text}


def test_an_accent_after_megabytes_of_ascii_settles_the_encoding():
    text = "a,1\n" * 600_000 + "José\n"
    assert both_ways(text.encode()) == both_ways(text.encode("cp1252")) == {text}


def test_binary_data_is_refused():
    with pytest.raises(InputError, match="not a text file"):
        textio.decode(bytes(range(256)))
