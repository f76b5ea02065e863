"""A matter with its plan: what findings and explanations are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reviewrank.values.arrays import UNDECIDED, YES, Flags, Floats, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.models import BLANK, UNIQUE
from reviewrank.values.review import LOG, OVER_BUDGET, ReviewPlan
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Fields
from reviewrank_service.decisions.groups import Groups, first_of
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.matter import PreparedMatter
from reviewrank_service.rounds.review.screen import Screen

# Any documents and their fields, to their two posteriors by the round's model.
Rescore = Callable[[Documents, Fields], Floats]


@dataclass(frozen=True, eq=False)
class PlannedMatter:
    request: ReviewRoundRequest
    collection: Collection
    matter: PreparedMatter
    # Those that the plan was made from.
    posteriors: Floats
    plan: ReviewPlan
    # None with the caller's own posteriors.
    rescore: Rescore | None

    @cached_property
    def screen(self) -> Screen | None:
        return Screen.of(self.request.brief.screen)

    @cached_property
    def families(self) -> Groups | None:
        keys = self.matter.job.families
        return None if keys is None else Groups.of(keys, keys < 0)

    @cached_property
    def privileged_relatives(self) -> Integers:
        """For each document: a member of its family that is taken for privileged, or -1."""
        return first_of(self._privileged[: self.collection.size], self.families)

    @cached_property
    def privileged_texts(self) -> Integers:
        """For each document: a privileged document or example that it repeats, or -1."""
        size, relations, keys = (
            self.collection.size,
            self.matter.relations,
            self.matter.fingerprints,
        )
        copies = None if keys is None else Groups.of(keys, np.isin(keys, (BLANK, UNIQUE)))
        found = first_of(self._privileged[:size], copies)
        if relations and self.matter.context.repeating:
            np.copyto(found, relations.repeated(self._privileged)[:size], where=found < 0)
        return found

    @cached_property
    def _privileged(self) -> Flags:
        plan, answers = self.plan, self.matter.judged[:, 1]
        flags: Flags = (answers == YES) | (answers == UNDECIDED)
        binds = (plan.reasons == OVER_BUDGET).any()
        logged = (plan.provisional if binds else plan.decisions) == LOG
        flags[: len(logged)] |= logged | (self.matter.known[:, 1] == YES)
        return flags
