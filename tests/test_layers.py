import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import genretui
from genretui import api
from tests.helpers import make_library

PACKAGE = Path(genretui.__file__).parent
# What each layer imports besides `core`. A rule that is no longer needed must be taken out.
RULES = {
    "core": "",
    "genres": "",
    "audio": "",
    "parallel": "",
    "extract": "",
    "text": "",
    "report": "",
    "demo": "",
    "engine": "genres",
    "library": "genres",
    "crawl": "genres extract",
    "importing": "genres audio parallel library",
    "analysis": "genres parallel library extract text engine",
    "actions": "genres audio library importing crawl extract engine analysis report",
    "ui": "library importing extract analysis actions report demo",
    "commands": "genres library importing analysis actions report demo ui",
}
MAY_IMPORT = {layer: set(others.split()) for layer, others in RULES.items()}


def imports_of(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_layer_has_a_rule():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == MAY_IMPORT.keys()


def test_data_flows_one_way():
    TopologicalSorter(MAY_IMPORT).prepare()  # Raises on a cycle.


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_just_what_its_rule_says(layer):
    used = {parts[1] for parts in imports_of(layer) if parts[0] == "genretui" and parts[1:]}
    assert used - {layer, "core", "__version__"} == MAY_IMPORT[layer]


def test_fetching_knows_nothing_of_sources_or_of_judging_pages():
    used = {parts[2] for parts in imports_of("crawl/http") if parts[:2] == ["genretui", "crawl"]}
    assert used == {"http", "jobs"}


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT.keys() - {"ui", "commands", "report"}))
def test_only_the_front_ends_draw(layer):
    assert not {parts[0] for parts in imports_of(layer)} & {"textual", "rich", "click"}


@pytest.mark.parametrize("layer", ["core", "genres"])
def test_the_lowest_layers_need_only_the_standard_library(layer):
    assert {parts[0] for parts in imports_of(layer)} <= {"genretui", *sys.stdlib_module_names}


def test_the_engine_does_no_io():
    used = {parts[0] for parts in imports_of("engine")}
    assert not used & {"os", "pathlib", "sqlite3", "socket", "subprocess", "io"}


@pytest.mark.parametrize("args", [["--help"], ["--version"], ["list"], ["list", "--json"]])
def test_light_commands_import_nothing_heavy(tmp_path, args):
    make_library(tmp_path / "l.db", [("Low", "slowcore", "quiet")]).close()
    command = [sys.executable, "-X", "importtime", "-m", "genretui", "--library", tmp_path / "l.db"]
    done = subprocess.run([*command, *args], capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "aiohttp", "textual"}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_no_layer_goes_round_the_rules_through_the_python_interface(layer):
    assert "api" not in MAY_IMPORT[layer]
    for path in (PACKAGE / layer).rglob("*.py"):
        assert not re.search(r"genretui(\.| import .*)api\b", path.read_text(encoding="utf-8")), (
            path
        )


def test_the_python_interface_is_what_the_manual_shows():
    manual = (PACKAGE.parent / "docs" / "python.md").read_text(encoding="utf-8")
    public = [name for name in dir(api) if not name.startswith("_")]
    assert public == api.__all__ == sorted(set(re.findall(r"\bapi\.(\w+)", manual)))
