from pathlib import Path

import pytest

from simcli.settings.configfile import read_config
from tests.support import assert_refused, battlesim

DEEP = "a." * 30_000 + "a"


@pytest.mark.parametrize(
    "text",
    [
        f"{DEEP} = 1",
        f"[{DEEP}]",
        f"[[{DEEP}]]",
        f"games = {{{DEEP} = 1}}",
        "\"a\" . 'a' ." * 6000 + "a = 1",
        "“a”." * 6000 + "a = 1",
        f"out = '''x''''\nseed = \"\"\"#\\\"\"\"\"\n{DEEP} = 1",
        "a." * 16 + "a = 1",
        "games = " + "{a = " * 17 + "1" + "}" * 17,
    ],
    ids=lambda text: text[:20],
)
def test_nesting_past_the_limit_is_refused(text):
    Path("t.toml").write_text(text, encoding="utf-8")
    assert_refused(battlesim("run", "t.toml"), "t.toml", "limit of 16")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_and_brackets_in_text_and_comments_are_no_nesting(quote):
    name = "a." * 20 + "[" * 20
    Path("t.toml").write_text(f"# {name}\nout = {quote}{name}{quote}  # it's {name}")
    assert [setting.value for setting in read_config("t.toml")] == [name]
