"""`battlesim bench`."""

from typing import TYPE_CHECKING

import click

from simcli.commands import flags

if TYPE_CHECKING:
    from simcli.jobs.bench.measure import Measurement
    from simcli.views.terminal import Table

_COLUMNS = ("name", "value", "unit", "at_least", "at_most", "met", "note")

EXAMPLES = """\b
Examples:
  battlesim bench
  battlesim bench sampler hard
  battlesim bench --scale 0.1
  battlesim bench seas --beside ../battlesim-old
  BATTLESIM_CPU=portable battlesim bench sampler
"""


@click.command(epilog=EXAMPLES, short_help="Measure speed and strength against the targets.")
@click.argument("names", nargs=-1, metavar="[BENCHMARK]...")
@click.option(
    "--scale",
    default="1",
    metavar="X",
    help="Do this multiple of the work; below 1, targets are not judged.  [default: 1]",
)
@click.option(
    "--beside",
    metavar="PATH",
    help="Measure another install too, in alternating rounds, and divide our figures by its. PATH "
    "is its battlesim command, or a checkout where `make install` was run.",
)
@flags.output_format
def bench(names: tuple[str, ...], scale: str, beside: str | None, format: str | None) -> None:
    """Measure speed and strength on this machine, beside baselines and the project's targets.

    The benchmarks are sampler, counter, hard, montecarlo, exact, expert, effort, wary, champion,
    salvo, seas, large, silent, length, named, commands, compare, workers, long, bots, contest,
    luck, fairness, shots and gym. Left out, all run in about a quarter of an hour, with effort,
    champion, salvo, large, silent, length, named, luck and fairness cut short and so not judged.
    Asked for, those run in full, for up to half an hour each.
    """
    from tqdm import tqdm

    from simcli.base import textio, values
    from simcli.base.errors import blaming
    from simcli.jobs.bench.cases import BENCHMARKS
    from simcli.jobs.bench.measure import find_install, measure, measure_beside
    from simcli.views.terminal import show

    with blaming("--scale"):
        factor = values.real(scale, 1e-6, 100)
    chosen = [values.choice(name, BENCHMARKS, "benchmark") for name in names]
    with blaming("--beside"):
        other = None if beside is None else find_install(beside)
    work = [
        (case, factor * (1 if chosen else BENCHMARKS[name].share))
        for name in chosen or BENCHMARKS
        for case in BENCHMARKS[name].cases
    ]
    results: list[Measurement] = []
    for case, share in tqdm(work, unit=" cases", leave=False, disable=None):
        results += measure_beside(case, share, other) if other else measure(case, share)
    rows = [textio.rounded({**vars(result), "met": result.met}) for result in results]
    if not textio.print_for_programs(format, rows, _COLUMNS, rows):
        show([bench_table(results)], format)


def bench_table(results: "list[Measurement]") -> "Table":
    from simcli.jobs.bench.measure import figure
    from simcli.store.manifest import describe_machine
    from simcli.views.terminal import Column, Table

    rows = []
    for result in results:
        bound = result.at_least or result.at_most or 0
        verdict = (
            f"{'>=' if result.at_least else '<='} {bound:,} {'met' if result.met else 'MISSED'}"
        )
        # A narrow miss gets the digits that show it.
        narrow = result.met is False and figure(result.value) == figure(bound)
        value = figure(result.value, more_digits=2 * narrow)
        rows.append([result.name, value, result.unit, verdict if bound else "", result.note])
    title = "{system} {architecture}, Python {python}, {cpu_path} path".format(**describe_machine())
    names = ("Benchmark", "Result", "Unit", "Target", "Note")
    return Table(title, [Column(name, numeric=name == "Result") for name in names], rows)
