"""The tables that a review writes."""

from collections.abc import Sequence

import numpy as np

from reviewrank import PlannedReview, ReviewJob, ReviewPlan, Scores
from reviewrank.values.arrays import Integers
from reviewrank.values.review import DECISIONS, REASONS, REVIEWS
from reviewrank_cli.files import names
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.writing.cells import Cells, Columns, ranks, words

# By NO, YES and UNKNOWN, which is -1.
ANSWERS = ("no", "yes", "")
EXCERPT_CHARACTERS = 1000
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
}


def plan_table(
    collection: Collection, scores: Scores, job: ReviewJob, result: PlannedReview
) -> Columns:
    plan, adjusted = result.plan, result.priors.adjusted_posteriors
    posteriors = scores.posteriors if adjusted is None else adjusted
    assert job.responsive is not None and job.privileged is not None
    table: dict[str, Cells] = {
        "id": collection.ids,
        "decision": words(DECISIONS, plan.decisions),
        "review": words(REVIEWS, plan.next_reviews),
        "rank": ranks(plan.queue, len(collection)),
        "reason": words(REASONS, plan.reasons),
        "provisional": words(DECISIONS, plan.provisional),
        "own_decision": words(DECISIONS, plan.own_decisions),
        "responsive": words(ANSWERS, job.responsive),
        "privileged": words(ANSWERS, job.privileged),
        "p_responsive": posteriors[:, 0],
        "p_privileged": posteriors[:, 1],
        **{f"risk_{name}": risks for name, risks in zip(DECISIONS, plan.risks.T, strict=False)},
        "expected_saving": plan.expected_savings,
    }
    if job.families is not None:
        table["family"] = _first_members(collection.ids, job.families)
    return table


def _first_members(ids: Sequence[str], families: Integers) -> list[str]:
    first = {-1: ""}
    return [
        first.setdefault(family, key) for family, key in zip(families.tolist(), ids, strict=True)
    ]


def handed_out(job: ReviewJob, plan: ReviewPlan, size: int | None) -> Integers:
    """While the model learns, one round; what would come later may by then not be needed."""
    if size is None and job.learning:
        size = max(len(plan.batch), SMALLEST_ROUND)
    return plan.queue[:size]


def queue_table(collection: Collection, plan: ReviewPlan, rows: Integers) -> Columns:
    table: dict[str, Cells] = {
        "id": [collection.ids[row] for row in rows.tolist()],
        "review": words(REVIEWS, plan.next_reviews[rows]),
        "responsive": [""] * len(rows),
        "privileged": [""] * len(rows),
        "reason": words(REASONS, plan.reasons[rows]),
        "expected_saving": plan.expected_savings[rows],
    }
    if collection.text_column is not None:
        in_order = sorted(rows.tolist())
        texts = (text[:EXCERPT_CHARACTERS] for text in collection.contents(in_order))
        excerpts = dict(zip(in_order, texts, strict=True))
        table["excerpt"] = [excerpts[row] for row in rows.tolist()]
    return table


def overlay_table(collection: Collection, plan: Columns) -> Columns:
    """Keyed as the load file is, with names that will not clash with a platform's own fields."""
    key = "id" if collection.id_column is None else collection.table.names[collection.id_column]
    fields = {field: plan[column] for column, field in OVERLAY_FIELDS.items()}
    return {"Control Number" if key.isdecimal() else key: collection.ids, **fields}


def privilege_log_table(collection: Collection, plan: Columns) -> Columns:
    """Metadata and never text. The basis and the description are for counsel to write."""
    logged = np.flatnonzero([decision == "log" for decision in plan["decision"]]).tolist()
    table = collection.table
    details = [n for n, name in enumerate(table.names) if names.plain(name) in names.LOG_DETAILS]
    numbers = {collection.row_numbers[row] for row in logged}
    rows = [cells for number, cells in table.rows() if number in numbers] if details else []
    return {
        **{name: [plan[name][row] for row in logged] for name in ("id", "family") if name in plan},
        **{table.names[n]: [cells[n] for cells in rows] for n in details},
        "found_privileged_by": [
            "reviewer" if plan["privileged"][row] == "yes" else plan["reason"][row]
            for row in logged
        ],
        "basis": [""] * len(logged),
        "description": [""] * len(logged),
    }
