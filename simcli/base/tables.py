"""Rows of results as text for programs. Fractions have four decimals; None is left empty."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

Row = dict[str, Any]

FORMATS = ("table", "json", "csv", "markdown")

_DECIMALS = 4


class Precise(float):
    """A number that is written as it is, where four decimals would change its meaning."""


def _csv_field(field: object) -> object:
    if isinstance(field, float) and not isinstance(field, Precise):
        return f"{field:z.{_DECIMALS}f}"
    # A name can come from an edited file, and a spreadsheet would run this one as a formula.
    return f"'{field}" if isinstance(field, str) and field.startswith(tuple("=+-@")) else field


def csv_line(fields: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_csv_field, fields))
    return text.getvalue()


def csv_text(columns: Sequence[str], rows: Iterable[Row]) -> str:
    return csv_line(columns) + "".join(csv_line(map(row.get, columns)) for row in rows)


def rounded(row: Row) -> Row:
    return {
        key: round(v, _DECIMALS) if isinstance(v, float) and not isinstance(v, Precise) else v
        for key, v in row.items()
    }


def json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def print_for_programs(
    output_format: str | None, document: object, columns: Sequence[str], rows: Iterable[Row]
) -> bool:
    """False if the format is one for people, which is left to the caller."""
    if output_format in ("json", "csv"):
        print(json_text(document) if output_format == "json" else csv_text(columns, rows), end="")
    return output_format in ("json", "csv")
