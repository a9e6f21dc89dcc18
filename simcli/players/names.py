"""The names of strategies in the results."""

import re
import unicodedata
from collections.abc import Sequence

from simcli.base import values
from simcli.base.errors import InputError
from simcli.players.catalogue import BUILT_INS
from simcli.players.sweep import Options, options_text

MAX_NAME_LENGTH = 100

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
# One of a bot's several settings, as in mine:depth=2. It is safe as the name of a file.
_SETTING = re.compile(_NAME.pattern + r":\w+=[\w.+-]*(?:,\w+=[\w.+-]*)*")
_SETTING_FIRST = re.compile(
    rf"({_SETTING.pattern})=((?:py|cmd|{'|'.join(BUILT_INS)})(?::.*)?)", re.DOTALL
)
# Words that pandas or a spreadsheet would read as a missing value, a number or a truth value.
_VALUE_WORDS = {"na", "nan", "nat", "none", "null", "inf", "infinity", "true", "false"}


def split_spec(text: str) -> tuple[str, str]:
    """Into `[NAME=]KIND` and the details."""
    if setting := _SETTING_FIRST.fullmatch(text):
        kind, _, details = setting[2].partition(":")
        return f"{setting[1]}={kind}", details
    head, _, details = text.partition(":")
    return head, details


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name) or _SETTING.fullmatch(name))


def check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {values.shown(name)} is over {MAX_NAME_LENGTH} characters")
    if not is_name(name):
        raise InputError(
            f"the name {values.shown(name)} must start with a letter and hold only letters, "
            "digits, '_', '.' and '-'"
        )
    if name.lower() in _VALUE_WORDS:
        raise InputError(f"pandas or a spreadsheet would read the name '{name}' as a value")


def name_from(stem: str) -> str:
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", plain)
    if not _NAME.fullmatch(name) or name.lower() in _VALUE_WORDS:
        name = f"bot_{name}".rstrip("_")
    return name[: MAX_NAME_LENGTH - len("-999")]


def setting_name(name: str, options: Options) -> str:
    plain = ((re.sub(r"\W", "_", key), re.sub(r"[^\w.+-]", "_", value)) for key, value in options)
    full = f"{name}{',' if ':' in name else ':'}{options_text(plain)}"
    if len(full) > MAX_NAME_LENGTH or not _SETTING.fullmatch(full):
        raise InputError(f"{values.shown(full)} is too long for a name; put a short NAME= first")
    return full


def setting_names(name: str, settings: Sequence[Options], given: bool) -> list[str]:
    """A name that the user gave gains only the options that vary."""
    fixed = set(settings[0]).intersection(*settings) if given else set()
    return [setting_name(name, tuple(o for o in own if o not in fixed)) for own in settings]


def name_among(typed: str, names: Sequence[str]) -> str:
    for name in names:
        if name.lower() == typed.lower():
            return name
    raise values.unknown("strategy", typed, names)
