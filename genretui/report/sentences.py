"""Results in words, for the terminal and the report alike. None is escaped yet."""

from collections.abc import Sequence

from genretui.core.results import (
    Classification,
    Evaluation,
    Neighbourhood,
    Reliability,
    UnreadablePage,
)
from genretui.report.sheets import fraction, listed, percent

_ENOUGH_TESTED = 30
_NAMED = 10


def scope(evaluation: Evaluation) -> str:
    return (
        f"{evaluation.evaluated:,} of {evaluation.total:,} artists evaluated. The commonest genre, "
        f"{evaluation.commonest_genre}, has {percent(evaluation.commonest_share)} of them."
    )


def cautions(evaluation: Evaluation) -> list[str]:
    found = [f"{result.model}: {note}" for result in evaluation.results for note in result.notes]
    if sharing := evaluation.sharing:
        found.append(
            f"{len(sharing):,} artists share a page with another, which flatters the results: "
            f"{some(sharing)}."
        )
    protocols, models = {result.protocol for result in evaluation.results}, len(evaluation.results)
    if len(protocols) > 1 and len(evaluation.comparisons) < models * (models - 1) // 2:
        found.append(
            "Models with different protocols are not compared. Give --folds to use one for all."
        )
    if evaluation.small_genres:
        found.append(
            "Genres too small to learn, with fewer than three artists: "
            f"{listed(evaluation.small_genres)}."
        )
    return found


def unreadable(page: UnreadablePage) -> str:
    return f"Skipped {page.page}, a page of {page.artist}: {page.reason}."


def vote(neighbourhood: Neighbourhood) -> str:
    """Empty where the neighbours are not voters."""
    if neighbourhood.reason:
        return f"No neighbours: {neighbourhood.reason}."
    tally = listed(f"{vote.genre} {vote.votes}" for vote in neighbourhood.votes)
    return f"Vote: {tally}. Predicted: {neighbourhood.votes[0].genre}." if tally else ""


def verdict(model: str, answer: Classification) -> str:
    if answer.confidence is None:
        return f"{model} has no answer for {answer.artist}: {answer.reason}."
    caution = f"; {answer.reason}" if answer.reason else ""
    return (
        f"{model} predicts {listed(answer.predicted)} for {answer.artist} "
        f"({percent(answer.confidence)}{caution})."
    )


def reliability(measured: Reliability) -> str:
    start, expected = f"At confidence {measured.threshold:g} or more", measured.expected_precision
    precision = fraction(measured.correct, measured.answered) if measured.answered else "unknown"
    tested = f"{measured.protocol} on {measured.evaluated:,} labelled artist"
    tested += "s" * (measured.evaluated != 1)
    coverage = fraction(measured.answered, measured.evaluated) if measured.evaluated else ""
    if expected is None and not measured.evaluated:
        return f"{start}, there is no answer."
    if expected is None:
        said = f"{start}, by {tested}: precision {precision}, coverage {coverage}."
    else:
        said = f"{start}: precision about {percent(min(expected, 0.99), 0)}"
        if not measured.evaluated:
            return f"{said}, by the model's own estimate. There are too few artists to test it on."
        said += f", allowing for genres that nobody has labelled. By {tested}, "
        said += f"{coverage} were that sure (the coverage)"
        said += f", and {precision} of those were right." if measured.answered else "."
    if measured.answered < _ENOUGH_TESTED:
        said += " That test has too few artists to rely on."
    return said


def some(names: Sequence[str]) -> str:
    more = len(names) - _NAMED
    return listed(names[:_NAMED]) + (f" and {more:,} more" if more > 0 else "")
