"""The default model: a panel of views, and a judge that learns how far to trust each."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from genretui.core.progress import Progress
from genretui.engine.auto import space
from genretui.engine.auto.judge import Judge
from genretui.engine.auto.panel import Panel
from genretui.engine.model import Answers, Bools, Floats, Model, Queries
from genretui.engine.threads import own_threads

JUDGES = 5
EXPLAINED_TERMS = 1000


class Auto(Model):
    _learned: tuple[Panel, Judge] | None = None

    @property
    def default_folds(self) -> int:
        return 0 if len(self.data.names) <= space.EXACT_LIMIT else 5

    def predict(self, queries: Queries) -> Answers:
        panel, judge = self._learn()
        with own_threads():
            return judge.answer(panel.view(queries), self._taught)

    def leave_one_out(self) -> Answers | None:
        """The views leave out each artist alone; its judge has seen no label of its whole group."""
        if self.default_folds:
            return None
        rows = np.arange(len(self.data.names))
        teachers = [rows % JUDGES != group for group in range(min(JUDGES, len(rows)))]
        possible = self.data.memberships.sum(axis=0) > self.data.memberships
        scores, chosen = np.zeros(possible.shape), np.zeros_like(possible)
        with own_threads() as pool:
            panel = Panel(self.data, pool)
            names = [panel.name_columns(known) for known in teachers]
            views = {
                each: pool.submit(panel.left_out, self._everyone, rows, each) for each in set(names)
            }
            for group, judge in enumerate(pool.map(partial(self._judge, panel), teachers)):
                asked = rows[group::JUDGES]
                answers = judge.answer(views[names[group]].result().rows(asked), possible[asked])
                scores[asked], chosen[asked] = answers.scores, answers.chosen
                self.on_progress(Progress("Evaluating auto", group + 1, len(teachers)))
        return Answers(scores, chosen)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """How far the genre's lead over the others falls when a term is taken out of the query."""
        counts = query.counts
        tried = np.argsort(-counts.data, kind="stable")[:EXPLAINED_TERMS]
        # Row 0 is the whole query, and each later row lacks one term.
        variants: csr_array = counts[np.zeros(len(tried) + 1, dtype=int)]
        variants.data[variants.indptr[1:-1] + tried] = 0
        variants.eliminate_zeros()
        panel, judge = self._learn()
        logits = judge.logits(panel.view(Queries(variants, [])))
        lead = logits[:, genre] - logits[:, self._taught].mean(axis=1)
        pushes = np.zeros(counts.nnz)
        pushes[tried] = lead[0] - lead[1:]
        return pushes

    def _learn(self) -> tuple[Panel, Judge]:
        if self._learned is None:
            with own_threads() as pool:
                panel = Panel(self.data, pool)
                self._learned = panel, self._judge(panel, self._everyone)
        return self._learned

    @property
    def _taught(self) -> Bools:
        taught: Bools = self.data.memberships.sum(axis=0) > 0
        return taught

    @property
    def _everyone(self) -> Bools:
        return np.ones(len(self.data.names), dtype=bool)

    def _judge(self, panel: Panel, known: Bools) -> Judge:
        rows = np.flatnonzero(known & panel.testable)
        views = panel.left_out(known, rows, panel.name_columns(known))
        memberships = self.data.memberships
        return Judge(views, memberships[rows], memberships[known], self.settings.multi_label)
