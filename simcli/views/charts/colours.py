"""Colours that differ for colour-blind readers, and lines that differ in grey print."""

from collections.abc import Sequence

# Okabe and Ito's.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("", "4.4 1.9", "7.7 1.9 1.2 1.9", "1.2 2")
GRID, FAINT = "#e6e6e6", "#999999"

# Evenly spaced shades from 0 to 1, after Cynthia Brewer's.
Ramp = Sequence[str]
RED_TO_BLUE = ("#67001f", "#c4363a", "#f4a582", "#f7f7f7", "#92c5de", "#2f7ab6", "#053061")
BLUES = ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b")
ORANGES = ("#fff5eb", "#fdd0a2", "#fd8d3c", "#d94801", "#7f2704")
HEAT = ("#ffffcc", "#fed976", "#fd8d3c", "#e31a1c", "#800026")


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def shade(ramp: Ramp, share: float) -> str:
    place = min(max(share, 0), 1) * (len(ramp) - 1)
    step = min(int(place), len(ramp) - 2)
    low, high = (bytes.fromhex(stop[1:]) for stop in ramp[step : step + 2])
    mixed = (round(a + (place - step) * (b - a)) for a, b in zip(low, high, strict=True))
    return "#" + bytes(mixed).hex()


def ink_on(fill: str) -> str:
    red, green, blue = bytes.fromhex(fill[1:])
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 125 else "black"
