"""The strategies of a stored run with their options, from run.json alone."""

import re
from collections.abc import Mapping
from typing import Any

from simcli.base import values
from simcli.stats.sweeps import Entrant, keep_text

_PLACER_OPTION = re.compile(r"[:,](placer|prior)=([^,]+)", re.IGNORECASE)


def _entrant(name: str, described: Mapping[str, Any], texts: list[str]) -> Entrant:
    kind, stored = str(described.get("kind")), described.get("options")
    pairs = stored.items() if isinstance(stored, dict) else ()
    options = {option: value for option, value in pairs if isinstance(value, int | float | str)}
    text = next((text[len(name) + 1 :] for text in texts if text.startswith(f"{name}=")), name)
    if kind not in ("py", "cmd"):
        placers = {option.lower(): placer for option, placer in _PLACER_OPTION.findall(text)}
        return Entrant(name, kind, options | placers, is_bot=False)
    bot = text.partition(f":{next(iter(options))}=")[0] if options else text
    return Entrant(name, bot.removeprefix("py:"), options, is_bot=True)


def read_entrants(manifest: Mapping[str, Any]) -> list[Entrant]:
    described, typed = manifest.get("strategies"), manifest["config"]["strategy"]
    texts = list(map(str, values.several(typed))) if typed else []
    pairs = described.items() if isinstance(described, dict) else ()
    entrants = [_entrant(name, own, texts) for name, own in pairs if isinstance(own, dict)]
    return keep_text(entrants, texts)
