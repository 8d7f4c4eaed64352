import pytest

from genretui import api
from genretui.core.settings import CrawlSettings
from tests.audio.collection import Wiki
from tests.audio.files import genres_of, make
from tests.ui.user import NARROW, using


@pytest.fixture
def launch(tmp_path):
    api.Library(tmp_path / "l.db", create=True).close()
    with Wiki() as wiki:
        yield {"library": tmp_path / "l.db", "crawl": CrawlSettings(wiki=wiki.wiki, delay=0)}


async def test_from_the_first_screen_to_genres_in_the_files_and_back(launch, tmp_path):
    jazz = make(tmp_path / "Music" / "a.mp3", artist="Mara Voss", genre="Other")
    vague = make(tmp_path / "Music" / "b.flac", artist="Vague")
    (tmp_path / "Music" / "broken.mp3").write_text("not sound")
    async with using(**launch) as user:
        await user.sees("Tag my music")
        user.press("m")
        await user.sees("Folder")
        user.press(*"Music", "enter")
        await user.sees("Would write the genre of 1 file", "W writes", "Skipped broken.mp3")
        await user.sees_match(r"Mara Voss +1  Other +Jazz +\d+%")
        await user.sees("Why: its pages.")

        user.press("W")
        await user.sees("Write the genre of 1 file?")
        user.press("enter")
        await user.sees_no("Write tags?")
        assert genres_of(jazz) == ["Other"]

        user.press("down", "t")
        await user.sees_no("W Write")
        user.press(*"Ambient", "enter")
        await user.reads("Ambient")
        await user.sees("Would write the genre of 2 files", "W writes")
        user.press("W")
        await user.sees("Write the genre of 2 files?")
        user.press("y")
        await user.reads("Wrote the genre of 2 files")
        assert (genres_of(jazz), genres_of(vague)) == (["Jazz"], ["Ambient"])
        await user.sees("Would write the genre of 0 files")

        user.press("u")
        await user.reads("Restored the tags of 2 files")
        assert (genres_of(jazz), genres_of(vague)) == (["Other"], [])
        await user.sees("Would write the genre of 2 files")


async def test_options_mistakes_and_a_small_screen(launch, tmp_path):
    make(tmp_path / "Music" / "a.mp3", artist="Mara Voss", genre="Polka")
    (tmp_path / "Empty").mkdir()
    with api.Library(launch["library"]) as library:
        library.artists.add("Low")
    async with using(**launch, size=NARROW) as user:
        user.press("9")
        await user.sees("f chooses a music folder")
        user.press("W")
        await user.reads("Choose a music folder first")
        user.press("f")
        await user.sees("Folder")
        user.press(*"Nowhere", "enter")
        await user.sees("Give the name of a folder")
        user.press("ctrl+u", *"Empty", "enter")
        await user.reads("There is no MP3")
        user.press("f")
        await user.sees("Folder")
        user.press("end", "ctrl+u", *"Music", "down", "right", "enter")
        await user.sees_match(r"Mara Voss +1  Polka +Jazz")


async def test_the_demo_tags_no_files_since_it_could_not_undo_that(launch):
    async with using(**launch, notice="The demo") as user:
        user.press("m")
        await user.reads("could never undo")
