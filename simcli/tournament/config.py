"""What a tournament plays and where its results go, checked and complete."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from simcli.bots.faults import Limits
from simcli.game.rules import FIRING, TOUCHING, Board, Firing, Rules, Sunk, Touching, fleet_text
from simcli.strategies.spec import Spec, parse_specs

PLACERS = {"uniform": "Every legal layout is equally likely."}

DEFAULT_FIELD = ("easy", "normal", "hard", "montecarlo", "exact", "expert")


class Entry(NamedTuple):
    """One strategy against one placer's layouts. Its games serve every firing rule."""

    spec: Spec
    placer: str
    rules: Rules


@dataclass(frozen=True)
class Config:
    """Each field is a key of a config file and a flag of `battlesim run`."""

    strategy: tuple[Spec, ...] = parse_specs(DEFAULT_FIELD)
    placer: tuple[str, ...] = ("uniform",)
    touching: tuple[Touching, ...] = TOUCHING
    firing: tuple[Firing, ...] = FIRING
    board: Board = Rules.board
    fleet: tuple[int, ...] = Rules.fleet
    sunk: Sunk = Rules.sunk
    games: int = 2000
    seed: int = 0
    move_timeout: float = Limits.move
    game_timeout: float = Limits.game
    keep_going: bool = False
    no_games_csv: bool = False

    # These change no result.
    workers: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    overwrite: bool = False
    resume: bool = False
    quiet: bool = False
    format: str = "table"

    def rules(self, touching: Touching) -> Rules:
        return Rules(self.board, self.fleet, touching, self.sunk)

    @property
    def limits(self) -> Limits:
        return Limits(self.move_timeout, self.game_timeout)

    @property
    def entries(self) -> list[Entry]:
        """In the order of the rows of every file."""
        all_rules = map(self.rules, self.touching)
        return list(
            itertools.starmap(Entry, itertools.product(self.strategy, self.placer, all_rules))
        )

    def input_files(self, directory: Path) -> dict[str, Path]:
        """The files that decide the results, by name. A resumed run must find them unchanged."""
        from simcli.bots.files import bot_files

        bots = (bot_files(spec.source, directory) for spec in self.strategy if spec.source)
        return {name: path for files in bots for name, path in files.items()}

    def as_settings(self) -> dict[str, object]:
        """The settings that decide the files, as a config file would give them."""
        return {
            "strategy": [spec.text for spec in self.strategy],
            "placer": list(self.placer),
            "touching": list(self.touching),
            "firing": list(self.firing),
            "board": str(self.board),
            "fleet": fleet_text(self.fleet),
            "sunk": self.sunk,
            "games": self.games,
            "seed": self.seed,
            "move_timeout": self.move_timeout,
            "game_timeout": self.game_timeout,
            "keep_going": self.keep_going,
            "no_games_csv": self.no_games_csv,
        }
