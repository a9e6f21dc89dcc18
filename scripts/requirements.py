"""Prints the packages of an extra in pyproject.toml, or for `base` those that build and run it."""

import shutil
import sys
import tomllib
from pathlib import Path


def main(group: str) -> None:
    table = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
    tools = [] if shutil.which("ninja") else ["ninja"]
    tools += [] if shutil.which("cmake") else ["cmake"]
    base = [*table["build-system"]["requires"], *tools, *table["project"]["dependencies"]]
    print(*{"base": base, **table["project"]["optional-dependencies"]}[group], sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
