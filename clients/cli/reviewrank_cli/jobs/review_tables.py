"""The tables that a review writes."""

from collections.abc import Mapping, Sequence

import numpy as np

from reviewrank.values.arrays import Integers
from reviewrank.values.findings import CAUSES
from reviewrank.values.review import DECISIONS, LOG, REASONS, REVIEWS
from reviewrank.values.review_round import ReviewRound, ReviewRoundRequest
from reviewrank.values.rounds import RANKED, SELECTIONS
from reviewrank_cli.files.review.matter import Matter
from reviewrank_cli.files.writing.cells import Cells, Columns, ranks, words
from reviewrank_cli.report.findings import ANSWERS, Finding, standing_answers
from reviewrank_cli.wording import PLAIN

# Sending a file out and back takes people longer than a few more reviews do.
SMALLEST_ROUND = 100
OVERLAY_FIELDS = {
    "decision": "RR Decision",
    "provisional": "RR Provisional Decision",
    "own_decision": "RR Own Decision",
    "review": "RR Next Review",
    "reason": "RR Reason",
    "rank": "RR Rank",
    "p_responsive": "RR P Responsive",
    "p_privileged": "RR P Privileged",
    "clawback": "RR Clawback",
}


class ReviewTables:
    def __init__(self, matter: Matter, request: ReviewRoundRequest, result: ReviewRound) -> None:
        self._matter, self._request, self._result = matter, request, result
        self._ids = matter.collection.ids
        self.plan = self._plan()

    def _plan(self) -> Columns:
        result, plan, ids = self._result, self._result.plan, self._ids
        assert result.scores is not None
        adjusted = result.priors.adjusted_posteriors
        posteriors = result.scores.posteriors if adjusted is None else adjusted
        answers = standing_answers(self._request.judgments, len(ids))
        asks_privilege = self._request.brief.privilege
        table: dict[str, Cells] = {
            "id": ids,
            "decision": words(DECISIONS, plan.decisions),
            "review": words(REVIEWS, plan.next_reviews),
            "rank": ranks(plan.queue, len(ids)),
            "reason": words(REASONS, plan.reasons),
            "provisional": words(DECISIONS, plan.provisional),
            "own_decision": words(DECISIONS, plan.own_decisions),
            "responsive": words(ANSWERS, answers[:, 0]),
            "privileged": words(ANSWERS, answers[:, 1]),
            "p_responsive": posteriors[:, 0],
            "p_privileged": posteriors[:, 1] if asks_privilege else np.zeros(len(ids)),
            **{f"risk_{name}": risks for name, risks in zip(DECISIONS, plan.risks.T, strict=False)},
            "expected_saving": plan.expected_savings,
        }
        if (families := self._request.job.families) is not None:
            first = {-1: ""}
            table["family"] = list(map(first.setdefault, families.tolist(), ids))
        every_id = [*ids, *self._matter.example_ids]
        table["copy_of"] = self._spread(plan.copies.rows, words(every_id, plan.copies.sources))
        if changes := result.findings.changes:
            before = words((*DECISIONS, ""), changes.before)
            table["changed_from"] = self._spread(changes.rows, before)
            table["changed_by"] = self._spread(changes.rows, words(CAUSES, changes.causes))
        if clawback := result.findings.clawback:
            table["clawback"] = self._spread(clawback.rows, words(REASONS, clawback.reasons))
        return table

    def _spread(self, rows: Integers, cells: Sequence[str]) -> list[str]:
        """A cell for every document, empty but for `rows`."""
        positions = np.full(len(self._ids), -1)
        positions[rows] = np.arange(len(rows))
        return words([*cells, ""], positions)

    def handed_out(self, size: int | None) -> Integers:
        """While the model learns, one round; what would come later may by then not be needed."""
        request, plan = self._request, self._result.plan
        if size is None and request.options.learn and request.collection.scores is None:
            size = max(len(plan.batch), SMALLEST_ROUND)
        if size is None:
            return plan.queue
        return np.concatenate([plan.batch, plan.queue[~np.isin(plan.queue, plan.batch)]])[:size]

    def queue(self, rows: Integers) -> Columns:
        result, plan, empty = self._result, self._result.plan, [""] * len(rows)
        selections = np.full(len(self._ids), RANKED)
        selections[plan.batch] = result.batch_selections
        table: dict[str, Cells] = {
            "id": words(self._ids, rows),
            "review": words(REVIEWS, plan.next_reviews[rows]),
            "responsive": empty,
            **({"privileged": empty} if self._request.brief.privilege else {}),
            "reviewer": empty,
        }
        if (passages := result.findings.passages) and passages.texts is not None:
            by_row = dict(zip(passages.rows.tolist(), passages.texts, strict=True))
            table["excerpt"] = [by_row.get(row, "") for row in rows.tolist()]
        if (threads := result.findings.threads) is not None:
            table["thread"] = words([*self._ids, ""], threads[rows])
        return table | {
            "reason": words(REASONS, plan.reasons[rows]),
            "expected_saving": plan.expected_savings[rows],
            "selection": words(SELECTIONS, selections[rows]),
            **self._matter.records.queue_columns(rows),
        }

    def overlay(self) -> Columns:
        """Keyed as the load file is, with names that will not clash with a platform's own."""
        key = self._matter.collection.id_name
        table: dict[str, Cells] = {"Control Number" if key.isdecimal() else key: self._ids}
        for column, field in OVERLAY_FIELDS.items():
            if column in self.plan:
                table[field] = self.plan[column]
            # To a lawyer, "withhold" is a claim of privilege.
            if "Decision" in field:
                table[field] = [PLAIN[c] if c == "withhold" else c for c in self.plan[column]]
        return table

    def privilege_log(self) -> Columns:
        """Metadata and reviewers' wording, and never a document's text."""
        plan, logged = self.plan, np.flatnonzero(self._result.plan.decisions == LOG).tolist()
        return {
            **{name: [plan[name][n] for n in logged] for name in ("id", "family") if name in plan},
            **self._matter.collection.log_details(logged),
            "found_privileged_by": [
                "reviewer" if plan["privileged"][n] == "yes" else plan["reason"][n] for n in logged
            ],
            **self._matter.records.privilege_claims(logged),
        }

    @staticmethod
    def findings(findings: Mapping[str, Sequence[Finding]]) -> Columns:
        rows = [(kind, *finding) for kind, found in findings.items() for finding in found]
        header = "finding", *Finding._fields
        return {name: [row[n] for row in rows] for n, name in enumerate(header)}
