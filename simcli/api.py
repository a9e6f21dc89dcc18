"""The functions of the public interface. Each does what a command does, and returns data."""

import contextlib
import functools
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.base.errors import InputError, Interrupted
from simcli.base.values import counted, peeking_notes
from simcli.game.log import log_text
from simcli.game.notation import column_letters
from simcli.jobs.compare import request as comparison
from simcli.jobs.compare.verdict import Comparison, comparison_columns
from simcli.jobs.hide import HIDE_PARSERS, find_hiding
from simcli.jobs.replay import REPLAY_PARSERS, find_replay
from simcli.jobs.run.session import Finished, run_contest, run_tournament
from simcli.jobs.solve import SOLVE_PARSERS, advise, resolve_solve
from simcli.settings.configfile import expand_rules, read_config
from simcli.settings.parsing import CONTEST_PARSERS, PARSERS, from_arguments, parse_path
from simcli.stats import standings as ranks
from simcli.stats.sweeps import option_columns
from simcli.store import formats
from simcli.store.manifest import read_entrants
from simcli.store.store import Store

_WITH_OPTIONS = (formats.GAMES, formats.SUMMARY, formats.HISTOGRAM)
# An option with one of these names gets the column option_NAME instead.
_TAKEN = {
    *(*ranks.STANDINGS_COLUMNS, *ranks.ADJUSTED_COLUMNS, *formats.NOTED_COLUMNS),
    *(*ranks.CLEARED_COLUMNS, "shot_limit", "draws", "draw_rate"),
    *(column for name in _WITH_OPTIONS for column in formats.RunFormat.schemas[name].columns),
    *formats.ContestFormat.schemas[formats.STANDINGS].columns,
}

_log = logging.getLogger(__name__)


def _table(name: str, doc: str) -> functools.cached_property[pd.DataFrame]:
    """Returns the property of `Run` that reads this CSV file."""

    def read(run: "Run") -> pd.DataFrame:
        with run._reopened() as store:
            table = store.table(name)
        return run._with_options(table) if name in _WITH_OPTIONS else table

    read.__doc__ = doc
    return functools.cached_property(read)


class Run:
    """A run's or a contest's results. Each table is read when it is first used."""

    games = _table(formats.GAMES, "A row for each game under each firing rule, so filter on one.")
    summary = _table(formats.SUMMARY, "Each strategy's shots under each rules option.")
    histogram = _table(formats.HISTOGRAM, "The number of games of each length.")
    matches = _table(formats.MATCHES, "The duels of each ordered pair of a run's strategies.")
    duels = _table(formats.DUELS, "A row for each duel of a contest.")
    pairings = _table(formats.PAIRINGS, "Each pairing of a contest, both ways round.")
    learning = _table(formats.LEARNING, "Each pairing's win rate in each stretch of a series.")
    cells = _table(formats.CELLS, "How often each player hid on each cell, and opened fire on it.")
    faults = _table(formats.FAULTS, "What went wrong in each faulted game.")

    def __init__(self, path: Path) -> None:
        self.store = Store(path.absolute())
        self.path = self.store.folder

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def config(self) -> dict[str, Any]:
        """The settings that decided the results: `simcli.run(**run.config)` repeats the run."""
        return dict(self.store.settings)

    @property
    def kind(self) -> str:
        """The command that wrote it: "run" or "contest"."""
        return self.store.kind

    @property
    def names(self) -> list[str]:
        """The strategies' names, in the order that they were entered."""
        return list(self.store.names)

    @property
    def complete(self) -> bool:
        return bool(self.store.manifest["complete"])

    @property
    def too_lucky(self) -> list[str]:
        """The bots that were found to peek. `standings` and `placers` leave their games out."""
        return self.store.plan.too_lucky

    @functools.cached_property
    def standings(self) -> pd.DataFrame:
        """The ranked tables that the command prints."""
        with self._reopened() as store:
            if store.kind == "contest":
                ranked = store.honest_rows(formats.STANDINGS)
                columns = formats.ContestFormat.standings_columns(ranked)
            else:
                summary, matches = map(store.honest_rows, (formats.SUMMARY, formats.MATCHES))
                ranked = ranks.standings(summary, matches, store.manifest.get("versus"))
                columns = ranks.standings_columns(ranked)
        return self._with_options(pd.DataFrame(ranked, columns=columns))

    @functools.cached_property
    def placers(self) -> pd.DataFrame:
        """The placers, hardest to find first. Empty unless the run has several."""
        with self._reopened() as store:
            summary, matches = map(store.honest_rows, (formats.SUMMARY, formats.MATCHES))
        ranked = ranks.placer_standings(summary, matches)
        return pd.DataFrame(ranked, columns=ranks.placer_columns(ranked))

    def shots(
        self,
        strategy: str | Iterable[str] | None = None,
        games: int | Iterable[int] | None = None,
        *,
        series: int | Iterable[int] | None = None,
    ) -> pd.DataFrame:
        """Returns a row for each shot of the named strategies, or of all of them.

        `games`, or a contest's `series`, is a list of their numbers, or a count of the first ones.
        A built-in's games that moves.csv lacks are played again, and InputError is raised if they
        now differ. A bot is never started, so it is also raised if a bot's moves were not kept.
        """
        from simcli.jobs.shots import find_shots

        with self._reopened() as store:
            return find_shots(store, strategy, {"games": games, "series": series})

    def _reopen(self) -> None:
        """The run may have gone on since it was opened, or another may have taken its place."""
        if not (store := Store(self.path)).follows(self.store):
            raise InputError(
                f"another run has replaced the one in {self.path}; give each its own out"
            )
        self.store = store

    @contextlib.contextmanager
    def _reopened(self) -> Iterator[Store]:
        self._reopen()
        yield self.store
        self.store.log_warnings()

    def _with_options(self, table: pd.DataFrame) -> pd.DataFrame:
        """Adds a column for each option that differs between the entries of one bot."""
        entrants = read_entrants(self.store.manifest)
        for option in option_columns(entrants):
            found = pd.Series({e.name: e.options[option] for e in entrants if option in e.options})
            names = table[self.store.config_type.label_columns[0]].astype(object)
            table[f"option_{option}" if option in _TAKEN else option] = names.map(found)
        return table


