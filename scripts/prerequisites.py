"""Names what this machine lacks to build battlesim. Debian and Ubuntu split Python into parts."""

import importlib.util
import sys
import sysconfig
from pathlib import Path


def _require(found: object, what: str, part: str) -> None:
    if not found:
        package = f"python3.{sys.version_info.minor}-{part}"
        sys.exit(f"battlesim needs {what}. On Debian or Ubuntu: sudo apt install {package}")


def check_headers() -> None:
    _require(Path(sysconfig.get_path("include"), "Python.h").exists(), "Python's headers", "dev")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python runs this too)
        sys.exit("battlesim needs Python 3.11 or later: name one, as in make PYTHON=python3.12")
    _require(importlib.util.find_spec("ensurepip"), "Python's venv module", "venv")
    check_headers()


if __name__ == "__main__":
    main()
