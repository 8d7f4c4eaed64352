import pytest

from tests.audio.collection import Wiki


@pytest.fixture
def wiki(monkeypatch):
    with Wiki() as site:
        monkeypatch.setenv("GENRETUI_WIKI", site.wiki)
        yield site


@pytest.fixture
def music(tmp_path):
    return tmp_path.resolve() / "Music"
