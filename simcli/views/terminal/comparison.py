"""What `battlesim compare` shows for two runs, or two strategies."""

import math
from collections.abc import Iterator, Sequence

from simcli.base.tables import Precise, Row
from simcli.base.words import counted, fault_notes
from simcli.jobs.compare.verdict import PLAIN_COLUMNS, SHOTS, Comparison, Judgement
from simcli.runfolder.scores import Score
from simcli.views.terminal.table import Column, Table, number

ADJUSTED_TITLE = "Adjusted shots"


def mean_cell(score: Score | None, scale: int = 1) -> str:
    return number(scale * score.moments.mean if score else None, ".2f")


def plain_rows(*scores: Score | None) -> list[list[str]]:
    """Under adjusted means go the plain ones, as a row has no room for both."""
    means = [score.plain.mean if score and score.plain else None for score in scores]
    return [["(plain)", *(number(mean, ".2f") for mean in means), *[""] * 4]] * any(means)


def machine_row(judgement: Judgement) -> Row:
    """Four decimals would turn a small p into 0, and could carry it across alpha."""
    row = judgement.as_row()
    return row | {"p": None if row["p"] is None else Precise(f"{row['p']:.6g}")}


def difference_columns(heading: str, alpha: float) -> list[Column]:
    headings = heading, f"{100 * (1 - alpha):.10g}% interval", "p"
    return [Column(text, numeric=True) for text in headings]


def _signed(value: float) -> str:
    """With a third or fourth decimal where two would hide the sign."""
    decimals = min(4, max(2, -math.floor(math.log10(abs(value))))) if value else 2
    return f"{value:+.{decimals}f}" if value else "0.00"


def difference_cells(judgement: Judgement) -> list[str]:
    difference, finding = judgement.as_row()["diff"], judgement.finding
    scale = judgement.gate.measure.scale
    shown = "-" if difference is None else _signed(scale * difference)
    if not finding:
        return [shown, "-", "-"]
    p = "<0.001" if finding.p < 0.001 else f"{finding.p:.3f}"
    return [shown, f"{_signed(scale * finding.low)} to {_signed(scale * finding.high)}", p]


def verdict_words(judgement: Judgement, better: str = "better", worse: str = "worse") -> str:
    verdict, finding = judgement.verdict, judgement.finding
    if verdict == "missing":
        return "only in NEW" if judgement.contrast.new else "missing from NEW"
    if verdict != "cannot_tell":
        return better if verdict == "better" else worse
    if not finding:
        return "cannot tell" + " (1 game)" * (judgement.gate.measure is SHOTS)
    margin = judgement.gate.measure.scale * (finding.high - finding.low) / 2
    return f"cannot tell (±{margin:.2f})" if margin >= 0.01 else f"cannot tell (±{margin:.1g})"


def reading_notes(judgements: Sequence[Judgement]) -> Iterator[str]:
    if any(j.finding and j.verdict == "cannot_tell" for j in judgements):
        more = judgements[0].gate.measure.more
        yield f"After ± is the smallest difference that this many {more} could have shown."


def _name(row: Row) -> str:
    return " -> ".join(dict.fromkeys(name for name in (row["base"], row["new"]) if name))


def _trials(row: Row, trial: str) -> str:
    counts = list(dict.fromkeys(count for count in (row["n_base"], row["n_new"]) if count))
    return f"{counts[0]:,} and " * (len(counts) > 1) + counted(counts[-1], trial)


def comparison_tables(comparison: Comparison) -> Iterator[Table]:
    measure = comparison.judgements[0].gate.measure
    adjusted = PLAIN_COLUMNS[0] in comparison.judgements[0].as_row()
    heading = ADJUSTED_TITLE if adjusted else measure.title
    columns = [
        Column("Strategy"),
        Column("Base", numeric=True),
        Column("New", numeric=True),
        *difference_columns("Diff", comparison.judgements[0].gate.alpha),
        Column("Verdict", unbroken=True),
    ]
    tables: dict[str, list[list[str]]] = {}
    for judgement in comparison.judgements:
        row, contrast = judgement.as_row(), judgement.contrast
        where = f"touching {row['touching']}, {row['placer']} layouts"
        title = f"{heading}, {where}: {_trials(row, measure.trial)}"
        means = [mean_cell(side, measure.scale) for side in (contrast.base, contrast.new)]
        cells = [_name(row), *means, *difference_cells(judgement), verdict_words(judgement)]
        tables.setdefault(title, []).extend([cells, *plain_rows(contrast.base, contrast.new)])
    return (Table(title, columns, rows) for title, rows in tables.items())


def comparison_notes(comparison: Comparison) -> Iterator[str]:
    judgements = comparison.judgements
    measure = judgements[0].gate.measure
    yield f"Diff is NEW - BASE; {measure.reading}."
    yield from comparison.notes
    sides = ((side, getattr(j.contrast, side)) for side in ("base", "new") for j in judgements)
    faults = ((f"{s.strategy} ({side.upper()})", s.faults) for side, s in sides if s)
    yield from fault_notes(faults, live=measure is not SHOTS)
    if (tested := sum(bool(j.finding and not j.contrast.excused) for j in judgements)) > 1:
        yield f"Intervals and p-values are corrected for {tested} rows (Holm)."
    yield from reading_notes(judgements)
    changed = [j.contrast.changed for j in judgements if j.contrast.changed is not None]
    if changed and not any(changed):
        yield "Every game compared came out the same."
    elif changed:
        yield f"{counted(sum(changed), 'game')} came out differently."


def outcome_lines(comparison: Comparison) -> Iterator[str]:
    """The failures, with the earliest changed game first."""

    def first_change(judgement: Judgement) -> int:
        change = judgement.contrast.first_change
        return change.game if change and judgement.gate.identical else 0

    for judgement in sorted(comparison.judgements, key=first_change):
        if (row := judgement.as_row())["failure"]:
            where = f"{row['placer']}, touching {row['touching']}"
            yield f"FAILED: {_name(row)} ({where}): {row['failure']}."
    if not comparison.failed and not comparison.interrupted:
        gate = comparison.judgements[0].gate
        beyond = f" by more than {gate.measure.amount(gate.tolerance)}" if gate.tolerance else ""
        if gate.identical:
            yield f"Passed: no {gate.measure.trial} changed."
        elif gate.require:
            proof = "better" if gate.require == "better" else f"not worse{beyond}"
            yield f"Passed: NEW is shown to be {proof}."
        else:
            excused = any(judgement.contrast.excused for judgement in comparison.judgements)
            yield f"Passed: nothing{' that can fail' * excused} is shown to be worse{beyond}."
