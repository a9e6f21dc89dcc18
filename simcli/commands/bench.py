"""`battlesim bench`."""

import click

from simcli.commands import flags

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
    help="Time another install too, in alternating rounds, and give the ratios. PATH is its "
    "battlesim command, or a checkout where `make install` was run.",
)
@flags.output_format
def bench(names: tuple[str, ...], scale: str, beside: str | None, format: str | None) -> None:
    """Measure speed and strength on this machine, beside baselines and the project's targets.

    The benchmarks are sampler, counter, hard, montecarlo, exact, expert, effort, wary, champion,
    salvo, seas, large, odd, length, named, commands, workers, long, cluster, bots, contest, reuse,
    compare, luck, fairness, shots and gym. Left out, all run in about a quarter of an hour, with
    expert, effort, wary, champion, salvo, large, odd, length, named, luck and fairness cut short
    and so not judged. Asked for, those run in full, for up to half an hour each.

    With --beside they are sampler, montecarlo, exact, seas, silent and commands.
    """
    from tqdm import tqdm

    from simcli.base import tables, values
    from simcli.base.errors import blaming
    from simcli.jobs.bench import suite
    from simcli.jobs.bench.beside import find_install
    from simcli.views.terminal import show
    from simcli.views.terminal.bench import BENCH_COLUMNS, bench_row, bench_table

    with blaming("--scale"):
        factor = values.real(scale, 1e-6, 100)
    if beside is None:
        selected = suite.select(names, factor)
    else:
        with blaming("--beside"):
            other = find_install(beside)
        selected = suite.select_beside(names, factor, other)
    bar = tqdm(selected, unit=" benchmarks", leave=False, disable=None)
    results = [result for benchmark in bar for result in benchmark()]
    rows = [tables.rounded(bench_row(result)) for result in results]
    if not tables.print_for_programs(format, rows, BENCH_COLUMNS, rows):
        show([bench_table(results)], format)
