from tests.helpers import run
from tests.ui.user import NARROW, using


async def test_export_is_what_the_command_writes(band, tmp_path):
    first, second = tmp_path / "genretui-report.md", tmp_path / "genretui-report-2.md"
    async with using(band, NARROW) as user:
        user.press("e", "enter")
        await user.reads("Wrote genretui-report.md")
        run("--library", band, "export", "--no-figures", "by-command.md")
        assert first.read_bytes() == (tmp_path / "by-command.md").read_bytes()

        first.write_text("mine")
        user.press("e")
        await user.sees("genretui-report-2.md", "7 of 8 artists evaluated")
        user.press(*"missing/x.md", "enter")
        await user.sees("There is no folder missing")
        user.press("ctrl+u", *first.name, "enter")
        await user.sees("genretui-report.md exists already")
        user.press("enter")
        await user.sees("7 of 8 artists evaluated")
        assert first.read_text() == "mine"
        user.press("enter", "y")
        await user.reads("Wrote genretui-report.md")
        assert first.read_bytes() == (tmp_path / "by-command.md").read_bytes()

        user.press("e", "down", "left")
        await user.sees("genretui-neighbours.md", "Predicted: Rock.")
        user.press("enter")
        await user.reads("Wrote")
        assert (
            (tmp_path / "genretui-neighbours.md").read_text().startswith("# Neighbours of Amp Army")
        )

        user.press("e", "enter", "q")
        await user.until(lambda: user.app.return_code == 0)
    assert second.read_bytes() == first.read_bytes()


async def test_the_name_of_the_file_decides_its_format(band, tmp_path):
    (tmp_path / "mine.csv").write_text("my own list")
    async with using(band, NARROW) as user:
        user.press("e", *"out.html", "enter")
        await user.sees("Name a .md file")
        user.press("ctrl+u", *band.name, "enter")
        await user.sees("Name a .md file")
        user.press("ctrl+u", *"mine.csv")
        await user.sees("the artists and their genres", "Amp Army,Rock")
        user.press("enter")
        await user.sees("mine.csv exists already")
        user.press("n", "ctrl+u", *"new.csv", "enter")
        await user.reads("Wrote new.csv")
    run("--library", band, "export", "by-command.csv")
    assert (tmp_path / "new.csv").read_bytes() == (tmp_path / "by-command.csv").read_bytes()
    assert (tmp_path / "mine.csv").read_text() == "my own list"
    assert not (tmp_path / "out.html").exists()
