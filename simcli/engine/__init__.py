"""Loads the build of the C engine that suits a board and this processor."""

import functools
import importlib
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, cast

from simcli.base.errors import InputError, RunError

if TYPE_CHECKING:
    from simcli.engine import binding

BOARD_BITS = (128, 256)
MAX_CELLS = BOARD_BITS[-1]
CPU_VARIABLE = "BATTLESIM_CPU"


class Build(Protocol):
    """One compiled module. Objects of different builds do not mix."""

    Sea: "type[binding.Sea]"
    Placer: "type[binding.Placer]"
    AdaptivePlacer: "type[binding.AdaptivePlacer]"
    Prior: "type[binding.Prior]"
    Referee: "type[binding.Referee[Any, Any]]"
    Position: "type[binding.Position]"
    Sampler: "type[binding.Sampler]"
    Player: "type[binding.Player]"
    Assessor: "type[binding.Assessor]"
    CostMeter: "type[binding.CostMeter]"
    Episodes: "type[binding.Episodes]"
    bet_on_hits: Callable[..., list[int]]


def _import(cpu: str, bits: int) -> object:
    try:
        return importlib.import_module(f"simcli.engine._{cpu}_{bits}")
    except ModuleNotFoundError:
        raise RunError(
            "this copy of simcli has no compiled engine: run `make install` in the repository, "
            "or leave the repository to use an installed copy"
        ) from None


if TYPE_CHECKING:
    common = binding
else:
    # For whatever is the same in every build: limits, the list of strategies, formatting.
    common = _import("portable", BOARD_BITS[0])


def cpu_path() -> str:
    """The instruction set in use: the best this processor has, unless the environment picks."""
    available = common.cpu_paths()
    path = os.environ.get(CPU_VARIABLE, "").strip().lower() or available[-1]
    if path not in available:
        raise InputError(f"{CPU_VARIABLE} is {path!r}; here it can be {' or '.join(available)}")
    return path


@functools.cache
def build_for(cells: int) -> Build:
    bits = next(bits for bits in BOARD_BITS if cells <= bits)
    path = cpu_path()
    return cast(Build, _import("avx2" if (path, bits) == ("avx512", MAX_CELLS) else path, bits))
