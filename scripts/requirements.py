"""Prints the packages of a group in pyproject.toml.

A group is an extra, `run` for the project's own, `base` for those and the build backend's, or
`tools` for what the backend then finds that this machine lacks.
"""

import sys
import tomllib
from pathlib import Path


def packages(group: str) -> list[str]:
    if group == "tools":
        import backend

        return backend.get_requires_for_build_wheel()
    table = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
    run = table["project"]["dependencies"]
    base = [*table["build-system"]["requires"], *run]
    return list({"run": run, "base": base, **table["project"]["optional-dependencies"]}[group])


if __name__ == "__main__":
    print(*(package for group in sys.argv[1:] for package in packages(group)), sep="\n")
