"""Results as tables of plain strings, which `tables` and `markdown` each draw in their own way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from genretui.core.artists import marked
from genretui.core.results import (
    Classification,
    Doubt,
    Evaluation,
    Explanation,
    ModelResult,
    Neighbourhood,
    Weighted,
    Working,
)

SIGNIFICANT = 0.05
_NAMED_COLUMNS = 6  # With more genres, a matrix numbers its columns.
_WORKED_GENRES = 8  # The likeliest. Only these have a column in the arithmetic.
_MATRIX_GENRES = 60  # With more, it is a list of its cells.


@dataclass(frozen=True)
class Sheet:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()
    """The columns that align right."""
    strong: frozenset[tuple[int, int]] = frozenset()
    """The cells to stress, as row and column."""


def percent(share: float, places: int = 1) -> str:
    return f"{_half_up(share, places + 2).scaleb(2)}%"


def fraction(count: int, total: int) -> str:
    return f"{percent(count / total)} ({count:,} of {total:,})"


def figure(value: float) -> str:
    """A score from 0 to 1, such as F1."""
    return str(_half_up(value, 3))


def headline(result: ModelResult) -> tuple[str, str]:
    """The name and the value of a model's main figure."""
    if result.confusion:
        return "Accuracy", fraction(result.correct, result.evaluated)
    return "Micro-F1", figure(result.micro_f1)


def _half_up(value: float, places: int) -> Decimal:
    # Twelve places recover the exact fraction, whose nearest float may lie just under a half.
    return Decimal(f"{value:.12f}").quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def accuracies(
    evaluation: Evaluation, names_hidden: Mapping[str, ModelResult] | None = None
) -> Sheet:
    multi_label = evaluation.settings.multi_label
    headers = ["Model", "Protocol"]
    headers += (
        ["Micro-F1", "Macro-F1", "All genres right"]
        if multi_label
        else ["Accuracy", "95% interval", "Macro-F1"]
    )
    rows = []
    for result in evaluation.results:
        macro_f1, interval = figure(result.macro_f1), " to ".join(map(percent, result.interval))
        exact = fraction(result.correct, result.evaluated)
        others = [macro_f1, exact] if multi_label else [interval, macro_f1]
        rows.append([result.model, result.protocol, headline(result)[1], *others])
        if names_hidden:
            rows[-1].append(headline(names_hidden[result.model])[1])
    if names_hidden:
        headers.append("Micro-F1, genre names hidden" if multi_label else "Genre names hidden")
    return Sheet(headers, rows, range(2, len(headers)))


def comparisons(evaluation: Evaluation) -> Sheet:
    rows = [
        (
            f"{pair.first} and {pair.second}",
            pair.protocol,
            f"{pair.only_first} to {pair.only_second}",
            p_value(pair.p_value),
            (pair.first if pair.only_first > pair.only_second else pair.second) + " is better"
            if pair.p_value < SIGNIFICANT
            else "too close to call",
        )
        for pair in evaluation.comparisons
    ]
    return Sheet(("Models", "Protocol", "Only one is right", "p", "Verdict"), rows, (2, 3))


def confusion(result: ModelResult) -> Sheet:
    genres = result.genres
    if len(genres) > _MATRIX_GENRES:
        cells = [
            (true, predicted, str(count))
            for true, row in zip(genres, result.confusion, strict=True)
            for predicted, count in zip(genres, row, strict=True)
            if count
        ]
        return Sheet(("True", "Predicted", "Artists"), cells, (2,))
    columns, names = list(genres), list(genres)
    if len(genres) > _NAMED_COLUMNS:
        columns = [str(number) for number in range(1, len(genres) + 1)]
        names = [f"{number} {genre}" for number, genre in zip(columns, genres, strict=True)]
    rows = [(name, *map(str, row)) for name, row in zip(names, result.confusion, strict=True)]
    diagonal = frozenset((at, at + 1) for at in range(len(genres)))
    return Sheet(("True ↓ predicted →", *columns), rows, range(1, len(genres) + 1), diagonal)


