import shutil
from pathlib import Path

import pytest

import simcli

CAREFUL = """import simcli

class Careful(simcli.Strategy):
    def shoot(self, position):
        if len(position.shots) == 25 and position.rng.random() < 0.2:
            raise ValueError("careful's own secret")
        return position.best(position.density)
"""
RASH = """import simcli

class Rash(simcli.Strategy):
    def shoot(self, position):
        if len(position.shots) == 20 and position.rng.random() < 0.3:
            return {}["</script><img src=x onerror=alert(1)>"]
        leads = [cell for hit in position.open_hits for cell in position.neighbours(hit)]
        return position.rng.choice(leads or position.unshot)
"""
FIELD = {"strategy": ["py:class/*.py", "easy"], "seed": 918273, "workers": 1}


@pytest.fixture(scope="session")
def _term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    (folder / "class").mkdir()
    (folder / "class/careful.py").write_text(CAREFUL)
    (folder / "class/rash.py").write_text(RASH)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        simcli.run(**FIELD, touching="allowed", firing="single", games=12, out="run")
        simcli.contest(**FIELD, series=1, duels=8, showdown="hidden", out="contest")
    return folder


@pytest.fixture(params=["run", "contest"])
def marked(request, _term):
    """A class of two bots that sometimes fault, and a built-in. The bots' files are gone."""
    return simcli.load(Path(shutil.copytree(_term / request.param, "<b>term & co")))
