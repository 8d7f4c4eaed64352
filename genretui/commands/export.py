"""`export` and `export-data`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import click

from genretui.commands.common import cluster_option, force_option, say
from genretui.commands.flags import given_flags
from genretui.commands.options import (
    TakesSources,
    analysing,
    how_many_option,
    library_of,
    models_option,
    refuse_unused,
    settings_options,
    sources_options,
)
from genretui.core.errors import OptionError
from genretui.core.files import WouldOverwriteError, atomic_write, check_output, starts_with
from genretui.core.settings import Settings
from genretui.report.pictures import has_matplotlib, is_our_picture, require_matplotlib

_REPORT_SUFFIXES = (".md", ".markdown", ".txt", "")


@click.command(cls=TakesSources)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@models_option
@sources_options
@click.option(
    "--figures/--no-figures",
    default=None,
    help="Draw SVG pictures beside the report. By default, if matplotlib is installed.",
)
@force_option
@settings_options
@cluster_option
def export(
    file: Path,
    figures: bool | None,
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    force: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Write the report to FILE.md, or the artists with their genres to FILE.csv.

    With - for FILE, print the report.
    """
    from genretui.report import markdown, spreadsheet

    is_table = file.suffix.lower() == ".csv"
    if not is_table and file.suffix.lower() not in _REPORT_SUFFIXES:
        raise OptionError(
            f"Cannot export as {file.suffix}. Name a .md file for the report, "
            "or a .csv file for the artists and their genres."
        )
    same_kind = starts_with(",".join(spreadsheet.ARTIST_COLUMNS) if is_table else markdown.TITLE)
    check_output(file, same_kind=same_kind, force=force)
    if is_table:
        if flags := given_flags("models", "figures", "cluster", *settings.values()):
            raise OptionError(f"{flags[0]} is for the report, and has no effect on a .csv file.")
        artists = library_of(sources, layout).artists.all()
        if not (artists or force) and file.is_file() and len(file.read_bytes().splitlines()) > 1:
            raise WouldOverwriteError(f"The library is empty, and the list {file} is not.")
        content = spreadsheet.csv_file(spreadsheet.artist_rows(artists))
    else:
        from genretui.analysis.reporting import build_report

        refuse_unused(settings, models)
        is_printed = str(file) == "-" or (file.exists() and not file.is_file())
        if figures and is_printed:
            raise OptionError("--figures needs a report file, beside which to put them.")
        if figures:
            require_matplotlib()
        with analysing(settings, cluster, sources, layout) as analysis:
            report, links = build_report(analysis, models), {}
            if figures is not False and not is_printed and has_matplotlib():
                from genretui.report.figures import report_figures

                links = _write_figures(dict(report_figures(report, analysis.map())), file, force)
        content = markdown.report_markdown(report, links).encode()
    with atomic_write(file, same_kind=same_kind, force=force) as output:
        output.write(content)
    if str(file) != "-":
        say(f"Wrote {file}.")


@click.command("export-data", cls=TakesSources)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@how_many_option("-k", default=10, help="How many neighbours each artist has in the graph.")
@models_option
@sources_options
@force_option
@settings_options
@cluster_option
def export_data(
    folder: Path,
    k: int,
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    force: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Write counts, similarities, neighbours and predictions for other tools.

    scipy, pandas or networkx reads each file in FOLDER with one call.
    """
    from genretui.actions import data_export

    refuse_unused(settings, models)
    with analysing(settings, cluster, sources, layout) as analysis:
        data_export.export_data(analysis, folder, models, k, force=force)
    say(f"Wrote {folder}. Its README.txt says how to read each file.")


def _write_figures(figures: Mapping[str, bytes], report: Path, force: bool) -> dict[str, str]:
    """Into a folder beside the report. Returns their links, by name."""
    folder = report.with_name(f"{report.stem}-figures")
    folder.mkdir(exist_ok=True)
    for name in figures:  # So that a refusal leaves an earlier report with its own figures.
        check_output(folder / f"{name}.svg", same_kind=is_our_picture, force=force)
    for name, picture in figures.items():
        with atomic_write(folder / f"{name}.svg", same_kind=is_our_picture, force=force) as file:
            file.write(picture)
    return {name: quote(f"{folder.name}/{name}.svg", errors="surrogateescape") for name in figures}
