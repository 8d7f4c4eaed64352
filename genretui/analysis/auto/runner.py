"""`auto` on one snapshot. Its verdicts are cached, so a second question learns nothing again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from time import monotonic
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis import explanation
from genretui.analysis.array_cache import array_json, json_array
from genretui.analysis.auto.answers import (
    NONE_FITS,
    Targets,
    built_in_answers,
    checked_genres,
    joined_answer,
    unknown_genres,
)
from genretui.analysis.auto.explanation import with_sources
from genretui.analysis.auto.sources import Sources
from genretui.analysis.caching import code_key, key_of
from genretui.analysis.runner import (
    WORTH_CACHING,
    ModelRunner,
    StatedByName,
    Validation,
    protocol_of,
)
from genretui.analysis.snapshot import Snapshot
from genretui.core.errors import OptionError
from genretui.core.results import Classification, Explanation, Reliability
from genretui.engine import folds
from genretui.engine.auto.model import Auto, Stacking, Verdicts
from genretui.engine.auto.open_set import at_own_prior
from genretui.engine.auto.reading import Reading
from genretui.engine.model import Answers, Bools, Focus, Ints, Queries

_PSEUDO_TESTS = 10
"""How many tested artists the confidences themselves are worth, in an estimate of precision."""
_ROWS_AT_ONCE = 5000

Listed = tuple[str, ...] | None
"""The genres that the user listed to choose among, if any."""


class VerdictTable(NamedTuple):
    """The verdicts for some of the snapshot's rows, with what is needed to read them."""

    place_of: dict[int, int]
    genres: Sequence[str]
    offered: Bools | None
    verdicts: Verdicts


class Fitted(NamedTuple):
    targets: Targets
    model: Stacking
    rows: Ints
    """Of the snapshot, one for each of the model's."""


