import shlex

import pytest

from tests.crawl.sites import band, story
from tests.helpers import add_page, run, run_json


@pytest.fixture
def crawl_command(library, site, monkeypatch):
    monkeypatch.setenv("GENRETUI_LIBRARY", str(library.path))
    site.article("Low (band)", band("Low"))
    site.article("Low (rapper)", band("Low", kind="a rapper"))
    content = band("Quillfire", site.add("/review", story("Quillfire", 1)), f"{site.url}/gone")
    site.article("Quillfire", content)
    site.article("-Q's-", content, canonical="Quillfire")
    library.artists.add("Quillfire")
    return "crawl", "--wiki", site.wiki, "--delay", 0


def test_the_summary_gives_commands_that_settle_its_questions(library, crawl_command):
    run(*crawl_command)
    for name in ("Low", "-Q's-", "Loud [/b] Club"):
        library.artists.add(name)
    result = run(*crawl_command)
    assert result.stdout == ""
    assert "No musician was found for: Loud [/b] Club." in result.stderr
    merge, first, _ = (
        line for line in result.stderr.splitlines() if line.startswith("    genretui")
    )
    for line in (merge, first):
        run(*shlex.split(line)[1:])
    assert run_json(*crawl_command) == {
        "outcomes": {"kept": 0, "rejected": 0, "barred": 0, "failed": 0, "retry": 0},
        "ambiguous": [],
        "refreshed": {"updated": 0, "unchanged": 0, "kept_old": 0},
        "twins": [],
        "read_as": [],
        "namesakes": [],
        "not_asked": [],
        "problem": None,
        "not_found": ["Loud [/b] Club"],
        "stopped": False,
        "offline": False,
    }


def test_pages_says_how_each_was_found_and_what_became_of_it(site, crawl_command):
    run(*crawl_command)
    assert run_json("pages", "quillfire")[-1] == {
        "url": f"{site.url}/gone",
        "status": 404,
        "doc_type": "text/html",
        "outcome": "failed",
        "origin": "link",
        "reason": "HTTP 404 Not Found",
        "source": f"{site.wiki}Quillfire",
        "final_url": f"{site.url}/gone",
        "number": 3,
    }
    assert "HTTP 404 Not Found" in run("pages", "Quillfire").stdout


def test_pages_shows_an_ambiguous_names_choices(library, crawl_command):
    library.artists.add("Low")
    [ambiguity] = run_json(*crawl_command)["ambiguous"]
    assert ambiguity["choices"][1]["url"] in run("pages", "Low").stderr


def test_pages_are_dropped_by_url_or_number_and_all_or_none(library, site, crawl_command):
    add_page(library, "Quillfire", "imported text")
    run(*crawl_command)
    run("pages", "Quillfire", "--drop", 1, "--drop", 9, status=1)
    assert library.artists.all()[0].pages == 3
    after = run_json("pages", "Quillfire", "--drop", 1, "--drop", f"{site.url}/review")
    assert [page["outcome"] for page in after] == ["dropped", "kept", "dropped", "failed"]


def test_no_network_is_one_line_and_a_failure(crawl_command):
    result = run("crawl", "--wiki", "https://wiki.test/wiki/", status=1)
    assert len(result.stderr.splitlines()) == 1


def test_a_wrong_option_is_wrong_usage(crawl_command):
    assert "--delay" in run(*crawl_command, "--delay", "-1", status=2).stderr


def test_a_wrong_guess_at_a_title_is_listed_but_is_no_failure(library, crawl_command):
    library.artists.add("Nobody Known")
    assert run_json(*crawl_command, "Nobody Known")["outcomes"]["failed"] == 0
    assert {page["status"] for page in run_json("pages", "Nobody Known")} == {404}
