"""Why a document stands as it does: its rule, its heaviest terms, and judged documents like it."""

from typing import Any

import numpy as np

from reviewrank.values import review
from reviewrank.values.arrays import UNKNOWN, YES, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.findings import Explanation, Neighbour, TermWeight
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.decisions.groups import first_of
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.rows import in_form, take
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.parallel import stop_if_abandoned
from reviewrank_service.rounds.review.passages import passages
from reviewrank_service.rounds.review.planned import PlannedMatter
from reviewrank_service.rounds.review.relations.parties import value
from reviewrank_service.rounds.review.weighing import heaviest_terms

MOST_ROWS = 1000
_NEIGHBOURS = 5
# Neighbours are sought among this many judged documents, evenly spread.
_MOST_JUDGED = 20_000
_SUMMARIES = {
    review.CLASSIFIER: "The model decided it: no review is worth its cost.",
    review.REVIEWED: "A reviewer's answer settled it.",
    review.WORTH_REVIEW: "A review should save more than it costs.",
    review.FOUND_RESPONSIVE: "It was found responsive, and its privilege is still open.",
    review.DUPLICATE: "It follows an exact duplicate, which is reviewed in its place.",
    review.FAMILY: "A family goes out whole, and another member goes out or may do so.",
    review.NO_TEXT: "It has no text, so only a person can judge it.",
    review.FORCED_REVIEW: "It is among the documents that must be reviewed.",
    review.PRIVILEGE_RULE: "Nothing is produced without a privilege review.",
    review.MINIMUM_RECALL: "The minimum recall calls for it.",
    review.OVER_BUDGET: "It needs or merits a review that the budget cannot pay for.",
    review.LEFT_UNDECIDED: "Reviewers could not say, or disagree, about it or an exact duplicate.",
    review.READ_ALL_FOUND: "Nothing goes out until a person has found it responsive.",
    review.RANDOM_DRAW: "It was drawn at random, as evidence for the estimates.",
    review.LEARNING: "It was chosen for what it will teach the model.",
    review.PRIVILEGE_SCREEN: "It hits the privilege screen, so it is not produced unread.",
    review.PRIVILEGED_FAMILY: "A member of its family is privileged, so it is not produced unread.",
    review.PRIVILEGED_TEXT: "It repeats privileged text, so it is not produced unread.",
    review.RELEASED: "It has been produced or logged already, and stays so.",
}


def explain(planned: PlannedMatter, rows: Integers) -> tuple[Explanation, ...]:
    collection, plan, matter = planned.collection, planned.plan, planned.matter
    if not 0 < len(rows) <= MOST_ROWS:
        raise InvalidInput("rows", f"give from 1 to {MOST_ROWS:,}, not {len(rows):,}")
    check_column("rows", rows, len(rows), 0, collection.size - 1)
    neighbours: list[tuple[Neighbour, ...]] = [()] * len(rows)
    documents, best = Documents(), [""] * len(rows)
    if collection.kind:
        documents, neighbours = _with_neighbours(planned, rows)
    if documents.texts is not None:
        on_privilege = (plan.next_reviews == review.PRIVILEGED) | (plan.decisions == review.LOG)
        best = passages(planned, rows, documents.texts, on_privilege[rows])

    explanations = []
    for place, (row, related) in enumerate(
        zip(rows.tolist(), _related(planned, rows), strict=True)
    ):
        stop_if_abandoned()
        columns = vars(collection.fields).items()
        fields = {name: value(column, row) for name, column in columns if column is not None}
        document = take(documents, np.array([place])) if len(documents) else documents
        terms: tuple[TermWeight, ...] = ()
        if planned.rescore:
            terms = heaviest_terms(planned.rescore, document, fields, 1 + matter.job.privilege)
        explanations.append(
            Explanation(
                row=row,
                decision=int(plan.decisions[row]),
                reason=int(plan.reasons[row]),
                summary=_summary(planned, row, document, fields),
                p_responsive=float(planned.posteriors[row, 0]),
                p_privileged=float(planned.posteriors[row, 1]) * matter.job.privilege,
                terms=terms,
                neighbours=neighbours[place],
                passage=best[place],
                related_row=related if related not in (-1, row) else None,
            )
        )
    return tuple(explanations)


def _summary(planned: PlannedMatter, row: int, document: Documents, fields: dict[str, str]) -> str:
    summary = _SUMMARIES[planned.plan.reasons[row]]
    searched = [text for name, text in fields.items() if name != "file_types"]
    searched += document.texts or ()
    entries = planned.screen.entries_in(searched) if planned.screen else []
    return f"{summary} On the screen: {'; '.join(entries[:10])}." if entries else summary


def _related(planned: PlannedMatter, rows: Integers) -> list[int]:
    plan = planned.plan
    related = np.full(len(plan.reasons), -1, np.int32)
    related[plan.copies.rows] = plan.copies.sources
    related, reasons = related[rows], plan.reasons[rows]
    if (chosen := reasons == review.PRIVILEGED_TEXT).any():
        related[chosen] = planned.privileged_texts[rows[chosen]]
    if (chosen := reasons == review.PRIVILEGED_FAMILY).any():
        related[chosen] = planned.privileged_relatives[rows[chosen]]
    if (chosen := reasons == review.FAMILY).any():
        leads = (plan.reasons != review.FAMILY) & (plan.decisions != review.WITHHOLD)
        found = first_of(planned.matter.known[:, 0] == YES, planned.families)
        related[chosen] = np.where(found < 0, first_of(leads, planned.families), found)[
            rows[chosen]
        ]
    return list(related.tolist())


def _with_neighbours(
    planned: PlannedMatter, rows: Integers
) -> tuple[Documents, list[tuple[Neighbour, ...]]]:
    """The documents at `rows`, and for each the judged ones with the greatest cosine."""
    answers = planned.matter.judged
    judged = np.flatnonzero((answers != UNKNOWN).any(axis=1))
    judged = judged[:: len(judged) // _MOST_JUDGED + 1]
    wanted = np.union1d(rows, judged)
    documents = planned.collection.take(wanted)
    vectors, places = _unit_vectors(documents), np.searchsorted(wanted, rows)
    theirs, found = vectors[np.searchsorted(wanted, judged)].T.tocsr(), []
    for row, place in zip(rows, places, strict=True):
        cosines = (vectors[place] @ theirs).toarray()[0] * (judged != row)
        nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
        found.append(
            tuple(
                Neighbour(
                    int(judged[at]), min(1.0, float(cosines[at])), *answers[judged[at]].tolist()
                )
                for at in nearest[cosines[nearest] > 0]
            )
        )
    return take(documents, places), found


def _unit_vectors(documents: Documents) -> Any:
    from sklearn.preprocessing import normalize  # Slow to import.

    rows = in_form(documents, "sparse").rows
    if isinstance(rows, Strings):
        rows = TfIdf.fit(rows, Tokenizer(words=(1, 1))).transform(rows)
    matrix = rows.to_scipy()  # type: ignore[union-attr]
    return normalize(matrix) if matrix.shape[1] else matrix
