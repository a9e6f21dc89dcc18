# cython: language_level=3, auto_pickle=False, binding=False
"""Binds the C engine to Python. simcli/engine/binding.pyi gives the types and the meanings.

Nothing here knows the game: it converts arguments, refuses those that would make the engine read
out of bounds, and releases the GIL around every loop. wire.pxi alone binds no part of the engine: it
is the innermost step of talking to a bot.
"""
from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport floor, log
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

cimport engine as c

STREAM_VERSION = c.STREAM_VERSION
MAX_SIDE = c.MAX_SIDE
MAX_SHIPS = c.MAX_SHIPS
SMALL_FLEET = c.SMALL_FLEET
MOVE_SAMPLES = c.MOVE_SAMPLES
OPENING_SHOTS = c.OPENING_SHOTS
LUCK_VERSION = c.LUCK_VERSION

include "game.pxi"
include "placers.pxi"
include "odds.pxi"
include "learning.pxi"
include "play.pxi"
include "rows.pxi"
include "luck.pxi"
include "costs.pxi"
include "episodes.pxi"
include "wire.pxi"


def cpu_paths():
    return ["portable", "avx2", "avx512"][:1 + c.cpu_has_avx2() + c.cpu_has_avx512()]
