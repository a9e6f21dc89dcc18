"""What `battlesim compare` shows: two sides against each other, or the ranking of one folder."""

import itertools
import math
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from simcli.base.textio import Precise, Row, print_for_programs, rounded
from simcli.base.values import counted, fault_notes
from simcli.game.referee import shots_saved
from simcli.jobs.compare.contests import StoredContest
from simcli.jobs.compare.request import Result
from simcli.jobs.compare.runs import LARGEST_FULL_FIELD, Ranking
from simcli.jobs.compare.scores import Score
from simcli.jobs.compare.verdict import (
    CLEARED,
    PLAIN_COLUMNS,
    Comparison,
    Judgement,
    comparison_columns,
)
from simcli.stats.standings import win_matrix
from simcli.views.terminal import Block, Column, Table, number, numeric, show
from simcli.views.terminal.standings import (
    MOST_IN_MATRIX,
    contest_document,
    contest_notes,
    contest_tables,
)

_ADJUSTED_TITLE = "Adjusted shots"
_MATRIX_WIDTH, _MATRIX_COLUMNS = 80, 8

TitledRows = tuple[str, list[list[str]]]


def _mean_cell(score: Score | None, scale: int = 1) -> str:
    return number(scale * score.moments.mean if score else None, ".2f")


def _plain_rows(*scores: Score | None) -> list[list[str]]:
    """Returns a row of plain means to go under adjusted ones, as one row has no room for both."""
    means = [score.plain.mean if score and score.plain else None for score in scores]
    return [["(plain)", *(number(mean, ".2f") for mean in means), *[""] * 4]] * any(means)


def _data_row(judgement: Judgement) -> Row:
    """Returns the row for CSV and JSON. Its p keeps six digits, so as not to round past alpha."""
    row = judgement.as_row()
    return rounded(row) | {"p": None if row["p"] is None else Precise(f"{row['p']:.6g}")}


def _signed(value: float) -> str:
    """Formats a difference, with a third or fourth decimal where two would hide the sign."""
    decimals = min(4, max(2, -math.floor(math.log10(abs(value))))) if value else 2
    return f"{value:+.{decimals}f}" if value else "0.00"


def _verdict_words(judgement: Judgement, better: str = "better", worse: str = "worse") -> str:
    verdict, finding = judgement.verdict, judgement.finding
    if verdict == "peeking":
        return "none (peeking)"
    if verdict == "missing":
        return "only in NEW" if judgement.contrast.new else "missing from NEW"
    if verdict != "cannot_tell":
        return better if verdict == "better" else worse
    if judgement.contrast.unmet:
        return "cannot tell (other opponents)"
    if not finding:
        return f"cannot tell (too few {judgement.gate.measure.more})"
    margin = judgement.gate.measure.scale * (finding.high - finding.low) / 2
    return f"cannot tell (±{margin:.2f})" if margin >= 0.01 else f"cannot tell (±{margin:.1g})"


def _judged_columns(alpha: float, gap: str = "Diff", verdict: str = "Verdict") -> list[Column]:
    interval = f"{100 * (1 - alpha):.10g}% interval"
    return [numeric(gap), numeric(interval), numeric("p"), Column(verdict, unbroken=True)]


def _judged(judgement: Judgement, *words: str) -> list[str]:
    """Returns the cells under `_judged_columns`."""
    difference, scale = judgement.as_row()["diff"], judgement.gate.measure.scale
    shown, interval, p = "-" if difference is None else _signed(scale * difference), "-", "-"
    if finding := judgement.finding:
        interval = f"{_signed(scale * finding.low)} to {_signed(scale * finding.high)}"
        p = "<0.001" if finding.p < 0.001 else f"{finding.p:.3f}"
    return [shown, interval, p, _verdict_words(judgement, *words)]


def _reading_notes(judgements: Sequence[Judgement]) -> Iterator[str]:
    if any(j.finding and j.verdict == "cannot_tell" for j in judgements):
        more = judgements[0].gate.measure.more
        yield f"After ± is the smallest difference that this many {more} could have shown."


