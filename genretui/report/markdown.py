"""The report, as GitHub's markdown. The same results give the same bytes."""

import re
import shlex
from collections.abc import Iterator, Mapping

from genretui import __version__
from genretui.core.artists import marked
from genretui.core.names import printable
from genretui.core.results import Evaluation, Neighbourhood, Report
from genretui.core.settings import Settings
from genretui.report import sentences, sheets
from genretui.report.sheets import Sheet, listed

TITLE = "# Genre report"
# Inline markup, table bars, HTML, maths, entities, emoji codes and the starts of bare links.
_MARKUP = re.compile(r"[\\`*_~\[\]<>|$#@]|&(?=#?\w+;)|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    """Text that stays text, anywhere but at the start of a line."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def report_markdown(report: Report, figures: Mapping[str, str] | None = None) -> str:
    """`figures` has the links to any pictures, by name."""
    blocks = [*_summary(report), *_pictures(figures or {})]
    for section in (_models, _misclassified, _terms, _artists, _left_out, _how_to_repeat):
        blocks += section(report)
    return "\n\n".join(blocks) + "\n"


def neighbours_markdown(neighbourhood: Neighbourhood) -> str:
    genres = marked(neighbourhood.genres, neighbourhood.accepted)
    blocks = [
        f"# Neighbours of {escape(neighbourhood.artist)}",
        f"Genre: {escape(listed(genres)) or 'none'}.",
        escape(sentences.vote(neighbourhood)),
        markdown_table(sheets.neighbours(neighbourhood)) if neighbourhood.neighbours else "",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown_table(sheet: Sheet) -> str:
    lines = [
        [escape(header) for header in sheet.headers],
        ["---:" if column in sheet.figures else "---" for column in range(len(sheet.headers))],
    ]
    for row, cells in enumerate(sheet.rows):
        lines.append(
            [
                f"**{escape(cell)}**" if (row, column) in sheet.strong else escape(cell)
                for column, cell in enumerate(cells)
            ]
        )
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _summary(report: Report) -> Iterator[str]:
    evaluation = report.evaluation
    yield TITLE
    if report.notice:
        yield f"> {escape(report.notice)}"
    yield escape(sentences.scope(evaluation))
    yield "## Scores" if evaluation.settings.multi_label else "## Accuracy"
    yield markdown_table(sheets.accuracies(evaluation, report.names_hidden))
    if report.names_hidden:
        yield "The last column repeats the run without the words of the genres' own names."
    if cautions := sentences.cautions(evaluation):
        yield "\n".join(f"- {escape(caution)}" for caution in cautions)
    if evaluation.comparisons:
        yield "### Are the differences real?"
        yield "McNemar's exact test, on the artists that only one of two models gets right."
        yield markdown_table(sheets.comparisons(evaluation))
    if report.accuracy_by_k:
        yield "### kNN's accuracy against k"
        yield markdown_table(
            sheets.accuracy_by_k(report.accuracy_by_k, evaluation.settings.multi_label)
        )


def _pictures(links: Mapping[str, str]) -> Iterator[str]:
    if links:
        yield "## Figures"
    for name, link in links.items():
        yield f"![{name.replace('-', ' ').capitalize()}]({link})"


def _models(report: Report) -> Iterator[str]:
    yield (
        "## Scores by genre" if report.evaluation.settings.multi_label else "## Confusion matrices"
    )
    for result in report.evaluation.results:
        yield f"### {result.model}"
        if result.confusion:
            yield markdown_table(sheets.confusion(result))
        yield markdown_table(sheets.genre_scores(result))


def _misclassified(report: Report) -> Iterator[str]:
    results, rows = report.evaluation.results, []
    for predictions in zip(*(result.predictions for result in results), strict=True):
        mistakes = [
            f"{listed(prediction.predicted)} ({result.model})"
            for result, prediction in zip(results, predictions, strict=True)
            if not prediction.correct
        ]
        if mistakes:
            artist, genres = predictions[0].artist, predictions[0].genres
            nearest = [
                f"{near.artist} ({near.genres[0]}, {near.similarity:.3f})"
                for near in report.nearest[artist]
            ]
            rows.append((artist, listed(genres), "; ".join(mistakes), "; ".join(nearest)))
    yield "## Misclassified artists"
    headers = ("Artist", "Genre", "Taken for", "Nearest neighbours")
    yield markdown_table(Sheet(headers, rows)) if rows else "None."


def _terms(report: Report) -> Iterator[str]:
    yield "## Telling terms"
    yield markdown_table(sheets.telling_terms(report.telling_terms))


def _artists(report: Report) -> Iterator[str]:
    results = report.evaluation.results
    columns = [
        {answer.artist: listed(answer.predicted) for answer in report.unlabelled[result.model]}
        | {p.artist: listed(p.predicted) + ("" if p.correct else " ✗") for p in result.predictions}
        for result in results
    ]
    rows = [
        (
            artist.name,
            listed(artist.marked_genres),
            str(artist.pages),
            *(column.get(artist.name, "") for column in columns),
        )
        for artist in report.artists
    ]
    yield "## All artists"
    yield "No prediction saw the artist's own label. ✗ marks a wrong one."
    yield markdown_table(
        Sheet(("Artist", "Genre", "Pages", *(r.model for r in results)), rows, (2,))
    )


def _left_out(report: Report) -> Iterator[str]:
    rows = [(skipped.artist, skipped.reason) for skipped in report.evaluation.skipped]
    yield "## Left out of the evaluation"
    yield markdown_table(Sheet(("Artist", "Why"), rows)) if rows else "Nobody."
    if pages := [(p.artist, p.page, p.reason) for p in report.evaluation.unreadable]:
        yield "### Pages that cannot be read"
        yield markdown_table(Sheet(("Artist", "Page", "Why"), pages))


def _how_to_repeat(report: Report) -> Iterator[str]:
    evaluation = report.evaluation
    chosen = listed(f"{name} {value}" for name, value in _options(evaluation.settings).items())
    facts = [
        ("Version", f"genretui {__version__}"),
        ("Settings", f"{chosen}; all others at their defaults"),
        ("Hash of the labels and texts", evaluation.fingerprint),
    ]
    yield "## How to repeat this"
    yield markdown_table(Sheet(("What", "Value"), facts))
    yield "With the same library, or with `--from` and the same files:"
    yield f"```sh\n{_command(evaluation)}\n```"


def _options(settings: Settings) -> dict[str, object]:
    """By option name: the method, the seed, and all that differs from its default."""
    values = settings.changed() | {"seed": settings.seed}
    if isinstance(words := values.get("stop_words"), tuple):  # A command takes them in a file.
        values["stop_words"] = f"a file of: {' '.join(words)}"
    return {name.replace("_", "-"): value for name, value in values.items()}


def _command(evaluation: Evaluation) -> str:
    words = ["genretui", "export", "report.md", "--model"]
    words.append(",".join(result.model for result in evaluation.results))
    for name, value in _options(evaluation.settings).items():
        words += [f"--{name}"] if value is True else [f"--{name}", printable(str(value))]
    return shlex.join(words)
