from pathlib import Path

import pytest

from simcli.settings.configfile import read_config
from tests.support import assert_refused, battlesim

DEEP = "a." * 30_000 + "a"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{DEEP} = 1", "nested too deeply"),
        (f"[{DEEP}]", "nested too deeply"),
        (f"games = {{{DEEP} = 1}}", "nested too deeply"),
        ("“a”." * 6000 + "a = 1", "nested too deeply"),
        ("games = " + "[" * 30_000, "nested too deeply"),
        ("games = " + "{a = " * 300 + "1" + "}" * 300, "games: expected a whole number"),
        ("# long\n" * 10_000, "larger than the limit of 64 KiB"),
        ("keep_going = True", "write true or false, in lower case"),
        ("quiet = yes # please", "write true or false, in lower case"),
        (r'out = "C:\Users\me"', "put a Windows path in single quotes"),
        (r'out = "C:\runs\new"', "put a Windows path in single quotes"),
        (r'strategy = ["py:bots\tom.py"]', "put a Windows path in single quotes"),
        ("games = 10,000", "a number has no commas"),
        ("games = 10.000", "may mark thousands or decimals"),
        ("seed = 1\nboard = 8x8", "text needs quotes"),
        ("strategy = [hard]", "text needs quotes"),
        ('fleet = "3x2,2x2"', "ships are straight lines"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_refused_for_its_own_cause(text, cause):
    Path("t.toml").write_text(text, encoding="utf-8")
    result = battlesim("run", "t.toml")
    assert_refused(result, "t.toml", cause)
    assert ("text needs quotes" in result.err) == (cause == "text needs quotes")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_and_brackets_in_text_and_comments_are_no_nesting(quote):
    name = "a." * 20 + "[" * 20
    Path("t.toml").write_text(f"# {name}\nout = {quote}{name}{quote}  # it's {name}")
    assert [setting.value for setting in read_config("t.toml")] == [name]