def _name(row: Row) -> str:
    return " -> ".join(dict.fromkeys(name for name in (row["base"], row["new"]) if name))


def _trials(row: Row, trial: str) -> str:
    counts = list(dict.fromkeys(count for count in (row["n_base"], row["n_new"]) if count))
    return f"{counts[0]:,} and " * (len(counts) > 1) + counted(counts[-1], trial)


def _grouped(columns: Sequence[Column], rows: Iterable[TitledRows]) -> Iterator[Table]:
    """Yields a table for each title, with all the rows that have it."""
    tables: dict[str, list[list[str]]] = {}
    for title, own in rows:
        tables.setdefault(title, []).extend(own)
    return (Table(title, columns, own) for title, own in tables.items())


def _two_sides(name: str, judgement: Judgement, *words: str) -> list[list[str]]:
    """Returns the rows of both sides' means, their difference and the verdict."""
    sides = judgement.contrast.base, judgement.contrast.new
    means = (_mean_cell(side, judgement.gate.measure.scale) for side in sides)
    return [[name, *means, *_judged(judgement, *words)], *_plain_rows(*sides)]


def _comparison_tables(comparison: Comparison) -> Iterator[Table]:
    gate, adjusted = (first := comparison.judgements[0]).gate, PLAIN_COLUMNS[0] in first.as_row()
    heading = _ADJUSTED_TITLE if adjusted else gate.measure.title

    def rows(judgement: Judgement) -> TitledRows:
        row = judgement.as_row()
        where = f"touching {row['touching']}, {row['placer']} layouts"
        title = f"{heading}, {where}: {_trials(row, gate.measure.trial)}"
        return title, _two_sides(_name(row) if gate.fails else row["new"], judgement)

    means = numeric("Base", spare=not gate.fails), numeric("New")
    columns = Column("Strategy"), *means, *_judged_columns(gate.alpha)
    return _grouped(columns, map(rows, comparison.judgements))


def _comparison_notes(comparison: Comparison) -> Iterator[str]:
    judgements = comparison.judgements
    measure = judgements[0].gate.measure
    yield f"Diff is NEW - BASE; {measure.reading}."
    yield from comparison.notes
    sides = ((side, getattr(j.contrast, side)) for side in ("base", "new") for j in judgements)
    faults = ((f"{s.strategy} ({side.upper()})", s.faults) for side, s in sides if s)
    if not judgements[0].gate.fails:  # every row has the same BASE
        faults = ((s.strategy, s.faults) for j in judgements if (s := j.contrast.new))
    yield from fault_notes(faults, measure.trial)
    if (tested := sum(bool(j.finding and not j.contrast.excused) for j in judgements)) > 1:
        yield f"Intervals and p-values are corrected for {tested} rows (Holm)."
    yield from _reading_notes(judgements)
    changed = [j.contrast.changed for j in judgements if j.contrast.changed is not None]
    changed = changed if judgements[0].gate.fails else []
    if changed and not any(changed):
        yield "Every game compared came out the same."
    elif changed:
        yield f"{counted(sum(changed), 'game')} came out differently."


def _outcome_lines(comparison: Comparison) -> Iterator[str]:
    """Yields the failures, the earliest changed game first, or else what passed."""

    def first_change(judgement: Judgement) -> int:
        change = judgement.contrast.first_change
        return change.game if change and judgement.gate.identical else 0

    for judgement in sorted(comparison.judgements, key=first_change):
        if (row := judgement.as_row())["failure"]:
            where = f"{row['placer']}, touching {row['touching']}"
            yield f"FAILED: {_name(row)} ({where}): {row['failure']}."
    gate = comparison.judgements[0].gate
    if gate.fails and not comparison.failed and not comparison.interrupted:
        beyond = f" by more than {gate.measure.amount(gate.tolerance)}" if gate.tolerance else ""
        if gate.identical:
            yield f"Passed: no {gate.measure.trial} changed."
        elif gate.require:
            proof = "better" if gate.require == "better" else f"not worse{beyond}"
            yield f"Passed: NEW is shown to be {proof}."
        else:
            excused = any(judgement.contrast.excused for judgement in comparison.judgements)
            yield f"Passed: nothing{' that can fail' * excused} is shown to be worse{beyond}."


