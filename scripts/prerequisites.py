"""Names what this machine lacks to build battlesim. Its argument is the C compiler."""

import importlib.util
import shutil
import sys
import sysconfig
from pathlib import Path


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python runs this too)
        sys.exit("battlesim needs Python 3.11 or later: name one, as in make PYTHON=python3.12")
    python = f"python3.{sys.version_info.minor}"
    headers = Path(sysconfig.get_path("include"), "Python.h")
    needs = [
        ("Python's venv module", f"{python}-venv", importlib.util.find_spec("ensurepip")),
        ("Python's headers", f"{python}-dev", headers.exists()),
        ("a C compiler", "gcc", any(map(shutil.which, [*sys.argv[1:], "gcc", "clang"]))),
    ]
    if missing := {what: package for what, package, found in needs if not found}:
        sys.exit(
            f"battlesim needs {' and '.join(missing)}. "
            f"On Debian or Ubuntu: sudo apt install {' '.join(missing.values())}"
        )


if __name__ == "__main__":
    main()
