"""What `battlesim list` shows: everything that a tournament can be made of."""

import dataclasses
from collections.abc import Iterator

from simcli.base.tables import Row
from simcli.game.placer import PLACERS
from simcli.players.bots.source import installed_bots
from simcli.players.catalogue import BUILT_INS, Option
from simcli.settings.configfile import preset_summary, presets
from simcli.views.terminal.table import Column, Table

LISTING_COLUMNS = ("type", "name", "strategy", "lowest", "highest", "default", "summary")

_SINGULAR = {"strategies": "strategy", "placers": "placer", "presets": "preset"}


def listing() -> dict[str, list[Row]]:
    return {
        "strategies": [
            {
                "name": built_in.kind,
                "summary": built_in.summary,
                "options": [dataclasses.asdict(option) for option in built_in.options.values()],
            }
            for built_in in BUILT_INS.values()
        ]
        + [
            {"name": name, "summary": f"Installed: {target}", "options": []}
            for name, target in installed_bots().items()
            if name not in BUILT_INS
        ],
        "placers": [{"name": name, "summary": summary} for name, summary in PLACERS.items()],
        "presets": [{"name": n, "summary": preset_summary(text)} for n, text in presets().items()],
    }


def listing_rows() -> Iterator[Row]:
    for section, items in listing().items():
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


def listing_tables() -> Iterator[Table]:
    for section, items in listing().items():
        rows = [[item["name"], item["summary"]] for item in items]
        yield Table(section.capitalize(), [Column("Name"), Column("Description")], rows)
        if section == "strategies":
            yield _options_table()