def _rank_table(ranking: Ranking, field: Sequence[Score]) -> Table:
    placer, touching, measure = field[0].placer, field[0].touching, ranking.gate.measure
    gaps = {
        (row["new"], row["base"]): gap
        for gap in ranking.judgements
        if (row := gap.as_row())["placer"] == placer and row["touching"] == touching
    }
    rows = []
    for place, score in enumerate(field):
        rank = 1 + sum(other.moments.mean != score.moments.mean for other in field[:place])
        gap = gaps[score.strategy, field[place + 1].strategy] if score is not field[-1] else None
        cells = _judged(gap) if gap else [""] * 4
        rows.append([str(rank), score.strategy, _mean_cell(score, measure.scale), *cells])
        rows += (["", *row] for row in _plain_rows(score))
    judged = _judged_columns(ranking.gate.alpha, "To next", "Against next")
    columns = numeric("#"), Column("Strategy"), numeric("Mean"), *judged
    games = counted(field[0].moments.games, "game")
    title = _ADJUSTED_TITLE if field[0].plain else measure.title
    return Table(f"{title}, touching {touching}, {placer} layouts: {games}", columns, rows)


def _matrix_tables(ranking: Ranking, field: Sequence[Score]) -> Iterator[Table]:
    """Yields the win rates. A wide matrix has numbers for headings, and is split into tables."""
    names = [score.strategy for score in field[:LARGEST_FULL_FIELD]]
    matrix = win_matrix(ranking.matches, names, field[0].placer, field[0].touching)
    if not matrix:
        return
    headings = labels = names
    widths = list(map(cell_len, names))
    if max(8, *widths) + sum(max(width, 6) + 2 for width in widths) > _MATRIX_WIDTH:
        headings = [f"({place})" for place in range(1, len(names) + 1)]
        labels = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    title = (
        f"Wins of the row, firing first: {counted(matrix.duels, 'duel')} each, "
        f"±{100 * matrix.margin:.1f} points at most"
    )
    if len(names) < len(field):
        title = f"{title}; the best {len(names)}"
    step = len(names) if headings is names else _MATRIX_COLUMNS
    for part in (slice(start, start + step) for start in range(0, len(names), step)):
        columns = [Column("Strategy"), *(numeric(text) for text in headings[part])]
        rates = ([number(rate, ".1%") for rate in row[part]] for row in matrix.rates)
        yield Table(title, columns, [[label, *r] for label, r in zip(labels, rates, strict=True)])


def _base_placer(effect: Judgement) -> str:
    assert effect.contrast.base
    return effect.contrast.base.placer


def _effect_tables(ranking: Ranking) -> Iterator[Table]:
    """Yields what keeping ships apart changes, and what each placer does."""
    alpha, measure = ranking.gate.alpha, ranking.gate.measure
    verb, *words = "takes", "fewer shots", "more shots"
    if measure == CLEARED:
        verb, *words = "clears", "more games", "fewer games"

    def apart(effect: Judgement) -> TitledRows:
        row = effect.as_row()
        title = f"What keeping ships apart changes, {row['placer']} layouts"
        return title, _two_sides(row["new"], effect, *words)

    def hiding(effect: Judgement) -> TitledRows:
        row, base = effect.as_row(), _base_placer(effect)
        title = f"What hiding changes from {base} layouts, touching {row['touching']}"
        mean = _mean_cell(effect.contrast.new, measure.scale)
        return title, [[row["new"], row["placer"], mean, *_judged(effect, *words)]]

    judged = _judged_columns(alpha, verdict=f"Apart {verb}")
    columns = Column("Strategy"), numeric("Touch"), numeric("Apart"), *judged
    yield from _grouped(columns, map(apart, ranking.apart))
    judged = _judged_columns(alpha, verdict=f"It {verb}")
    columns = Column("Strategy"), Column("Placer"), numeric("Mean"), *judged
    yield from _grouped(columns, map(hiding, ranking.hiding))


