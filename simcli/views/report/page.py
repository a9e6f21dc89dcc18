"""A page of a report, which is one HTML file and loads nothing from elsewhere."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from simcli.runfolder.run import StoredRun
from simcli.views.report.drawing import Chart
from simcli.views.terminal.table import Column, Table

_STYLE, _SCRIPT = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("page.css", "stepper.js")
)
_PHONE = "(max-width: 34rem)"  # as in page.css
# Should any text ever get through as markup, a browser will still neither run nor fetch it.
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
)


def html_table(table: Table) -> str:
    def line(tag: str, cells: list[str]) -> str:
        starts = (f'<{tag} class="number">' if c.numeric else f"<{tag}>" for c in table.columns)
        pairs = zip(starts, cells, strict=True)
        return f"<tr>{''.join(f'{start}{escape(text)}</{tag}>' for start, text in pairs)}</tr>\n"

    head = line("th", [column.heading for column in table.columns])
    body = "".join(line("td", list(row)) for row in table.rows)
    title = paragraph(table.title, "title")  # outside what scrolls on a narrow screen
    return f'{title}\n<div class="table"><table>\n{head}{body}</table></div>'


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


def figure(chart: Chart, narrow: Chart) -> str:
    """A phone shows the narrow drawing."""
    wide, small = (
        "data:image/svg+xml;base64," + base64.b64encode(each.canvas.svg().encode()).decode()
        for each in (chart, narrow)
    )
    return (
        f'{heading(chart.title)}\n<figure><picture><source media="{_PHONE}" srcset="{small}">'
        f'<img alt="{escape(chart.title)}" src="{wide}"></picture>\n'
        f"<figcaption>{escape(chart.caption)}</figcaption></figure>"
    )


def page(title: str, body: Iterable[str]) -> str:
    lines = (
        "<!doctype html>",
        '<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="generator" content="battlesim">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        f"<style>{_STYLE}</style></head><body>",
        f"<h1>{escape(title)}</h1>",
        *body,
        f"<script>{_SCRIPT}</script>",
        "</body></html>\n",
    )
    return "\n".join(lines)


def main_page(run: StoredRun, body: Iterable[str]) -> str:
    settings = heading("Settings"), html_table(_settings(run.config))
    return page(f"Battleship {run.kind}: {run.path.resolve().name}", [*body, *settings])
