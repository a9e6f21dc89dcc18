"""Single values as text: parses them as people type them, and formats them for sentences."""

import difflib
import numbers
import re
import signal
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import TypeVar

from simcli.base.errors import InputError

Word = TypeVar("Word", bound=str)

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(([, '’]\d{3})+|(\.\d{3}){2,})", re.ASCII)
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TOO_LONG = "a value too long to show"


def written(value: object) -> str:
    """Returns `str(value)`, or raises InputError if it is too long or too deep to print."""
    try:
        return str(value)
    except (ValueError, RecursionError):
        raise InputError(f"expected something shorter, got {_TOO_LONG}") from None


def shown(value: object) -> str:
    """Returns a user's value as a short, safe text for a one-line message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return _TOO_LONG
    return text if len(text) <= 60 else text[:57] + "..."


def printable(typed: str, mark: str = "?") -> str:
    """Replaces each character that could steer a terminal with `mark`."""
    return "".join(char if char.isprintable() else mark for char in typed)


def unknown(what: str, typed: object, known: Collection[str]) -> InputError:
    spellings = {word.lower(): word for word in known}
    close = difflib.get_close_matches(written(typed).lower()[:100], spellings)
    nearest = [spellings[word] for word in close]
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(known)}"
    return InputError(f"unknown {what} {shown(typed)}; {hint}")


def text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text, got {shown(value)}")
    return value.strip()


def folded(typed: str) -> str:
    """Returns the text stripped, in lower case, and with plain forms of wide characters."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def choice(value: object, known: Collection[Word], what: str = "value") -> Word:
    for word in known:
        if isinstance(value, str) and word == folded(value):
            return word
    raise unknown(what, value, known)


def _decimal(value: object) -> Decimal | None:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return Decimal(written(int(value)))
    typed = " ".join(folded(written(value)).split()).replace("_", "")
    if _THOUSANDS.fullmatch(typed):
        typed = re.sub(r"\D", "", typed)
    return Decimal(typed) if _NUMBER.fullmatch(typed) else None


def whole(value: object, lowest: int, highest: int) -> int:
    """Parses a whole number in a range. It takes 2000, 2_000, 2,000 and 2e3 alike."""
    number = _decimal(value)
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed := folded(value)):
        raise InputError(
            f"the point in {typed} may mark thousands or decimals; write a whole number without "
            f"it, as in {typed.replace('.', '')}"
        )
    if number is None or not lowest <= number <= highest or number != int(number):
        raise InputError(
            f"expected a whole number from {lowest:,} to {highest:,}, got {shown(value)}"
        )
    return int(number)


def real(value: object, lowest: float, highest: float) -> float:
    number = _decimal(value)
    if number is None or not lowest <= float(number) <= highest:
        raise InputError(f"expected a number from {lowest:g} to {highest:g}, got {shown(value)}")
    return float(number)


def truth(value: object) -> bool:
    try:
        return _TRUTHS[folded(written(value))]
    except KeyError:
        raise InputError(f"expected true or false, got {shown(value)}") from None


def assignments(details: str) -> dict[str, str]:
    """Reads `name=value,...`. A comma before a digit is part of the value, as in samples=10,000."""
    found: dict[str, str] = {}
    for item in filter(str.strip, re.split(r",(?!\d)", details)):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"the option {shown(name)} needs a value, as in {name[:30]}=1")
        if name.lower() in map(str.lower, found):
            raise InputError(f"the option {shown(name)} is given twice")
        found[name] = value
    return found


def several(value: object) -> list[object]:
    """Returns the values of a repeatable setting, which is one value or a list."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    if not items:
        raise InputError("expected at least one value")
    for item in items:
        if isinstance(item, int | list | tuple | dict):
            written(item)  # so that the caller may take it as text
    return items


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(chance: float) -> str:
    """Formats a chance. Only what is impossible reads 0%, and only what is certain 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def marked_percent(chance: float, exact: bool) -> str:
    """Formats a chance, with ~ before an estimate."""
    return ("" if exact else "~") + percent(chance)


FAULT_COSTS = {"game": "counted as a shot at every cell", "duel": "lost"}


def peeking_notes(names: Iterable[str]) -> list[str]:
    return [
        f"{name} is too lucky: it hits so often that it must be peeking at the layouts. It has no "
        "rank or verdict, and counts in no other's win rate."
        for name in names
    ]


def fault_notes(faults: Iterable[tuple[str, int]], trial: str = "game") -> Iterator[str]:
    """Yields a note on the faults behind a mean, from pairs of a name and its fault count."""
    totals: Counter[str] = Counter()
    for name, count in faults:
        totals[name] += count
    if listed := ", ".join(f"{name} {count:,}" for name, count in totals.items() if count):
        yield f"Faulted {trial}s, each {FAULT_COSTS[trial]}: {listed}."


def describe_exit(code: int) -> str:
    if code < 0:
        return f"was killed by signal {-code}: {signal.strsignal(-code)}"
    # Windows gives a crash a code such as 0xc0000005, and its manuals list those in hexadecimal.
    return f"exited with code {code:{'#x' if code >> 31 else 'd'}}"
