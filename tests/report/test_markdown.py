import os
import re
import shlex
import tempfile
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from genretui import api
from genretui.core.names import printable
from genretui.report.markdown import markdown_table, neighbours_markdown, report_markdown
from genretui.report.sheets import Sheet
from tests.helpers import make_library, run, topical_rows

PIECES = [
    *"\\`*_~[]<>|$#&:!()-+ \n\r\x1b夜é",
    "&amp;",
    "<b>",
    "http://a.org",
    "www.a.org",
    "a@b.org",
    "x",
]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


def rendered_cells(markdown):
    """The text of every table cell. Fails if anything but bold was taken for markup."""
    tokens, cells = MarkdownIt("gfm-like").parse(markdown), []
    for before, token in pairwise(tokens):
        assert token.type != "html_block"
        if before.type in ("td_open", "th_open"):
            assert {child.type for child in token.children} <= {
                "text",
                "strong_open",
                "strong_close",
            }
            cells.append("".join(child.content for child in token.children))
    return cells


def report_of(path, rows, models=("knn1", "nb")):
    with make_library(path, rows) as library:
        return report_markdown(api.build_report(api.Analysis(library), models))


@settings(max_examples=400)
@given(names | st.text())
def test_any_text_comes_out_of_a_table_as_it_went_in(text):
    cells = rendered_cells(markdown_table(Sheet(("a", "b"), [(text, "end")])))
    assert cells == ["a", "b", printable(text).strip(), "end"]


@settings(max_examples=15)
@given(names, names)
def test_names_stay_text_in_the_report(name, genre):
    rows = topical_rows(6)
    with tempfile.TemporaryDirectory() as folder:
        report = report_of(Path(folder) / "l.db", [*rows, (name, genre, rows[0][2])])
    assert {printable(text.strip()).strip() for text in (name, genre)} <= set(
        rendered_cells(report)
    )
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", report)


def test_the_report_in_full(tmp_path):
    rows = [
        ("Ann", "jazz", "horn swing jazz"),
        ("Bo", "jazz", "horn swing reed"),
        ("Cy", "rock", "amp riff rock"),
        ("Di|Do", "rock", "amp horn swing reed"),
        ("Ed", None, "riff"),
        ("Flo", "rock", None),
    ]
    expected = (Path(__file__).parent / "expected.md").read_text(encoding="utf-8")
    assert report_of(tmp_path / "l.db", rows) == expected


def test_the_same_library_gives_the_same_bytes_and_another_a_new_hash(tmp_path):
    rows = topical_rows(20)
    first = report_of(tmp_path / "a.db", rows, ())
    assert (
        first
        == report_of(tmp_path / "b.db", rows[::-1], ())
        == report_of(tmp_path / "a.db", [], ())
    )
    changed = report_of(tmp_path / "a.db", [("Artist 000", None, "more")], ())
    assert re.findall("[0-9a-f]{32}", first) != re.findall("[0-9a-f]{32}", changed)


def test_the_command_in_the_report_repeats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_library(os.environ["GENRETUI_LIBRARY"], topical_rows(20)).close()
    options = "--model knn3,softmax --stem porter --min-df 2 --folds 4 --hide-genres --epochs 9"
    Path("first").mkdir()
    run("export", "first/report.md", *options.split())
    first = Path("first/report.md").read_text(encoding="utf-8")
    run(*shlex.split(first.splitlines()[-2])[1:])
    assert Path("report.md").read_text(encoding="utf-8") == first


def test_export_leaves_other_files_alone(tmp_path):
    make_library(os.environ["GENRETUI_LIBRARY"], topical_rows(6)).close()
    assert ".md file" in run("export", os.environ["GENRETUI_LIBRARY"], status=2).stderr
    assert "Cannot write" in run("export", tmp_path / "no" / "report.md", status=1).stderr


def test_one_artists_neighbours(tmp_path):
    rows = [("A", "jazz", "horn swing"), ("B", "rock", "amp riff"), ("*Q*", None, "horn riff riff")]
    markdown = neighbours_markdown(
        api.Analysis(make_library(tmp_path / "l.db", rows)).neighbours("*q*")
    )
    assert markdown.startswith("# Neighbours of \\*Q\\*\n")
    assert rendered_cells(markdown)[5:10] == ["1", "B", "rock", "0.632", "riff"]
