"""logs/NAME.log: the start of what each bot printed."""

from collections import Counter
from pathlib import Path

from simcli.bots.faults import MAX_LOG
from simcli.runfolder.folder import log_file

_CUT = f"\n[The log is cut here, at {MAX_LOG >> 20} MiB.]\n".encode()


class Logs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._printed: Counter[str] = Counter()

    def add(self, name: str, data: bytes) -> None:
        room = MAX_LOG - self._printed[name]
        self._printed[name] += len(data)
        if room < 0:
            return
        path = self._folder / log_file(name)
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            file.write(data[:room] + _CUT if len(data) > room else data)
