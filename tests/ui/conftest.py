import pytest

from tests.helpers import make_library
from tests.ui.user import BAND


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Exports land in the current folder, and no real browser may open."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def band(tmp_path):
    path = tmp_path / "band.db"
    make_library(path, BAND).close()
    return path
