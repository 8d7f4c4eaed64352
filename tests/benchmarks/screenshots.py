"""Regenerates the pictures and the sample report in `assets/`, from a run of the demo."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import GENRETUI

from genretui import api
from genretui.demo import NOTICE
from genretui.demo.artists import starter_artists, unlabelled_artists
from genretui.demo.site import serve

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))
from tests.ui.user import using  # noqa: E402

ASSETS = ROOT / "assets"
WEB_FONTS = re.compile(r"\s*@font-face {.*?}", re.DOTALL)


async def take_pictures(path, site):
    async with using(path, crawl=site.crawl_settings(paced=False), notice=NOTICE) as user:
        app = user.app

        async def save(name, *texts):
            await user.sees(*texts)
            await asyncio.sleep(1)
            user.app.clear_notifications()
            await user.pilot.pause()
            picture = user.app.export_screenshot(title="genretui", simplify=True)
            # Some viewers would otherwise collapse the spaces between columns.
            picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
            (ASSETS / name).write_text(WEB_FONTS.sub("", picture), encoding="utf-8")

        await user.sees("crawl done")
        await user.until(lambda: "auto" in app.evaluator.scores)
        await user.until(lambda: not (app.evaluator.out_of_date or app.evaluator.running))
        app.artists.select("Pixies")  # So that the list scrolls a little past Nirvana.
        await user.sees("Neighbours of Pixies")
        app.artists.select("Nirvana")
        await save("app.svg", "Neighbours of Nirvana", "Styles", "Why Alt")
        user.press("V")
        await save("review.svg", "│ 1  ")
        user.press("escape")
        await user.sees_no("│ 1  ")
        app.artists.select("Nirvana")
        user.press("6", "z", "T")
        await save("map.svg", "@ Nirvana")


def main():
    with TemporaryDirectory() as folder, serve() as site:
        path = Path(folder, "library.db")
        with api.Library(path, create=True) as library:
            for name, genre in starter_artists():
                library.artists.add(name, [genre])
            for name in unlabelled_artists():
                library.artists.add(name)
        asyncio.run(take_pictures(path, site))
    with (ASSETS / "sample-report.md").open("wb") as report:
        subprocess.run([GENRETUI, "demo"], stdin=subprocess.DEVNULL, stdout=report, check=True)


if __name__ == "__main__":
    main()
