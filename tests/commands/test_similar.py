import pytest

from tests.helpers import make_library, run, run_json


@pytest.fixture
def library(tmp_path):
    rows = [
        ("Anvil", "Metal", "A doom metal band with crushing riffs."),
        ("Moor [b]", None, "A doom metal band with crushing growls."),
        ("Quill", None, "A pop singer with catchy songs."),
        ("Mute", None, None),
    ]
    make_library(tmp_path / "l.db", rows).close()
    return "--library", tmp_path / "l.db"


def test_every_artist_gets_a_row_of_json(library):
    found = run_json(*library, "similar", "-k", 1)
    assert [each["artist"] for each in found] == ["Anvil", "Moor [b]", "Mute", "Quill"]
    [nearest] = found[1]["similar"]
    assert list(nearest) == ["artist", "genres", "score", "reasons"]
    assert (nearest["artist"], nearest["genres"]) == ("Anvil", ["Metal"])
    assert found[2]["similar"] == []


def test_the_table_says_why_and_names_an_artist_with_no_text(library):
    result = run(*library, "similar", "anvil", "Mute")
    assert "Moor [b]" in result.stdout
    assert "both Doom Metal" in result.stdout
    assert "No artist is like Mute: no text pages." in result.stderr
    assert "Did you mean “Anvil”" in run(*library, "similar", "Anvl", status=1).stderr
