"""The progress bar. Its library is slow to load, so that waits until there is a bar to show."""

import sys
import threading

from simcli.settings.config import BaseConfig


class Bar:
    def __init__(self, config: BaseConfig, total: int, done: int = 0) -> None:
        self.done, self._shown = done, None
        if config.quiet or not (sys.stderr and sys.stderr.isatty()):
            return
        from tqdm import tqdm

        class Shown(tqdm):  # type: ignore[type-arg]
            _lock = threading.RLock()  # its own would fix the caller's multiprocessing start method

        self._shown = Shown(
            initial=done,
            total=total,
            unit=f" {config.game_noun}s",
            unit_scale=True,
            miniters=0,
            leave=False,
            dynamic_ncols=True,
        )

    def update(self, more: int) -> None:
        self.done += more
        if self._shown is not None:
            self._shown.update(more)

    def clear(self) -> None:
        if self._shown is not None:
            self._shown.clear()

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()
