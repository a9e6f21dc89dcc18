"""Rows of results as text for programs. Fractions have four decimals; None is left empty."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import Any

Row = dict[str, Any]

FORMATS = ("table", "json", "csv", "markdown")

_DECIMALS = 4


def csv_line(fields: Iterable[object]) -> str:
    text = io.StringIO()
    rounded = (f"{field:z.{_DECIMALS}f}" if isinstance(field, float) else field for field in fields)
    csv.writer(text, lineterminator="\n").writerow(rounded)
    return text.getvalue()


def csv_text(columns: Sequence[str], rows: Iterable[Row]) -> str:
    return csv_line(columns) + "".join(csv_line(map(row.get, columns)) for row in rows)


def rounded(row: Row) -> Row:
    return {key: round(v, _DECIMALS) if isinstance(v, float) else v for key, v in row.items()}


def json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"
