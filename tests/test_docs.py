"""The manual's examples run and print what it shows, and its links and options exist."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from itertools import takewhile
from pathlib import Path

import click
import pytest

from genretui.commands.main import main
from tests import reference
from tests.helpers import ASSETS, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SHELL = re.compile(r"^```sh\n(.*?)^```", re.DOTALL | re.MULTILINE)
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
# These need the web, a terminal or the reader's own files.
NOT_OFFLINE = re.compile(r"^(crawl|tag|doctor|demo|--cluster|--url|~.*|[A-Z]{3,})(=|$)")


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
        commands = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE)
        assert commands
        for command, shown in commands:
            [[program, *words]] = shell_commands(command)
            if program == "export":
                monkeypatch.setenv(*words[0].split("="))
                continue
            assert program == "genretui"
            check_output(shown, run(*words).output)


def check_output(shown, printed):
    """Each line shown was printed, in that order. An ellipsis stands for anything."""
    rest = " ".join(printed.split())
    for part in re.split(r"\n|…", shown):
        _, found, rest = (
            rest.partition(" ".join(part.split())) if part.strip() else ("", True, rest)
        )
        assert found, f"“{part}” is not in:\n{printed}"


def shell_commands(text):
    """The words of each command, up to any redirection or pipe."""
    for line in text.replace("\\\n", " ").splitlines():
        for command in line.split(" && "):
            words = shlex.split(command, comments=True)
            if words := list(takewhile(lambda word: word not in (">", "|"), words)):
                yield words


def parse(command, words, parent=None):
    """Raises unless the command and its options exist."""
    context = click.Context(command, parent, allow_extra_args=True)
    _, rest, _ = command.make_parser(context).parse_args([w for w in words if w != "--help"])
    if isinstance(command, click.Group) and rest:
        parse(command.resolve_command(context, rest)[1], rest[1:], context)


@pytest.mark.parametrize("page", [p for p in PAGES if SHELL.search(TEXTS[p])], ids=lambda p: p.name)
def test_shell_examples_run_as_far_as_they_can_offline(page, tmp_path, monkeypatch):
    shutil.copytree(ASSETS, tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    offline = True
    for program, *words in shell_commands("".join(SHELL.findall(TEXTS[page]))):
        if program == "genretui":
            parse(main, words)
            # What follows a crawl needs its pages.
            offline = offline and bool(words) and not any(map(NOT_OFFLINE.match, words))
            if offline:
                run(*words)
        elif program == "make":
            assert re.search(rf"^{words[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
        elif program == "python" and words[0].endswith(".py"):
            assert (ROOT / words[0]).is_file()
        elif program in ("pip", "pipx", "uv"):
            extras = re.findall(r"\w+", "".join(re.findall(r"\[.*\]", " ".join(words))))
            assert set(extras) <= project["optional-dependencies"].keys()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shell_completion_is_as_the_manual_says(shell):
    assert f"_GENRETUI_COMPLETE={shell}_source genretui" in TEXTS[ROOT / "docs" / "commands.md"]
    script = "from genretui.commands.main import main; main(prog_name='genretui')"
    environment = {**os.environ, "_GENRETUI_COMPLETE": f"{shell}_source"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (done.returncode, f"{shell}_complete".encode() in done.stdout) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        linked = (page.parent / target).resolve() if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[linked], re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_reference_is_up_to_date():
    assert TEXTS[reference.PAGE] == reference.reference(), "Run `make reference`."


def test_every_option_has_help():
    for context in reference.commands():
        for option in context.command.params:
            assert isinstance(option, click.Argument) or option.help, option.opts


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_options_named_beside_a_command_are_its_own(page):
    known = {}
    for context in list(reference.commands())[1:]:
        name = context.command_path.split()[1]
        for option in context.command.params:
            known.setdefault(name, {"--help"}).update(option.opts, option.secondary_opts)
    for name, rest in re.findall(r"`(?:genretui )?([a-z]+) ([^`\n]*)`", TEXTS[page]):
        if name in known:
            assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", rest)) <= known[name], name


@pytest.mark.parametrize("words", [["lst"], ["list", "-o"], ["genres", "split", "--force"]])
def test_a_wrong_example_would_be_caught(words):
    with pytest.raises(click.UsageError):
        parse(main, words)
    with pytest.raises(AssertionError):
        check_output("Added “A”.\nAdded “B”.", "Added “B”. Added “A”.")
