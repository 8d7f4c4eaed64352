"""Jobs that are too long for a lambda, or that need an import too heavy for the app's process."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from genretui.core.crawling import Ambiguity, CrawlProgress, DuplicateArtists
from genretui.core.errors import GenretuiError, InputError, NotEnoughDataError
from genretui.core.pages import MeasuredBlock
from genretui.core.results import Classification, Evaluation, Neighbour, Neighbourhood
from genretui.core.settings import CrawlSettings, Settings, TrainOptions
from genretui.ui.workers.process import WorkerContext


def classify_unlabelled(
    context: WorkerContext, settings: Settings, model: str
) -> list[Classification]:
    """Without each genre's score: thousands of answers must unpickle between two keys."""
    analysis = context.analysis(settings, fresh=True)
    has_unlabelled = any(not each.genres for each in analysis.snapshot.documents)
    answers = analysis.classify(model=model) if has_unlabelled else []
    return [replace(answer, scores={}) for answer in answers]


def evaluate(context: WorkerContext, settings: Settings, models: Sequence[str]) -> Evaluation:
    """Reports each model's name, then its evaluation or its failure, which spares the others."""
    analysis, evaluated = context.analysis(settings, fresh=True), []
    for model in models:
        context.report(model)
        try:
            context.report(analysis.evaluate([model]))
            evaluated.append(model)
        except GenretuiError as error:
            if model == models[-1] and not evaluated:
                raise
            context.report(error)
    together = analysis.evaluate(evaluated)
    return replace(together, results=tuple(replace(x, predictions=()) for x in together.results))


def similar(context: WorkerContext, settings: Settings, name: str, k: int) -> Neighbourhood:
    """In the shape of kNN's neighbours, with the reasons for terms."""
    found = context.analysis(settings).similar(name, k)
    alike = tuple(Neighbour(x.artist, x.genres, x.score, x.reasons) for x in found.similar)
    return Neighbourhood(found.artist, found.genres, alike, (), found.reason)


def training_defaults(_: WorkerContext, model: str, options: TrainOptions) -> dict[str, str]:
    from genretui.analysis import model_files

    return model_files.training_defaults(model, options)


def try_settings(context: WorkerContext, settings: Settings, to_train: Sequence[str]) -> None:
    """Raises whatever an evaluation would, for a stemmer that does not exist or a wild rate."""
    from genretui.analysis.estimator import Classifier

    with suppress(NotEnoughDataError):
        Classifier("knn1", text=settings.text).fit(["one text", "another"], ["a", "b"])
    with suppress(NotEnoughDataError):
        for model in to_train:
            train(context, settings, model)


def train(
    context: WorkerContext,
    settings: Settings,
    model: str,
    path: Path | None = None,
    force: bool = False,
) -> None:
    """Reports each epoch's loss."""
    from genretui.analysis import model_files

    trained = model_files.train(context.analysis(settings), model)
    if path:
        trained.save(path, force=force)


def report(
    context: WorkerContext, settings: Settings, models: Sequence[str], notice: str | None
) -> str:
    from genretui.analysis.reporting import build_report
    from genretui.report.markdown import report_markdown

    return report_markdown(build_report(context.analysis(settings), models, notice=notice))


def neighbours_report(context: WorkerContext, settings: Settings, name: str, k: int) -> str:
    from genretui.report.markdown import neighbours_markdown

    return neighbours_markdown(context.analysis(settings).neighbours(name, k))


def extraction(
    context: WorkerContext, page_id: int, method: str
) -> tuple[str, list[MeasuredBlock]]:
    """A page's title and blocks."""
    from genretui.extract.main_text import extract
    from genretui.extract.measures import measured_blocks

    page = context.library.pages.get(page_id)
    found = extract(page.body or b"", page.content_type, method)
    if found.error:
        raise InputError(f"This page cannot be read: {found.error}.")
    return found.title, measured_blocks(found)


def crawl(context: WorkerContext, settings: CrawlSettings, artists: Sequence[str]) -> CrawlProgress:
    from genretui.actions.crawling import crawler

    return crawler.crawl(context.library, settings, artists, context.report, context.should_stop)


def needs_contact(context: WorkerContext, settings: CrawlSettings, artists: Sequence[str]) -> bool:
    from genretui.actions.crawling import crawler

    return crawler.needs_contact(context.library, settings, artists)


def open_questions(
    context: WorkerContext,
) -> tuple[list[Ambiguity | DuplicateArtists], dict[str, str], set[str]]:
    """The crawls' questions, their notes by artist, and the names that were read as another."""
    from genretui.actions.crawling import questions

    library = context.library
    notes = {name: f"Not looked up. {why}." for name, why in questions.not_asked(library).items()}
    for each in questions.namesakes(library):
        notes[each.artist] = f"If you mean another, add its URL: {' '.join(each.others)}"
    titles = {other.artist: other.title for other in questions.read_as(library)}
    for name, title in titles.items():
        notes[name] = f"Read as {title}. If that is another act, drop its pages."
    ambiguities, duplicates = questions.ambiguities(library), questions.duplicate_artists(library)
    return [*ambiguities, *duplicates], notes, set(titles)


def import_path(context: WorkerContext, path: Path, layout: str | None, relabel: bool) -> str:
    from genretui.importing.importer import import_paths

    summary = import_paths(
        context.library, [path], layout=layout, relabel=relabel, on_progress=context.report
    )
    return f"{summary} Press u to undo."
