"""Numbers as they stand in a sentence."""

import signal
from collections import Counter
from collections.abc import Iterable, Iterator


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(chance: float) -> str:
    """Only what is impossible reads 0%, and only what is certain 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def marked_percent(chance: float, exact: bool) -> str:
    """An estimate starts with ~."""
    return ("" if exact else "~") + percent(chance)


def fault_notes(faults: Iterable[tuple[str, int]], live: bool = False) -> Iterator[str]:
    """A mean that holds penalties must say so. `faults` pairs names with their faulted games."""
    totals: Counter[str] = Counter()
    for name, count in faults:
        totals[name] += count
    if listed := ", ".join(f"{name} {count:,}" for name, count in totals.items() if count):
        cost = "duels, each lost" if live else "games, each counted as a shot at every cell"
        yield f"Faulted {cost}: {listed}."


def describe_exit(code: int) -> str:
    if code < 0:
        return f"was killed by signal {-code}: {signal.strsignal(-code)}"
    return f"exited with code {code}"
