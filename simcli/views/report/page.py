"""A page of a report, which is one HTML file and loads nothing from elsewhere."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from simcli.views.report.charts import Chart
from simcli.views.terminal import Column, Table

_STYLE, _SCRIPT = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("page.css", "stepper.js")
)
_PHONE = "(max-width: 44rem)"  # as in page.css
# Should any text ever get through as markup, a browser will still neither run nor fetch it.
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
)
# Each setting of a config in words, and those of its values that need words too.
_SETTINGS = {
    "strategy": "Players",
    "placer": "How fleets are hidden",
    "cross_placers": "Placers duel each other",
    "touching": "Ships",
    "firing": "A turn is",
    "adjust_luck": "Luck is taken out",
    "showdown": "After a duel, the fleets are",
    "gauntlet": "Only the pairings of",
    "duels": "Duels in a series",
    "board": "Board",
    "fleet": "Lengths of the ships",
    "sunk": "A player is told",
    "games": "Games for each strategy and rules option",
    "series": "Series for each pairing",
    "seed": "Random seed",
    "move_timeout": "Seconds that a bot has for a shot",
    "game_timeout": "Seconds that a bot has for a game",
    "keep_going": "Play goes on if a bot cannot start",
    "no_games_csv": "Only totals are stored, not each game",
    "max_faults": "Faults before a bot forfeits",
    "record": "The built-ins' shots are stored",
}
_VALUES = {
    "touching": {"allowed": "may touch", "apart": "may not touch"},
    "firing": {
        "single": "one shot",
        "again": "one shot, and another after each hit",
        "salvo": "a salvo of one shot for each of the player's ships afloat",
    },
    "sunk": {
        "reveal": "the cells of each ship that it sinks",
        "length": "the length of each ship that it sinks",
        "silent": "only hit or miss",
        "named": "which ship each hit is on",
    },
}


def setting_words(key: str, value: object) -> str:
    """Returns a setting's value in words, with a line for each if it has several."""
    if isinstance(value, list):
        return "\n".join(setting_words(key, each) for each in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:g}" if isinstance(value, float) else str(value)
    if key == "firing" and text.startswith("salvo:"):
        return f"a salvo of {text.partition(':')[2]}"
    return _VALUES.get(key, {}).get(text, text)


def settings_section(config: Mapping[str, object]) -> Iterator[str]:
    yield heading("Settings")
    yield _definitions(
        (_SETTINGS.get(key, key), setting_words(key, value)) for key, value in config.items()
    )


def _definitions(terms: Iterable[tuple[str, str]], kind: str = "settings") -> str:
    lines = (f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>\n" for term, text in terms)
    return f'<dl class="{kind}">\n{"".join(lines)}</dl>'


def _table(table: Table) -> str:
    def classes(column: Column) -> str:
        flags = {
            "number": column.numeric,
            "unbroken": column.unbroken,
            "minor": column.minor,
            "pinned": column.pinned,
        }
        return " ".join(name for name, flag in flags.items() if flag)

    def line(tag: str, cells: Sequence[str]) -> str:
        pairs = zip(map(classes, table.columns), cells, strict=True)
        found = (f'<{tag} class="{kind}">{escape(text)}</{tag}>' for kind, text in pairs)
        return f"<tr>{''.join(found)}</tr>\n"

    rows = line("th", [c.heading for c in table.columns]), *(line("td", r) for r in table.rows)
    unfold = '<label class="unfold"><input type="checkbox"> Show all columns</label>'
    return (
        f"<section>{paragraph(table.title, 'title')}{unfold * any(c.minor for c in table.columns)}"
        f'\n<div class="table"><table>\n{"".join(rows)}</table></div></section>'
    )


def html_tables(tables: Iterable[Table], notes: Iterable[str] = ()) -> Iterator[str]:
    """Yields the tables, their notes, and then what each of their columns means."""
    meanings: dict[tuple[str, str], None] = {}
    for table in tables:
        yield _table(table)
        meanings |= {(c.heading, c.meaning): None for c in table.columns if c.meaning}
    yield from map(paragraph, notes)
    if meanings:
        yield _definitions(meanings, "columns")


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str, kind: str = "lead") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def figure(chart: Chart, narrow: Chart) -> str:
    """Returns a chart with its heading and caption. A phone shows the narrow drawing."""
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
