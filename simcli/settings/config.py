"""What a tournament plays and where its results go, checked and complete."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import FIRING, TOUCHING, Board, Firing, Rules, Sunk, Touching, fleet_text
from simcli.players.faults import Limits
from simcli.players.spec import Spec, parse_specs

DEFAULT_FIELD = ("easy", "normal", "hard", "montecarlo", "exact", "expert")


class Entry(NamedTuple):
    """One strategy against one placer's layouts. Its games serve every firing rule."""

    spec: Spec
    placer: Placer
    rules: Rules

    @property
    def labels(self) -> tuple[str, str, str]:
        """The columns that name it in a file: strategy, placer and touching."""
        return self.spec.name, self.placer.name, self.rules.touching


@dataclass(frozen=True)
class Config:
    """Each field is a key of a config file and a flag of `battlesim run`."""

    strategy: tuple[Spec, ...] = parse_specs(DEFAULT_FIELD)
    placer: tuple[Placer, ...] = (UNIFORM,)
    cross_placers: bool = False
    touching: tuple[Touching, ...] = TOUCHING
    firing: tuple[Firing, ...] = FIRING
    board: Board = Rules.board
    fleet: tuple[int, ...] = Rules.fleet
    sunk: Sunk = Rules.sunk
    games: int = 2000
    seed: int = 0
    move_timeout: float = Limits.move
    game_timeout: float = Limits.game
    max_faults: int | None = None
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

    @property
    def lanes(self) -> list[tuple[Spec, ...]]:
        """Who plays in each lane of work."""
        return [(entry.spec,) for entry in self.entries]

    @property
    def duels(self) -> int:
        """In a unit of work."""
        return 1

    def forfeit(self, records: Any, side: int) -> None:
        """Writes over these games' records."""
        records[:] = self.board.cells

    @property
    def placer_pairs(self) -> list[tuple[int, int]]:
        """Places in `placer`: how the first player of a duel hides, and how the second does."""
        pairs = itertools.product(range(len(self.placer)), repeat=2)
        return [(first, second) for first, second in pairs if self.cross_placers or first == second]

    def input_files(self, directory: Path) -> dict[str, Path]:
        """The files that decide the results, by name. A resumed run must find them unchanged."""
        from simcli.players.bots.files import bot_files

        bots = (bot_files(spec.source, directory) for spec in self.strategy if spec.source)
        layouts = {str(p.path): directory / p.path for p in self.placer if p.path}
        return {name: path for files in (*bots, layouts) for name, path in files.items()}

    def as_settings(self) -> dict[str, object]:
        """The settings that decide the files, as a config file would give them."""
        return {
            "strategy": [spec.text for spec in self.strategy],
            "placer": [placer.name for placer in self.placer],
            "cross_placers": self.cross_placers,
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
            **({"max_faults": self.max_faults} if self.max_faults else {}),
        }
