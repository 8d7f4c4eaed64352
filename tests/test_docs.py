"""The manual's examples run, its links lead somewhere, and it names every command and option."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from genretui.commands.main import main
from tests.helpers import ASSETS, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def with_examples():
    for page, text in TEXTS.items():
        if EXAMPLE.search(text):
            marks = [pytest.mark.torch] if "import torch" in text else []
            yield pytest.param(text, id=page.name, marks=marks)


@pytest.mark.parametrize("text", list(with_examples()))
def test_examples_run(text, tmp_path, monkeypatch):
    shutil.copytree(ASSETS, tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in EXAMPLE.findall(text):
        if language == "python":
            exec(code, names)
            continue
        commands = re.findall(r"^\$ genretui (.*)", code, re.MULTILINE)
        assert commands
        for command in commands:
            words = shlex.split(command, comments=True)
            run(*(words[: words.index(">")] if ">" in words else words))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        linked = (page.parent / target).resolve() if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[linked], re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_manual_names_every_command_and_option():
    context, manual = click.Context(main), "\n".join(TEXTS.values())
    for name in main.list_commands(context):
        assert f"`{name}" in TEXTS[ROOT / "docs" / "commands.md"]
        for option in main.get_command(context, name).params:
            assert isinstance(option, click.Argument) or any(o in manual for o in option.opts)