def _run_ranking(ranking: Ranking) -> Iterator[Block]:
    for field in ranking.fields:
        yield _rank_table(ranking, field)
        yield from _matrix_tables(ranking, field)
    yield from _effect_tables(ranking)
    yield from fault_notes((s.strategy, s.faults) for field in ranking.fields for s in field)
    if (plan := ranking.scores.plan) and len(plan.firing) > 1:
        saved = counted(shots_saved(plan.fleet, "again"), "turn")
        yield f"Firing again saves {saved} in every game, and changes no shot and no winner."
    if tested := [*ranking.judgements, *ranking.apart, *ranking.hiding]:
        yield from ranking.notes
    if len(ranking.judgements) > 1:
        yield "The gaps are corrected for every pair of strategies (Holm)."
    yield from _reading_notes(tested)


def _names(judgement: Judgement) -> tuple[str, str]:
    row = judgement.as_row()
    return row["new"], row["base"]


def _contest_ranking(ranking: StoredContest) -> Iterator[Block]:
    ranked, alpha = ranking.ratings.ranked, ranking.gate.alpha
    neighbours, best = set(itertools.pairwise(ranked)), set(ranked[:MOST_IN_MATRIX])
    gaps = [gap for gap in ranking.judgements if _names(gap) in neighbours]
    yield from contest_tables(ranking.ratings, {})
    if not ranked:
        return
    yield Table(
        "Each against the next: the percent of duels that it won, less the other's",
        [Column("Player"), Column("Next"), *_judged_columns(alpha, "Gap")],
        [[*_names(gap), *_judged(gap)] for gap in gaps],
    )
    if len(ranked) > 2:
        leads = (lead for lead in ranking.leads if best.issuperset(_names(lead)))
        yield Table(
            "Head to head: the same, in only the duels between the two",
            [Column("Player"), Column("Against"), *_judged_columns(alpha, "Lead")[:-1]],
            [[*_names(lead), *_judged(lead)[:-1]] for lead in leads],
        )
    yield from contest_notes(ranking.ratings)
    yield from _reading_notes(gaps)
    if len(ranked) > 2:
        yield "Gaps and leads are each corrected for every pair of players (Holm)."


def show_comparison(result: Result, output_format: str | None) -> None:
    """Prints any result of `compare`."""
    failures: list[str] = []
    blocks: Iterable[Block]
    document: Row
    match result:
        case Comparison():
            outcome = list(_outcome_lines(result))
            blocks = itertools.chain(_comparison_tables(result), _comparison_notes(result), outcome)
            document = {"failed": result.failed, "notes": result.notes}
            failures = outcome if result.failed else []
        case Ranking():
            blocks = _run_ranking(result)
            document = {
                "apart": list(map(_data_row, result.apart)),
                "hiding": [_data_row(j) | {"base_placer": _base_placer(j)} for j in result.hiding],
                "matches": list(map(rounded, result.matches)),
                "notes": result.notes,
            }
        case StoredContest():
            blocks, leads = _contest_ranking(result), list(map(_data_row, result.leads))
            document = contest_document(result.ratings) | {"leads": leads}
    rows = list(map(_data_row, result.judgements))
    document = {"rows": rows, **document, "too_lucky": result.too_lucky}
    if not print_for_programs(output_format, document, comparison_columns(rows), rows):
        show(blocks, output_format)
    # Where the result goes to a program or a comment, a build's log should still say why it failed.
    if failures and output_format not in (None, "table"):
        print(*failures, sep="\n", file=sys.stderr)
