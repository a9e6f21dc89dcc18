"""The report as one HTML page that loads nothing from elsewhere."""

import base64
from collections.abc import Iterable, Mapping
from html import escape

from simcli.views.report.drawing import Chart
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


def html_table(table: Table) -> str:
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


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str, kind: str = "lead") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def figure(chart: Chart) -> str:
    _, title, caption, canvas = chart
    source = "data:image/svg+xml;base64," + base64.b64encode(canvas.svg().encode()).decode()
    image = f'<img alt="{escape(title)}" src="{source}">'
    return f"{heading(title)}\n<figure>{image}\n<figcaption>{escape(caption)}</figcaption></figure>"


def page(kind: str, name: str, body: Iterable[str], config: Mapping[str, object]) -> str:
    lines = (
        "<!doctype html>",
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(name)}: Battleship {kind}</title>",
        f"<style>{_STYLE}</style></head><body>",
        f"<h1>Battleship {kind}: {escape(name)}</h1>",
        *body,
        heading("Settings"),
        html_table(_settings(config)),
        "</body></html>\n",
    )
    return "\n".join(lines)
