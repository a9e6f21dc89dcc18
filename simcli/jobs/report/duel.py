"""The main page's duel: the first without a fault, between the best two that can be shown."""

import contextlib
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.jobs.replay.of_contest import replay_contest
from simcli.jobs.replay.of_run import unchecked_duel
from simcli.jobs.replay.replay import Replay
from simcli.jobs.replay.stored import row_with, stored_rows
from simcli.players.spec import Spec
from simcli.runfolder.csvfile import require, stream_pieces
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.runfolder.run import records
from simcli.runfolder.schema import ENTRY, FAULTS, GAMES, MOVES, SCHEMAS
from simcli.settings.config import Config, Entry
from simcli.settings.contest import Contest, contest_of
from simcli.stats.tally import BLOCK

_HEAD_BYTES = 1 << 17  # of games.csv, so that the time does not grow with it
_MOST_TRIED = 3


def _first_games(folder: Path, entries: Sequence[Entry]) -> list[Row]:
    with contextlib.suppress(OSError, InputError), (folder / GAMES).open("rb") as file:
        head = file.read(_HEAD_BYTES)
        table = next(stream_pieces(io.BytesIO(head[: head.rfind(b"\n") + 1])))
        require(table, SCHEMAS[GAMES].filled)
        own = table.set_index(list(ENTRY)).index.isin([entry.labels for entry in entries])
        return records(table[own])
    return []


def _of_run(folder: Path, config: Config, pair: Sequence[Spec]) -> Replay | None:
    """None if a built-in no longer plays the stored game."""
    entries = [Entry(spec, config.placer[0], config.first_rules) for spec in pair]
    stored = _first_games(folder, entries)
    faulted = {row["game"] // BLOCK for row in stored if row.get("fault", "ok") != "ok"}
    sound = {row["game"] // BLOCK for row in stored if row["game"] % BLOCK} - faulted
    numbers = range(first := BLOCK * min(sound, default=0), first + BLOCK)
    if numbers.stop > config.games:
        return None
    for entry, number in zip(entries, numbers, strict=True):
        key = dict(zip(ENTRY, entry.labels, strict=True), game=number)
        if entry.spec.source and not row_with(stored_rows(folder, MOVES, numbers), key):
            return None
    replay = unchecked_duel(folder, config, entries, numbers)
    for game in replay.games:
        row = row_with(stored, {"strategy": game.name, "game": game.number})
        if row and row["shots"] != game.score.shots:
            return None
    return replay


def _duels_in(folder: Path, file: str, names: set[str]) -> list[int]:
    """The duel of each row of that pairing's first series."""
    rows = stored_rows(folder, file, range(1))
    return [row["duel"] for row in rows if {row["player"], row["opponent"]} == names]


def _of_contest(folder: Path, contest: Contest, pair: Sequence[Spec]) -> Replay | None:
    duel, names = 0, {spec.name for spec in pair}
    if any(spec.source for spec in pair):
        moves, faults = (_duels_in(folder, file, names) for file in (MOVES, FAULTS))
        duel = min(set(moves) - set(faults), default=0)
        if moves.count(duel) < len(pair):
            return None
    replay = replay_contest(folder, contest, pair, {"duel": duel}, {})
    return None if False in (game.as_stored for game in replay.games) else replay


def _pairs(field: Sequence[Spec]) -> Iterator[tuple[Spec, Spec]]:
    """The best first. A strategy alone meets itself."""
    for place, spec in enumerate(field):
        yield from ((better, spec) for better in field[: place + (len(field) == 1)])


def featured_duel(folder: Path, ranked: Sequence[str]) -> Replay | None:
    """A report does without it rather than fail."""
    folder, manifest = folder.absolute(), read_manifest(folder)
    with (
        contextlib.suppress(InputError, OSError),
        contextlib.chdir(stored_inputs(folder, manifest).directory),
    ):
        stored, has_moves = stored_settings(folder, manifest), (folder / MOVES).exists()
        config = contest_of(stored) if manifest["kind"] == "contest" else Config(**stored)
        specs = {spec.name: spec for spec in config.strategy if has_moves or not spec.source}
        pairs = list(_pairs([specs[name] for name in ranked if name in specs]))
        if isinstance(config, Contest):
            met = set(config.lanes)
            pairs = [pair for pair in pairs if pair in met or pair[::-1] in met]
        for pair in pairs[:_MOST_TRIED]:
            if isinstance(config, Contest):
                replay = _of_contest(folder, config, pair)
            else:
                replay = _of_run(folder, config, pair)
            if replay:
                return replay
    return None
