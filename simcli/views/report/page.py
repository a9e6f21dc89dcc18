"""The report as one HTML page that loads nothing from elsewhere."""

import base64
from collections.abc import Iterator, Mapping
from html import escape

from simcli.base.words import counted, fault_notes
from simcli.views.report.charts import CHARTS
from simcli.views.report.results import MOST_CHARTED_PLACERS, Results
from simcli.views.terminal.standings import placer_tables, standings_tables
from simcli.views.terminal.table import Column, Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; font-size: 1.25rem; break-after: avoid; }
figure { margin: 0; break-inside: avoid; }
img { display: block; max-width: 100%; margin: auto; zoom: 1.25; }
figcaption, .lead { color: #555; }
figcaption { font-size: 0.9rem; margin-top: 0.5rem; }
.warning { background: #fff3cd; padding: 0.5rem 1rem; }
.table { overflow-x: auto; margin-bottom: 1.5rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; }
th, td { padding: 0.2rem 0.6rem; text-align: left; border-bottom: 1px solid #e4e4e4; }
th { border-color: #888; font-weight: 500; }
td { overflow-wrap: anywhere; }
td:not(.number) { min-width: 7rem; }
.number { text-align: right; white-space: nowrap; }
"""


def _table(table: Table) -> str:
    def line(tag: str, cells: list[str]) -> str:
        starts = (f'<{tag} class="number">' if c.numeric else f"<{tag}>" for c in table.columns)
        pairs = zip(starts, cells, strict=True)
        return f"<tr>{''.join(f'{start}{escape(text)}</{tag}>' for start, text in pairs)}</tr>\n"

    head = line("th", [column.heading for column in table.columns])
    body = "".join(line("td", list(row)) for row in table.rows)
    caption = f"<caption>{escape(table.title)}</caption>"
    return f'<div class="table"><table>{caption}\n{head}{body}</table></div>'


def _settings(config: Mapping[str, object]) -> Table:
    rows = [
        [key, "  ·  ".join(map(str, value)) if isinstance(value, list) else str(value)]
        for key, value in config.items()
    ]
    return Table("These decide every game", [Column("Setting"), Column("Value")], rows)


def _body(results: Results, svgs: Mapping[str, bytes]) -> Iterator[str]:
    plan, games = results.plan, results.standings[0]["games"]
    yield f"<h1>Battleship tournament: {escape(results.name)}</h1>"
    yield (
        f'<p class="lead">{counted(games, "game")} for each strategy and rules option, on a '
        f"{plan.board.width}×{plan.board.height} board with the fleet "
        f"{', '.join(map(str, plan.fleet))}.</p>"
    )
    yield from (f'<p class="warning">{escape(warning)}</p>' for warning in warnings_for(results))
    for name, svg in svgs.items():
        title, caption = escape(CHARTS[name].title), escape(CHARTS[name].caption)
        source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
        yield f'<h2>{title}</h2>\n<figure><img alt="{title}" src="{source}">'
        yield f"<figcaption>{caption}</figcaption></figure>"
    yield "<h2>Standings</h2>"
    yield from map(_table, placer_tables(results.placers))
    yield from map(_table, standings_tables(results.standings))
    yield "<h2>Settings</h2>"
    yield _table(_settings(results.config))


def warnings_for(results: Results) -> Iterator[str]:
    if not results.plan.complete:
        yield f"The run is unfinished: it was to play {counted(results.plan.games, 'game')}."
    once = (row for row in results.standings if row["firing"] == results.plan.firing[0])
    yield from fault_notes((row["strategy"], row["faults"] or 0) for row in once)
    if results.left_out:
        yield f"The charts show the best {len(results.strategies)} strategies; the tables show all."
    if len({row["placer"] for row in results.placers}) > MOST_CHARTED_PLACERS:
        yield f"The charts show the first {MOST_CHARTED_PLACERS} placers; the tables show all."


def page(results: Results, svgs: Mapping[str, bytes]) -> str:
    lines = (
        "<!doctype html>",
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(results.name)}: Battleship tournament</title>",
        f"<style>{_STYLE}</style></head><body>",
        *_body(results, svgs),
        "</body></html>\n",
    )
    return "\n".join(lines)
