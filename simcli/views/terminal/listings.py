"""The lists that `list`, `check`, `hide` and `bench` print."""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from simcli.base.textio import Row, print_for_programs, rounded
from simcli.base.values import counted, printable
from simcli.game.log import Log
from simcli.game.notation import parse_layout
from simcli.game.placer import PLACERS
from simcli.jobs.check import Verdict
from simcli.jobs.hide import HideResult
from simcli.players.bots.source import installed_bots
from simcli.players.catalogue import BUILT_INS, Option
from simcli.settings.configfile import preset_summary, presets
from simcli.views.terminal import Column, Table, console, show
from simcli.views.terminal.board import fleet_map

if TYPE_CHECKING:  # it loads pandas
    from simcli.jobs.bench import Measurement

_LISTING_COLUMNS = ("type", "name", "strategy", "lowest", "highest", "default", "summary")

_SINGULAR = {"strategies": "strategy", "placers": "placer", "presets": "preset"}


def _listing() -> dict[str, list[Row]]:
    built_ins = [
        {"name": kind, "summary": it.summary, "options": list(map(asdict, it.options.values()))}
        for kind, it in BUILT_INS.items()
    ]
    installed = [
        {"name": name, "summary": f"Installed: {target}", "options": []}
        for name, target in installed_bots().items()
        if name not in BUILT_INS
    ]
    return {
        "strategies": [*built_ins, *installed],
        "placers": [{"name": name, "summary": summary} for name, summary in PLACERS.items()],
        "presets": [{"name": n, "summary": preset_summary(text)} for n, text in presets().items()],
    }


def _listing_rows(listing: dict[str, list[Row]]) -> Iterator[Row]:
    for section, items in listing.items():
        for item in items:
            yield {"type": _SINGULAR[section], **item}
            for option in item.get("options", ()):
                yield {"type": "option", "strategy": item["name"], **option}


def _options_table() -> Table:
    takers: dict[Option, list[str]] = {}
    for built_in in BUILT_INS.values():
        for option in built_in.options.values():
            takers.setdefault(option, []).append(built_in.kind)
    rows = [
        [
            option.name,
            "all" if len(kinds) == len(BUILT_INS) else ", ".join(kinds),
            f"{option.lowest:.10g} to {option.highest:.10g}",
            f"{option.default:.10g}",
            option.summary,
        ]
        for option, kinds in takers.items()
    ]
    rows.append(["placer", "all", "a placer", "--placer", "How it hides its fleet in a contest"])
    learners = ", ".join(kind for kind, built_in in BUILT_INS.items() if built_in.learns)
    rows.append(["prior", learners, "a placer", "uniform", "How it expects an opponent to hide"])
    columns = list(map(Column, ("Option", "Strategy", "Range", "Default", "Meaning")))
    return Table("Options, as in -s montecarlo:samples=500,mistakes=0.1", columns, rows)


def show_listing(output_format: str | None) -> None:
    listing = _listing()
    if not print_for_programs(output_format, listing, _LISTING_COLUMNS, _listing_rows(listing)):
        columns = Column("Name"), Column("Description")
        strategies, *others = (
            Table(section.capitalize(), columns, [[row["name"], row["summary"]] for row in rows])
            for section, rows in listing.items()
        )
        show([strategies, _options_table(), *others], output_format)


_CHECK_COLUMNS = ("strategy", "status", "message", "advice", "evidence")
_LONGEST_LINE = 200


def show_checks(verdicts: Iterable[tuple[str, Verdict]], output_format: str | None) -> set[str]:
    """Prints each bot's verdict, to people as soon as it arrives, and returns their statuses."""
    rows = []
    for name, verdict in verdicts:
        # A bot's output may hold characters that would steer the terminal.
        evidence = "\n".join(printable(s[:_LONGEST_LINE].expandtabs()) for s in verdict.evidence)
        fields = name, verdict.status, verdict.message, verdict.advice, evidence
        rows.append(dict(zip(_CHECK_COLUMNS, fields, strict=True)))
        if output_format not in ("json", "csv"):
            heading = f"{name}: {'ok' if verdict.status == 'ok' else 'FAILED'}. {verdict.message}"
            show(filter(None, [heading, verdict.advice]), output_format)
            if verdict.evidence:
                print(f"\n{textwrap.indent(evidence, '    ')}\n")
    print_for_programs(output_format, rows, _CHECK_COLUMNS, rows)
    return {row["status"] for row in rows}