class AutoRunner(ModelRunner):
    def __init__(self, name: str, snapshot: Snapshot) -> None:
        super().__init__(name, snapshot)
        self.sources = Sources(snapshot)
        self._models: dict[tuple[Listed, bool, bool], Fitted] = {}
        self._tables: dict[str, VerdictTable] = {}

    def classify_rows(
        self, rows: Sequence[int], genres: Sequence[str] | None = None
    ) -> list[Classification]:
        listed, documents = self._checked(genres), self.snapshot.documents
        found = []
        for row, answer in zip(rows, self._built_in(rows), strict=True):
            if table := self._table_of(row, listed):
                place = table.place_of[row]
                answer = joined_answer(answer, table.verdicts, place, table.genres, table.offered)
            elif listed:
                answer = replace(answer, predicted=(), confidence=None, scores={}, basis=None)
            if not (answer.predicted or answer.family):
                answer = replace(answer, reason=self.snapshot.lack_of_text(row) or answer.reason)
            answer = replace(answer, artist=documents[row].artist, stated=self.sources.stated[row])
            found.append(self.marked(answer, row))
        return found

    def classify_texts(
        self,
        texts: Mapping[str, str],
        genres: Sequence[str] | None = None,
        stated: StatedByName | None = None,
    ) -> list[Classification]:
        return self._answer_texts(texts, self._checked(genres), stated or {})[0] if texts else []

    def warnings(self, genres: Sequence[str] | None) -> list[str]:
        listed = checked_genres(genres) or ()
        return unknown_genres(listed, self._labelled_genres, self.sources.tree) if listed else []

    def validate(self, fold_count: int | None = None) -> Validation:
        count = self.fold_count if fold_count is None else fold_count
        if count not in self._validations:
            other = None if count == self.fold_count else count
            stated = self.snapshot.settings.stated
            table = self._table(None, held_out=True, with_stated=stated, count=other)
            places = [table.place_of[row] for row in self.snapshot.member_of]
            self._validations[count] = Validation(
                count, table.verdicts.answers.rows(places), self._notes
            )
        return self._validations[count]

    def refit(self, count: int) -> Answers:
        return self.validate(count).answers

    def test_rows(self, rows: Sequence[int]) -> Answers:
        table = self._table(None, held_out=False, with_stated=self.snapshot.settings.stated)
        return table.verdicts.answers.rows([table.place_of[row] for row in rows])

    def test_outside(self, test: Snapshot, rows: Sequence[int]) -> Answers:
        ours, with_stated = self.snapshot, self.snapshot.settings.stated
        queries = test.queries_for(rows, ours.rewriter, ours.counted.terms)
        texts = test.texts_of([test.documents[row].page_keys for row in rows], "Reading genres")
        stated = Sources(test).stated if with_stated else [()] * len(test.names)
        reading = self.sources.reading_of_texts(queries.names, texts, [stated[r] for r in rows])
        model = self._model(None, with_stated=with_stated).model
        return self._outside(model, queries.counts, reading).answers

    def reliability(self, threshold: float, genres: Sequence[str] | None = None) -> Reliability:
        """The labelled artists show how often a sure answer is right where a genre fits. Each
        unlabelled artist's own chance that none fits then lowers that.
        """
        documents, listed = self.snapshot.documents, self._checked(genres)
        labelled = [row for row, each in enumerate(documents) if each.genres and each.page_keys]
        others = [row for row, each in enumerate(documents) if not each.genres]
        tested = [] if listed else self.classify_rows(labelled)
        sure = [a for a in tested if self._is_from_labels(a) and (a.confidence or 0) >= threshold]
        right = sum(set(a.predicted) <= set(a.genres) for a in sure)

        answers = zip(others, self.classify_rows(others, listed), strict=True)
        accepted = {
            row: a for row, a in answers if a.predicted and (a.confidence or 0) >= threshold
        }
        chances = {row: answer.confidence or 0 for row, answer in accepted.items()}
        if accepted and (table := self._table_of(others[0], listed)):
            fits, cautious = table.verdicts.fit, at_own_prior(table.verdicts.fit)
            for row, answer in accepted.items():
                if self._is_from_labels(answer) and fits[place := table.place_of[row]]:
                    if_one_fits = chances[row] / fits[place]
                    tried = (right + _PSEUDO_TESTS * if_one_fits) / (len(sure) + _PSEUDO_TESTS)
                    chances[row] = cautious[place] * tried
        protocol = protocol_of(self.fold_count if len(self.snapshot.members.genres) > 1 else 0)
        expected = float(np.mean(list(chances.values()))) if chances else None
        return Reliability(
            threshold, protocol, len(sure), right, len(tested), len(chances), expected
        )

    def explain_row(self, row: int, focus: Focus) -> Explanation:
        snapshot, [answer] = self.snapshot, self.classify_rows([row])
        pages = snapshot.pages_of(row)
        texts = snapshot.page_texts.get([key for key, _ in pages])
        named = [(name, page.text) for (_, name), page in zip(pages, texts, strict=True)]
        explained, leads = Explanation(self.name, answer), None
        if self._is_from_labels(answer) and (table := self._table_of(row, None)):
            leads = table.verdicts.leads[table.place_of[row]]
            query, page_counts = snapshot.queries([row]), explanation.page_counts(snapshot, row)
            explained = self._explain(
                answer, query, focus, page_counts, snapshot.member_of.get(row)
            )
        return with_sources(explained, leads, named, self.sources.tree, focus)

    def explain_text(
        self, name: str, text: str, focus: Focus, stated: StatedByName | None = None
    ) -> Explanation:
        [answer], verdicts = self._answer_texts({name: text}, None, stated or {})
        explained, leads = Explanation(self.name, answer), None
        if verdicts and self._is_from_labels(answer):
            explained = self._explain(answer, self.vectorise({name: text}), focus)
            leads = verdicts.leads[0]
        explained = with_sources(explained, leads, [(name, text)], self.sources.tree, focus)
        return replace(explained, pages=())

    def _explain(
        self,
        answer: Classification,
        query: Queries,
        focus: Focus,
        pages: Queries | None = None,
        member: int | None = None,
    ) -> Explanation:
        data = self.snapshot.members
        others = data if member is None else data.without(np.array([member]))
        learner = Auto(others, self.snapshot.settings)
        return explanation.explain(self.name, answer, learner, query, focus, pages)

    def _is_from_labels(self, answer: Classification) -> bool:
        if answer.reason == NONE_FITS or self._labelled_genres.isdisjoint(answer.predicted[:1]):
            return False
        return answer.predicted[0] in self.snapshot.members.genres  # Pages may have no words.

    def _answer_texts(
        self, texts: Mapping[str, str], listed: Listed, stated: StatedByName
    ) -> tuple[list[Classification], Verdicts | None]:
        names, own = list(texts), [tuple(stated.get(name, ())) for name in texts]
        reading = self.sources.reading_of_texts(names, texts.values(), own)
        answers, verdicts = built_in_answers(reading, self.snapshot.settings.multi_label), None
        if self._has_targets(listed):
            targets, model, _ = self._model(listed, with_stated=True)
            queries = self.vectorise(texts)
            verdicts = self._outside(model, queries.counts, reading)
            if queries.unseen:  # A text is no shorter for having words that the library lacks.
                unseen = [sum(counts.values()) for counts in queries.unseen]
                verdicts = replace(verdicts, lengths=verdicts.lengths + unseen)
            answers = [
                joined_answer(answer, verdicts, place, targets.genres, targets.offered)
                for place, answer in enumerate(answers)
            ]
        named = zip(answers, names, own, strict=True)
        return [replace(a, artist=name, stated=said) for a, name, said in named], verdicts

    def _built_in(self, rows: Sequence[int]) -> list[Classification]:
        """They depend on no label, so each is worked out once."""
        multi_label, sources = self.snapshot.settings.multi_label, self.sources
        key = sources.key(with_stated=True), multi_label
        known: dict[int, Classification] = self.snapshot.corpus.keep("auto answers", key, dict)
        missing = [row for row in rows if row not in known]
        for start in range(0, len(missing), _ROWS_AT_ONCE):
            some = missing[start : start + _ROWS_AT_ONCE]
            reading = sources.reading_of(some, with_stated=True)
            known.update(zip(some, built_in_answers(reading, multi_label), strict=True))
        return [known[row] for row in rows]

    def _table_of(self, row: int, listed: Listed) -> VerdictTable | None:
        """The one that holds the row, if there are genres to choose among."""
        if not self._has_targets(listed):
            return None
        if self.snapshot.documents[row].genres:
            table = self._table(listed, held_out=True, with_stated=True)
            if row in table.place_of:
                return table
        return self._table(listed, held_out=False, with_stated=True)

    def _table(
        self, listed: Listed, *, held_out: bool, with_stated: bool, count: int | None = None
    ) -> VerdictTable:
        """For the rows whose labels are learnt from, or for all the others."""
        question = listed, held_out, with_stated and self._has_stated, count
        if (name := repr(question)) in self._tables:
            return self._tables[name]
        key = key_of(self.results_key, self.sources.key(with_stated=with_stated), name)
        if (arrays := self._cache.get(key)) is None:
            start = monotonic()
            fitted = self._model(listed, held_out=held_out, with_stated=with_stated)
            targets = fitted.targets
            rows, verdicts = (
                self._held_out(fitted, count) if held_out else self._others(fitted, with_stated)
            )
            offered = None if targets.offered is None else targets.offered.tolist()
            arrays = [json_array([rows, targets.genres, offered]), *verdicts.arrays]
            if monotonic() - start > WORTH_CACHING:
                self._cache.put(key, arrays)
        rows, genres, offered = array_json(arrays[0])
        self._tables[name] = VerdictTable(
            {row: at for at, row in enumerate(rows)},
            genres,
            offered and np.array(offered),
            Verdicts(*arrays[1:]),
        )
        return self._tables[name]

    def _held_out(self, fitted: Fitted, count: int | None) -> tuple[list[int], Verdicts]:
        snapshot, model = self.snapshot, fitted.model
        rows = fitted.rows[model.labelled].tolist()
        if count is None:
            asked = snapshot.settings.folds
            count = model.default_folds if asked is None else asked
            count = count if count < len(rows) else 0
        if not count and model.default_folds:  # There are too many artists for the shortcut.
            count = len(rows)
        names = [snapshot.names[row] for row in rows]
        groups = folds.split(names, count, snapshot.settings.seed) if count else None
        return rows, model.held_out(groups, snapshot.corpus.on_progress)

    def _others(self, fitted: Fitted, with_stated: bool) -> tuple[list[int], Verdicts]:
        """An artist with no text may still have stated genres."""
        snapshot, sources, model = self.snapshot, self.sources, fitted.model
        rows = fitted.rows[~model.is_labelled[: len(fitted.rows)]].tolist()
        parts = [model.unlabelled()] if rows else []
        if blank := np.flatnonzero(~snapshot.has_terms).tolist():
            reading = sources.reading_of(blank, with_stated=with_stated)
            parts.append(self._outside(model, snapshot.queries(blank).counts, reading))
        return rows + blank, Verdicts.stacked(parts)

    def _outside(self, model: Stacking, counts: csr_array, reading: Reading) -> Verdicts:
        if not self.snapshot.has_terms.any():  # The collection is one blank document.
            counts = csr_array((counts.shape[0], 1), dtype=np.int32)
        return model.outside(counts, reading)

    def _model(self, listed: Listed, *, held_out: bool = False, with_stated: bool) -> Fitted:
        """Labelled artists are answered from each other alone, so that an evaluation does not
        change as unlabelled artists come and go.
        """
        if (question := (listed, held_out, with_stated and self._has_stated)) not in self._models:
            snapshot = self.snapshot
            targets = Targets.of(snapshot.members, listed, self.sources.tree)
            rows, collection, reading = self.sources.texts(
                labelled_only=held_out, with_stated=with_stated
            )
            memberships = np.zeros((collection.counts.shape[0], len(targets.genres)), dtype=bool)
            memberships[np.searchsorted(rows, snapshot.member_rows)] = targets.memberships
            genres, offered, multi = targets.genres, targets.offered, snapshot.settings.multi_label
            model = Stacking(
                collection, genres, memberships, reading, offered=offered, multi_label=multi
            )
            self._models[question] = Fitted(targets, model, rows)
        return self._models[question]

    def _checked(self, genres: Sequence[str] | None) -> Listed:
        listed = checked_genres(genres)
        if listed and len(unknown := self.warnings(listed)) == len(listed):
            raise OptionError(" ".join(unknown[:3]))
        return listed

    def _has_targets(self, listed: Listed) -> bool:
        return bool(listed or self._labelled_genres)

    @cached_property
    def results_key(self) -> str:
        snapshot = self.snapshot
        labels = [(document.artist, document.genres) for document in snapshot.documents]
        return key_of(labels, snapshot.settings, code_key("engine", "analysis"))

    @cached_property
    def _labelled_genres(self) -> set[str]:
        """Those of the artists that have pages, found without loading the counts."""
        most = None if self.snapshot.settings.multi_label else 1
        return {g for each in self.snapshot.documents if each.page_keys for g in each.genres[:most]}

    @cached_property
    def _has_stated(self) -> bool:
        return any(self.sources.stated)

    @property
    def _notes(self) -> tuple[str, ...]:
        notes = []
        if self.sources.guesses.applies[self.snapshot.member_rows].mean() > 0.5:
            notes.append(
                "Its built-in model learnt from Wikipedia, and may have met these artists."
            )
        if self.snapshot.settings.stated:
            notes.append("Stated genres were used, which flatters it if the labels came from them.")
        elif self._has_stated:
            notes.append("Stated genres were left out. Pass --stated to use them.")
        return tuple(notes)