def genre_scores(result: ModelResult) -> Sheet:
    rows = [
        (
            score.genre,
            str(score.artists),
            *map(figure, (score.precision, score.recall, score.f1)),
        )
        for score in result.per_genre
    ]
    return Sheet(("Genre", "Artists", "Precision", "Recall", "F1"), rows, range(1, 5))


def accuracy_by_k(accuracies: Mapping[int, float], multi_label: bool = False) -> Sheet:
    row = ("All genres right" if multi_label else "Accuracy", *map(percent, accuracies.values()))
    return Sheet(("k", *map(str, accuracies)), [row], range(1, len(row)))


def neighbours(neighbourhood: Neighbourhood) -> Sheet:
    rows = [
        (
            str(rank),
            near.artist,
            listed(marked(near.genres, near.accepted)),
            f"{near.similarity:.3f}",
            listed(near.terms),
        )
        for rank, near in enumerate(neighbourhood.neighbours, 1)
    ]
    return Sheet(("#", "Artist", "Genre", "Cosine", "Shared terms"), rows, (0, 3))


def classifications(answers: Iterable[Classification]) -> Sheet:
    """With the basis and the styles, where some answer draws on more than labels."""
    answers = list(answers)
    is_wide = any(answer.family for answer in answers)
    rows = [
        (
            answer.artist,
            listed(answer.predicted),
            "" if answer.confidence is None else percent(answer.confidence),
            *(answer.basis or "", listed(answer.styles)) * is_wide,
            answer.reason or "",
        )
        for answer in answers
    ]
    titles = "Artist", "Predicted", "Confidence", *("Basis", "Styles") * is_wide, "Note"
    return Sheet(titles, rows, (2,))


def telling_terms(terms: Mapping[str, Sequence[str]]) -> Sheet:
    return Sheet(("Genre", "Most telling terms"), [(g, listed(best)) for g, best in terms.items()])


def doubts(doubted: Iterable[Doubt]) -> Sheet:
    rows = [
        (d.artist, listed(d.genres), percent(d.label_score), d.predicted, percent(d.confidence))
        for d in doubted
    ]
    return Sheet(("Artist", "Label", "Its score", "Likelier", "Its score"), rows, (2, 4))


def explanation(explained: Explanation) -> dict[str, Sheet]:
    """By title, leaving out any that is empty."""
    scores = [(genre, percent(score)) for genre, score in explained.answer.scores.items()]
    likeliest = {"Likeliest genres": Sheet(("Genre", "Score"), scores[:5], (1,))}
    weights = {
        "Terms that drove it": _weights("Term", explained.terms),
        "Terms against it": _weights("Term", explained.terms_against),
        "Pages that drove it": _weights("Page", explained.pages),
    }
    workings = {x.title: _working(x, list(explained.answer.scores)) for x in explained.workings}
    # Where an answer has several sources, the terms explain only one of them.
    sheets = likeliest | (
        workings | weights if "sources" in explained.arithmetic else weights | workings
    )
    return {title: sheet for title, sheet in sheets.items() if sheet.rows}


def _weights(kind: str, weights: Iterable[Weighted]) -> Sheet:
    return Sheet((kind, "Weight"), [(item.name, f"{item.weight:+.4f}") for item in weights], (1,))


def _working(working: Working, likeliest: Sequence[str]) -> Sheet:
    hidden = set(likeliest[_WORKED_GENRES:])
    kept = [at for at, column in enumerate(working.columns) if not at or column not in hidden]
    rows = [[row[at] for at in kept] for row in working.rows]
    figures = [at for row in rows[:1] for at, cell in enumerate(row) if not isinstance(cell, str)]
    cells = [[f"{c:.6f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    return Sheet([working.columns[at] for at in kept], cells, figures)