_METHODS = {"list": "trying every layout", "evolve": "evolution", "model": "a fitted model"}


def _search_result(row: Row) -> str:
    faults = f"; {row['faults']:,} more faulted" if row["faults"] else ""
    if not row["games"]:
        return f"not measured{faults.replace(' more', '')}"
    interval = "" if row["ci_low"] is None else f" ({row['ci_low']:.2f} to {row['ci_high']:.2f})"
    games = counted(row["games"], "fresh game")
    if "cleared" in row:
        interval += ", {cleared:.1%} cleared ({cleared_ci_low:.1%} to {cleared_ci_high:.1%}),"
    return f"{row['mean_shots']:.2f} shots{interval.format(**row)} in {games}{faults}"


def _heading(hiding: HideResult) -> Iterator[str]:
    facts = hiding.facts
    if not hiding.searched:
        yield f"Placer {facts['placer']}, rules {facts['rules']}, seed {facts['seed']}"
        return
    yield f"Against {facts['against']}, rules {facts['rules']}, seed {facts['seed']}"
    how = _METHODS.get(facts["method"], "trying random layouts")
    cut = "" if facts["complete"] else ", cut short"
    yield f"Searched by {how}{cut}; {counted(facts['games'], 'game')} in all. Intervals are 95%."
    if facts["faults"]:
        yield f"{counted(facts['faults'], 'game')} faulted, and no figure includes them."
    yield f"Uniform layouts: {_search_result(facts['uniform'])}"


def _on_terminal() -> bool:
    """Returns whether output is a terminal. Rich says so of a pipe too, if colour is forced."""
    return sys.stdout.isatty()


def show_hiding(hiding: HideResult, output_format: str | None) -> None:
    rows, searched, out = hiding.rows, hiding.searched, console()
    if print_for_programs(output_format, hiding.facts | {"layouts": rows}, hiding.columns, rows):
        return
    if output_format == "markdown":
        title, *lines = _heading(hiding)
        columns = [Column("Layout"), *[Column("Lasts")] * searched]
        cells = [[row["layout"], *([_search_result(row)] if searched else [])] for row in rows]
        show([Table(title, columns, cells), *lines], output_format)
        return
    on_terminal = _on_terminal()
    for line in _heading(hiding) if searched or on_terminal else ():
        print(f"# {line}")
    width = max((len(row["layout"]) for row in rows), default=0)
    for row in rows:
        print(f"{row['layout']:{width}}  # {_search_result(row)}" if searched else row["layout"])
    if on_terminal and len(rows) == 1:
        out.print()
        out.print(fleet_map(Log(hiding.rules), parse_layout(rows[0]["layout"])))


def bench_table(results: "list[Measurement]") -> Table:
    from simcli.jobs.bench import figure
    from simcli.store.manifest import describe_machine

    rows = []
    for result in results:
        bound = result.at_least or result.at_most or 0
        target = f"{'>=' if result.at_least else '<='} {bound:,}"
        verdict = f"{target} {'met' if result.met else 'MISSED'}"
        # A value that would round to the target that it missed gets more digits.
        narrow = result.met is False and figure(result.value) == figure(bound)
        value = figure(result.value, more_digits=2 * narrow)
        rows.append([result.name, value, result.unit, verdict if bound else "", result.note])
    title = "{system} {architecture}, Python {python}, {cpu_path} path".format(**describe_machine())
    names = ("Benchmark", "Result", "Unit", "Target", "Note")
    return Table(title, [Column(name, numeric=name == "Result") for name in names], rows)


def show_bench(results: "list[Measurement]", output_format: str | None) -> None:
    rows = [rounded({**vars(result), "met": result.met}) for result in results]
    columns = "name", "value", "unit", "at_least", "at_most", "met", "note"
    if not print_for_programs(output_format, rows, columns, rows):
        show([bench_table(results)], output_format)
