"""Imports point one way, from the commands down to the engine."""

import ast
import graphlib
from collections import Counter

import pytest

from tests.support import ROOT

LAYERS = [
    *("base", "system", "engine", "game", "players", "settings", "pybot", "workers", "stats"),
    *("store", "jobs", "views", "commands", "api", "gym"),
]
FILES = {
    ".".join(path.relative_to(ROOT / "simcli").with_suffix("").parts): path
    for path in sorted((ROOT / "simcli").rglob("*.py"))
}


def imports(path):
    """What it takes from a layer, even inside a function, without the leading `simcli`."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name
                if name.startswith("simcli."):
                    yield name.removeprefix("simcli.")


def layer_of(name):
    return LAYERS.index(name.partition(".")[0])


def test_the_folders_are_the_layers():
    assert {name.partition(".")[0] for name in FILES} == {*LAYERS, "__init__", "__main__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_none_above_it(layer):
    highest = layer_of("system" if layer == "workers" else layer)  # workers know no Battleship
    wrong = [
        f"{module} imports {name}"
        for module, path in FILES.items()
        if module.partition(".")[0] == layer
        for name in imports(path)
        if highest < layer_of(name) != layer_of(layer)
    ]
    assert not wrong


@pytest.mark.parametrize("layer", ["jobs", "views"])
def test_the_packages_of_a_layer_form_no_cycle(layer):
    needs = {}
    for module, path in FILES.items():
        if module.startswith(f"{layer}."):
            found = {name.split(".")[1] for name in imports(path) if name.startswith(f"{layer}.")}
            own = module.split(".")[1]
            needs.setdefault(own, set()).update(found - {own})
    assert set(graphlib.TopologicalSorter(needs).static_order()) == needs.keys()


def test_no_two_classes_share_a_name():
    nodes = (node for path in FILES.values() for node in ast.parse(path.read_text()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_modules_import_each_other_even_inside_a_function():
    def module_of(name):
        known = (name, f"{name}.__init__", name.rpartition(".")[0])
        return next((it for it in (*known, f"{known[-1]}.__init__") if it in FILES), None)

    needs = {name: {*map(module_of, imports(path))} - {None, name} for name, path in FILES.items()}
    assert set(graphlib.TopologicalSorter(needs).static_order()) == FILES.keys()
