"""The build backend: scikit-build-core, with Zig from PyPI where there is no usable C compiler."""

import os
import subprocess
import sys
from importlib import resources
from pathlib import Path
from typing import Any

from prerequisites import check_headers
from scikit_build_core import build
from scikit_build_core.build import (
    build_sdist,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_sdist",
    "get_requires_for_build_sdist",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, Any] | None

_ZIG = "ziglang~=0.17.1"  # each of its minor releases changes much


def _needs_zig(settings: Settings) -> bool:
    """Microsoft's compiler lacks the vector extensions, and macOS has a `cc` without the tools."""
    if "cmake.define.ZIG_TARGET" in (settings or {}):
        return True
    if os.environ.get("CC"):
        return False
    if sys.platform == "win32":
        return True
    try:
        trial = ["cc", "-fsyntax-only", "-xc", "-"]
        subprocess.run(trial, input=b"#include <stdlib.h>", capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return True
    return False


def _with_compiler(settings: Settings) -> Settings:
    check_headers()
    if not _needs_zig(settings):
        return settings
    zig = Path(str(resources.files("ziglang")), "zig.exe" if sys.platform == "win32" else "zig")
    toolchain = {"cmake.toolchain-file": "zig.cmake", "cmake.define.ZIG": zig.as_posix()}
    os.environ["CMAKE_GENERATOR"] = "Ninja"
    return toolchain | (settings or {})


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    compiler = [_ZIG, "ninja"] if _needs_zig(config_settings) else []
    return [*build.get_requires_for_build_wheel(config_settings), *compiler]


get_requires_for_build_editable = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return build.build_wheel(wheel_directory, _with_compiler(config_settings), metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = _with_compiler(config_settings)
    return build.build_editable(wheel_directory, settings, metadata_directory)
