"""logs/NAME.log: the start of what each bot printed."""

from pathlib import Path

from simcli.players.faults import MAX_LOG
from simcli.runfolder.folder import log_file

_CUT = f"\n[The log is cut here, at {MAX_LOG >> 20} MiB.]\n".encode()


def append_log(folder: Path, name: str, data: bytes) -> int:
    """Returns the log's size."""
    path = folder / log_file(name)
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        if (room := MAX_LOG - file.tell()) >= 0:
            file.write(data[:room] + _CUT if len(data) > room else data)
        return file.tell()