def run(config: str | os.PathLike[str] | None = None, **settings: object) -> Run:
    """Plays a tournament and writes its run folder, as `battlesim run` does.

    `config` is a TOML file or a preset's name. The keyword arguments are the keys of such a file,
    and replace its values: strategy, placer, touching and firing (each a value or a list),
    submissions, cross_placers, versus, board, fleet, sunk, shot_limit, equal_turns, games,
    adjust_luck, seed, move_timeout, game_timeout, memory_limit, trust, max_faults, keep_going,
    no_games_csv, record, workers, scheduler, out, overwrite, resume, reuse and quiet.
    `rules` takes the rules alone from another file or preset.
    A strategy may also be a class, an instance or a function, or a dict of strategies by name.

    Raises InputError before any game is played if a setting is wrong, RunError if the run cannot
    finish, and Interrupted on Ctrl-C.
    """
    arguments = expand_rules(from_arguments(settings, {**PARSERS, "rules": parse_path}))
    return _opened(run_tournament(read_config(config) + arguments).finished)


def contest(config: str | os.PathLike[str] | None = None, **settings: object) -> Run:
    """Plays live duels and writes their folder, as `battlesim contest` does.

    It takes what `run` takes, with one value for each rule and for placer, and with series, duels,
    showdown, gauntlet and opponents in place of games, cross_placers, shot_limit and adjust_luck.
    It raises the same errors.
    """
    arguments = expand_rules(from_arguments(settings, {**CONTEST_PARSERS, "rules": parse_path}))
    return _opened(run_contest(read_config(config) + arguments)[0])


def _opened(finished: Finished) -> Run:
    if finished.interrupted:
        raise Interrupted(finished.folder)
    for name, count in finished.faults.items():
        _log.warning("%s has %s; see Run.faults", name, counted(count, "fault"))
    for note in peeking_notes(finished.too_lucky):
        _log.warning("%s", note)
    return Run(finished.folder)


def load(folder: str | os.PathLike[str]) -> Run:
    """Opens a run folder."""
    return Run(Path(folder))


def compare(*runs: str | os.PathLike[str], **settings: object) -> pd.DataFrame:
    """Compares two runs or contests, ranks one, or plays `strategy=[BASE, NEW]`, as `compare` does.

    A run is a Run, its folder, or its games.csv or summary.csv. The keyword arguments are the long
    flags. The columns are those of `--format csv`; a row with a `failure` would fail a build.
    """
    for given in runs:
        if isinstance(given, Run):
            given._reopen()
    result = comparison.compare(runs, from_arguments(settings, comparison.COMPARE_PARSERS))
    if isinstance(result, Comparison) and result.interrupted:
        raise KeyboardInterrupt
    for note in peeking_notes(result.too_lucky):
        _log.warning("%s", note)
    rows = [judgement.as_row() for judgement in result.judgements]
    return pd.DataFrame(rows, columns=comparison_columns(rows))


