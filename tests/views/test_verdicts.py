"""The sentences and marks of the standings say what `compare` says."""

import html
import itertools
import re

import pytest

import simcli
from simcli.jobs.compare.runs import read_ranking
from simcli.jobs.run import session
from simcli.store.store import Store
from tests.support import battlesim, edit_manifest, edit_rows

FIELD = "--strategy=hard:mistakes=0|0.02|0.15|0.4|0.9"


def sweep(count, step):
    return "--strategy=hard:mistakes=" + "|".join(f"{step * n:.3f}" for n in range(count))


def sentences(page):
    return [html.unescape(text) for text in re.findall('<p class="result">(.*)</p>', page)]


def compared(folder):
    """For each table, each strategy but the best, and whether compare finds it behind the next."""
    ranking = read_ranking(Store(folder))
    rows = [gap.as_row() for gap in ranking.judgements]
    found = {(r["placer"], r["touching"], r["new"], r["base"]): r["verdict"] for r in rows}
    return [
        {
            b.strategy: found[a.placer, a.touching, a.strategy, b.strategy] == "better"
            for a, b in itertools.pairwise(field)
        }
        for field in ranking.fields
    ]


@pytest.mark.parametrize(
    "flags",
    [
        [FIELD, "--games=300"],
        [FIELD, "--games=300", "--no-games-csv"],
        [FIELD, "--games=100", "--adjust-luck", "--touching=allowed"],
        pytest.param(
            [sweep(199, 0.001), "-s", "random", "--games=60", "--touching=apart", "--firing=again"],
            marks=pytest.mark.slow,
        ),
    ],
    ids=["paired", "welch", "adjusted", "200 strategies"],
)
def test_the_terminal_and_the_page_agree_with_compare(flags, tmp_path):
    out = battlesim("run", *flags, "--out=run").out
    page = simcli.report("run", "page.html").read_text()
    tables = compared(tmp_path / "run")
    assert {clear for table in tables for clear in table.values()} == {True, False}
    unclear = [name for table in tables for name, clear in table.items() if not clear]
    assert re.findall(r"^\d+\? +(\S+)", out, re.MULTILINE) == unclear
    assert re.findall(r">\d+\?</td><td[^>]*>([^<]*)", page) == unclear
    for sentence, table in zip(sentences(page), tables, strict=True):
        second, clear = next(iter(table.items()))
        assert f" {second} " in sentence
        assert sentence.endswith("is more than luck.") == clear
        assert sentence in out


def test_a_gap_that_only_holms_later_steps_find_is_clear():
    later = 0
    for seed in range(8):
        field = "hard:mistakes=0|0.2|0.3|0.5|0.9"
        run = simcli.run(strategy=field, games=300, touching="allowed", seed=seed)
        (_, *others), (table,) = (
            read_ranking(run.store).clear["uniform", "allowed"].items(),
            compared(run.path),
        )
        assert dict(others) == table
        gaps = read_ranking(run.store).judgements
        later += any(gap.finding.p < 0.05 <= 10 * gap.contrast.evidence.p for gap in gaps)
    assert later


def test_the_lead_is_the_difference_of_the_means():
    run = simcli.run(strategy=["hunt", "hard"], games=100, touching="apart")
    hunt, hard = run.summary.drop_duplicates("strategy").mean_shots
    assert sentences(simcli.report(run, "page.html").read_text()) == [
        f"Ships apart: hard leads hunt by {hunt - hard:.2f} shots a game, which is more than luck."
    ]


def test_a_lone_strategy_is_not_tested(monkeypatch):
    monkeypatch.setattr("simcli.jobs.compare.runs.read_scores", None)
    assert battlesim("run", "-s", "hard", "--games=4", "--touching=apart", "--out=run").code == 0
    (sentence,) = sentences(simcli.report("run", "page.html").read_text())
    assert re.fullmatch(r"Ships apart: hard takes [\d.]+ shots a game\.", sentence)


@pytest.mark.parametrize("cause", ["unfinished", "cut off"])
def test_a_run_that_compare_refuses_gets_no_verdict(cause):
    run = simcli.run(strategy=["hunt", "hard"], games=100, touching="apart").path
    if cause == "unfinished":
        edit_manifest(run, complete=False)
    else:
        edit_rows(run / "games.csv", lambda table: table.head(50))
    assert cause in battlesim("compare", run).err
    page = simcli.report(run, "page.html").read_text()
    assert sentences(page)[0].endswith("which is not tested.")
    assert cause in page


def test_an_interrupted_run_says_that_its_lead_is_not_tested(monkeypatch):
    def play_all(*given):
        return real(*given)._replace(interrupted=True)

    real = session.play_all
    monkeypatch.setattr(session, "play_all", play_all)
    out = battlesim("run", "-s", "hard", "-s", "hunt", "--games=20").out
    assert (out.count("which is not tested."), out.count("?")) == (2, 0)


def test_the_hardest_placer_is_tested_as_compare_tests_it():
    run = simcli.run(strategy=["hard", "hunt"], placer=["uniform", "edge"], games=300)
    effects = [effect.as_row() for effect in read_ranking(run.store).hiding]
    assert [row["verdict"] for row in effects if row["touching"] == "allowed"].count("worse") == 1
    assert re.fullmatch(
        "Ships may touch: edge layouts are the hardest .* than luck against 1 of the 2 strategies.",
        sentences(simcli.report(run, "page.html").read_text())[4],
    )


def test_a_contest_has_the_same_sentence_and_mark():
    field = "-s", "hard", "-s", "twin=hard", "-s", "random"
    out = battlesim("contest", *field, "--series=10", "--duels=10", "--out=cup").out
    (sentence,) = sentences(simcli.report("cup", "page.html").read_text())
    assert sentence.endswith("could be luck.")
    assert sentence in out
    assert re.findall(r"^(\d)\?", out, re.MULTILINE) == ["2"]


def test_the_settings_are_in_words(stored):
    run = simcli.load(stored("run"))
    settings = simcli.report(run, "page.html").read_text().partition("<h2>Settings")[2]
    terms = re.findall("<dt>(.*?)</dt>", settings)
    assert len(terms) == len(run.config)
    assert not set(terms) & set(run.config)
    assert not re.search("True|False|allowed|reveal", settings)
