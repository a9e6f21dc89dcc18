"""`battlesim bench`."""

import click

from simcli.commands import flags

EXAMPLES = """\b
Examples:
  battlesim bench
  battlesim bench sampler hard
  battlesim bench --scale 0.1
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
@flags.output_format
def bench(names: tuple[str, ...], scale: str, format: str | None) -> None:
    """Measure speed and strength on this machine, beside baselines and the project's targets.

    The benchmarks are sampler, counter, hard, montecarlo, exact, expert, effort, wary, champion,
    seas, length, commands, workers, long, cluster, bots, contest, reuse, compare, shots and gym.
    Left out, all run in about a quarter of an hour, with expert, effort, wary, champion and length
    cut short and so not judged. Named, those run in full, for up to fifteen minutes each.
    """
    from tqdm import tqdm

    from simcli.base import tables, values
    from simcli.base.errors import blaming
    from simcli.jobs.bench import suite
    from simcli.views.terminal.bench import BENCH_COLUMNS, bench_row, bench_table
    from simcli.views.terminal.table import show

    with blaming("--scale"):
        factor = values.real(scale, 1e-6, 100)
    selected = tqdm(suite.select(names, factor), unit=" benchmarks", leave=False, disable=None)
    results = [result for chosen in selected for result in suite.measure(*chosen)]
    rows = [tables.rounded(bench_row(result)) for result in results]
    if not tables.print_for_programs(format, rows, BENCH_COLUMNS, rows):
        show([bench_table(results)], format)