def report(
    run: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    versus: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Writes a run's charts and pages, as `battlesim report` does. Returns the main page's path."""
    from simcli.views.report import write_report

    target = None if out is None else parse_path(out)
    return write_report(parse_path(run), target, versus, overwrite).page


def marks(
    run: str | os.PathLike[str],
    levels: str | Mapping[str, object] | None = None,
    roster: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """Writes marks.csv and the students' pages, as `battlesim marks` does. Returns the marks."""
    from simcli.jobs.marks import find_marks
    from simcli.views.report import write_marks

    if isinstance(levels, Mapping):
        levels = ",".join(f"{name}={mark}" for name, mark in levels.items())
    store = Store(parse_path(run))
    found = find_marks(store, levels, None if roster is None else parse_path(roster))
    write_marks(store, found, overwrite)
    for note in found.notes:
        _log.warning("%s", note)
    return pd.DataFrame(found.rows, columns=list(found.columns))


def replay(
    run: str | os.PathLike[str], *, costliest: bool = False, **settings: object
) -> pd.DataFrame:
    """Returns a row for each shot of a game or duel, or the `costliest`, as `replay` does.

    The other keyword arguments are strategy and vs; for a run, game, lost_to, placer, touching and
    firing; and for a contest, series and duel.
    """
    given = from_arguments(settings, REPLAY_PARSERS)
    played = find_replay(Store(parse_path(run)), given)
    played.warn_of_differences()
    columns, rows = played.table(costliest)
    return pd.DataFrame(rows, columns=list(columns))


def hide(**settings: object) -> pd.DataFrame:
    """Deals layouts, or finds those that a strategy is slowest to sink, as `battlesim hide` does.

    The keyword arguments are the long flags; `against` may also be a Strategy class or instance.
    The columns are those of `--format csv`, and `attrs` has the rest of the JSON document.

    On Ctrl-C it raises KeyboardInterrupt, whose message has the best layout so far.
    """
    hiding = find_hiding(from_arguments(settings, HIDE_PARSERS))
    if hiding.interrupted:
        raise KeyboardInterrupt(f"the best layout so far is {hiding.rows[0]['layout']}")
    for warning in hiding.warnings:
        _log.warning("%s", warning)
    table = pd.DataFrame(hiding.rows, columns=hiding.columns)
    table.attrs.update(hiding.facts)
    return table


@dataclass(frozen=True, eq=False)
class Solution:
    """The chances in one position, and the shot to fire."""

    probabilities: pd.DataFrame  # by row number and column letter; a hit cell is 1
    layouts: int | None  # None when the chances are estimated
    exact: bool
    samples: int | None  # the layouts behind an estimate
    best: str | None  # None when every ship is sunk
    salvo: list[str] | None = None  # only if one was asked for; `best` is its first cell
    clear_chance: float | None = None  # of sinking the fleet within the shot limit, if there is one


def solve(
    position: str | os.PathLike[str] | Iterable[str] | None = None, **settings: object
) -> Solution:
    """Finds each cell's chance of a hit and the best shot, as `battlesim solve` does.

    `position` is a shot log or a grid: its file, its text or its lines. The keyword arguments are
    rules, board, fleet, touching, firing, sunk, shot_limit, method, samples, seed, strategy, prior,
    plot, overwrite, and shots for a salvo of so many.

    Raises InputError, with the first wrong line, if the log is impossible.
    """
    request = resolve_solve(from_arguments(settings, SOLVE_PARSERS), *log_text(position))
    advice = advise(request)
    if request.plot:
        from simcli.views.charts.heatmap import save_heat_map

        save_heat_map(advice, request.plot, request.overwrite)
    board, odds = request.log.rules.board, advice.odds
    grid = pd.DataFrame(odds.grid, range(1, board.height + 1), column_letters(board.width))
    best = str(advice.best) if advice.best else None
    salvo = list(map(str, advice.cells)) if advice.is_salvo else None
    clear_chance = advice.clearing.chance if advice.clearing else None
    return Solution(grid, odds.layouts, odds.exact, odds.samples, best, salvo, clear_chance)
