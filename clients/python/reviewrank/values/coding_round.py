"""One round of a coding: what is asked, and what comes back."""

from dataclasses import dataclass

from reviewrank.values.analysis import RankedInspection
from reviewrank.values.arrays import Integers
from reviewrank.values.inspection import InspectionJob
from reviewrank.values.models import Scores, TrainedModel
from reviewrank.values.priors import PriorOptions
from reviewrank.values.rounds import (
    Disagreements,
    Judgments,
    Opinions,
    RoundCollection,
    RoundOptions,
    no_rows,
)
from reviewrank.values.study import Study, StudyJob


@dataclass(frozen=True)
class Code:
    name: str
    # Its label and what it covers. With the synonyms, it leads coding until judgments say more.
    description: str = ""
    synonyms: tuple[str, ...] = ()
    # Earlier codes whose judgments count for this one: a rename, a merge or a part of a split.
    formerly: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class CodingBrief:
    # Unset: the judgments' labels, or the model's.
    codes: tuple[Code, ...] = ()
    # Exactly one code an answer. Unset: whether that holds for the judgments.
    exclusive: bool | None = None


@dataclass(frozen=True, eq=False)
class CodingRoundRequest:
    collection: RoundCollection = RoundCollection()
    judgments: Judgments = Judgments()
    brief: CodingBrief = CodingBrief()
    # Without `inspected_rows` and `inspected_codes`: those are judgments.
    job: InspectionJob = InspectionJob()
    options: RoundOptions = RoundOptions()
    priors: PriorOptions = PriorOptions()
    opinions: Opinions | None = None
    study: StudyJob = StudyJob()


@dataclass(frozen=True, eq=False)
class CodingRound(RankedInspection):
    # Empty if the server did not keep the collection.
    collection_key: str = ""
    # Each is set if the options ask for it.
    scores: Scores | None = None
    model: TrainedModel | None = None
    overturns: Disagreements = Disagreements()
    # Those that stand open, since their order is not known.
    conflicts: Disagreements = Disagreements()
    # For each place in the ranking, a position in SELECTIONS.
    ranking_selections: Integers = no_rows()
    study: Study = Study()
