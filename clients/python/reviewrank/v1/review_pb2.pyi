from reviewrank.v1 import arrays_pb2 as _arrays_pb2
from reviewrank.v1 import costs_pb2 as _costs_pb2
from reviewrank.v1 import evidence_pb2 as _evidence_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReviewMethod(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REVIEW_METHOD_UNSPECIFIED: _ClassVar[ReviewMethod]
    REVIEW_METHOD_LOOK_AHEAD: _ClassVar[ReviewMethod]
    REVIEW_METHOD_MINECORE: _ClassVar[ReviewMethod]

class Question(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    QUESTION_UNSPECIFIED: _ClassVar[Question]
    QUESTION_RESPONSIVE: _ClassVar[Question]
    QUESTION_PRIVILEGED: _ClassVar[Question]

class Rule(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RULE_UNSPECIFIED: _ClassVar[Rule]
    RULE_FORCED_REVIEW: _ClassVar[Rule]
    RULE_REVIEW_PRIVILEGE_OF_PRODUCED: _ClassVar[Rule]
    RULE_MINIMUM_RECALL: _ClassVar[Rule]
    RULE_READ_ALL_FOUND: _ClassVar[Rule]
    RULE_PRIVILEGE_SCREEN: _ClassVar[Rule]

class Decision(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DECISION_PRODUCE: _ClassVar[Decision]
    DECISION_LOG: _ClassVar[Decision]
    DECISION_WITHHOLD: _ClassVar[Decision]
    DECISION_PENDING: _ClassVar[Decision]
    DECISION_NONE: _ClassVar[Decision]

class Review(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REVIEW_NONE: _ClassVar[Review]
    REVIEW_RESPONSIVE: _ClassVar[Review]
    REVIEW_PRIVILEGED: _ClassVar[Review]

class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REASON_CLASSIFIER: _ClassVar[Reason]
    REASON_REVIEWED: _ClassVar[Reason]
    REASON_WORTH_REVIEW: _ClassVar[Reason]
    REASON_FOUND_RESPONSIVE: _ClassVar[Reason]
    REASON_DUPLICATE: _ClassVar[Reason]
    REASON_FAMILY: _ClassVar[Reason]
    REASON_NO_TEXT: _ClassVar[Reason]
    REASON_FORCED_REVIEW: _ClassVar[Reason]
    REASON_PRIVILEGE_RULE: _ClassVar[Reason]
    REASON_MINIMUM_RECALL: _ClassVar[Reason]
    REASON_OVER_BUDGET: _ClassVar[Reason]
    REASON_UNDECIDED: _ClassVar[Reason]
    REASON_READ_ALL_FOUND: _ClassVar[Reason]
    REASON_RANDOM_DRAW: _ClassVar[Reason]
    REASON_LEARNING: _ClassVar[Reason]
    REASON_PRIVILEGE_SCREEN: _ClassVar[Reason]
    REASON_PRIVILEGED_FAMILY: _ClassVar[Reason]
    REASON_PRIVILEGED_TEXT: _ClassVar[Reason]
    REASON_RELEASED: _ClassVar[Reason]
REVIEW_METHOD_UNSPECIFIED: ReviewMethod
REVIEW_METHOD_LOOK_AHEAD: ReviewMethod
REVIEW_METHOD_MINECORE: ReviewMethod
QUESTION_UNSPECIFIED: Question
QUESTION_RESPONSIVE: Question
QUESTION_PRIVILEGED: Question
RULE_UNSPECIFIED: Rule
RULE_FORCED_REVIEW: Rule
RULE_REVIEW_PRIVILEGE_OF_PRODUCED: Rule
RULE_MINIMUM_RECALL: Rule
RULE_READ_ALL_FOUND: Rule
RULE_PRIVILEGE_SCREEN: Rule
DECISION_PRODUCE: Decision
DECISION_LOG: Decision
DECISION_WITHHOLD: Decision
DECISION_PENDING: Decision
DECISION_NONE: Decision
REVIEW_NONE: Review
REVIEW_RESPONSIVE: Review
REVIEW_PRIVILEGED: Review
REASON_CLASSIFIER: Reason
REASON_REVIEWED: Reason
REASON_WORTH_REVIEW: Reason
REASON_FOUND_RESPONSIVE: Reason
REASON_DUPLICATE: Reason
REASON_FAMILY: Reason
REASON_NO_TEXT: Reason
REASON_FORCED_REVIEW: Reason
REASON_PRIVILEGE_RULE: Reason
REASON_MINIMUM_RECALL: Reason
REASON_OVER_BUDGET: Reason
REASON_UNDECIDED: Reason
REASON_READ_ALL_FOUND: Reason
REASON_RANDOM_DRAW: Reason
REASON_LEARNING: Reason
REASON_PRIVILEGE_SCREEN: Reason
REASON_PRIVILEGED_FAMILY: Reason
REASON_PRIVILEGED_TEXT: Reason
REASON_RELEASED: Reason

class Reviewer(_message.Message):
    __slots__ = ("sensitivity", "specificity")
    SENSITIVITY_FIELD_NUMBER: _ClassVar[int]
    SPECIFICITY_FIELD_NUMBER: _ClassVar[int]
    sensitivity: float
    specificity: float
    def __init__(self, sensitivity: _Optional[float] = ..., specificity: _Optional[float] = ...) -> None: ...

class Budget(_message.Message):
    __slots__ = ("money", "reviews")
    MONEY_FIELD_NUMBER: _ClassVar[int]
    REVIEWS_FIELD_NUMBER: _ClassVar[int]
    money: float
    reviews: int
    def __init__(self, money: _Optional[float] = ..., reviews: _Optional[int] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ("forced_review", "review_privilege_of_produced", "minimum_recall", "read_all_found", "privilege_screen")
    FORCED_REVIEW_FIELD_NUMBER: _ClassVar[int]
    REVIEW_PRIVILEGE_OF_PRODUCED_FIELD_NUMBER: _ClassVar[int]
    MINIMUM_RECALL_FIELD_NUMBER: _ClassVar[int]
    READ_ALL_FOUND_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_SCREEN_FIELD_NUMBER: _ClassVar[int]
    forced_review: _arrays_pb2.Flags
    review_privilege_of_produced: bool
    minimum_recall: float
    read_all_found: bool
    privilege_screen: _arrays_pb2.Flags
    def __init__(self, forced_review: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ..., review_privilege_of_produced: bool = ..., minimum_recall: _Optional[float] = ..., read_all_found: bool = ..., privilege_screen: _Optional[_Union[_arrays_pb2.Flags, _Mapping]] = ...) -> None: ...

class ReviewJob(_message.Message):
    __slots__ = ("costs", "cost_preset", "method", "responsiveness_first", "responsive", "privileged", "responsiveness_reviewer", "privilege_reviewer", "families", "duplicates", "review_cost_factors", "budget", "rules", "learning", "budget_curve", "privilege", "released", "file_hashes")
    COSTS_FIELD_NUMBER: _ClassVar[int]
    COST_PRESET_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVENESS_FIRST_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGED_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVENESS_REVIEWER_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_REVIEWER_FIELD_NUMBER: _ClassVar[int]
    FAMILIES_FIELD_NUMBER: _ClassVar[int]
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    REVIEW_COST_FACTORS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    LEARNING_FIELD_NUMBER: _ClassVar[int]
    BUDGET_CURVE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    FILE_HASHES_FIELD_NUMBER: _ClassVar[int]
    costs: _costs_pb2.Costs
    cost_preset: str
    method: ReviewMethod
    responsiveness_first: bool
    responsive: _arrays_pb2.Integers
    privileged: _arrays_pb2.Integers
    responsiveness_reviewer: Reviewer
    privilege_reviewer: Reviewer
    families: _arrays_pb2.Integers
    duplicates: _arrays_pb2.Integers
    review_cost_factors: _arrays_pb2.Floats
    budget: Budget
    rules: Rules
    learning: bool
    budget_curve: bool
    privilege: bool
    released: _arrays_pb2.Integers
    file_hashes: _arrays_pb2.Integers
    def __init__(self, costs: _Optional[_Union[_costs_pb2.Costs, _Mapping]] = ..., cost_preset: _Optional[str] = ..., method: _Optional[_Union[ReviewMethod, str]] = ..., responsiveness_first: bool = ..., responsive: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., privileged: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., responsiveness_reviewer: _Optional[_Union[Reviewer, _Mapping]] = ..., privilege_reviewer: _Optional[_Union[Reviewer, _Mapping]] = ..., families: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., duplicates: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., review_cost_factors: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., budget: _Optional[_Union[Budget, _Mapping]] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ..., learning: bool = ..., budget_curve: bool = ..., privilege: bool = ..., released: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., file_hashes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class ReviewTotals(_message.Message):
    __slots__ = ("expected_cost", "expected_error_cost", "expected_review_cost", "spent", "fully_manual_cost", "fully_automatic_cost", "expected_recall", "expected_reviews", "evidence", "produced_unread", "expected_privileged_unread")
    EXPECTED_COST_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_ERROR_COST_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVIEW_COST_FIELD_NUMBER: _ClassVar[int]
    SPENT_FIELD_NUMBER: _ClassVar[int]
    FULLY_MANUAL_COST_FIELD_NUMBER: _ClassVar[int]
    FULLY_AUTOMATIC_COST_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_RECALL_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVIEWS_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    PRODUCED_UNREAD_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_PRIVILEGED_UNREAD_FIELD_NUMBER: _ClassVar[int]
    expected_cost: float
    expected_error_cost: float
    expected_review_cost: float
    spent: float
    fully_manual_cost: float
    fully_automatic_cost: float
    expected_recall: float
    expected_reviews: float
    evidence: _evidence_pb2.Evidence
    produced_unread: int
    expected_privileged_unread: float
    def __init__(self, expected_cost: _Optional[float] = ..., expected_error_cost: _Optional[float] = ..., expected_review_cost: _Optional[float] = ..., spent: _Optional[float] = ..., fully_manual_cost: _Optional[float] = ..., fully_automatic_cost: _Optional[float] = ..., expected_recall: _Optional[float] = ..., expected_reviews: _Optional[float] = ..., evidence: _Optional[_Union[_evidence_pb2.Evidence, str]] = ..., produced_unread: _Optional[int] = ..., expected_privileged_unread: _Optional[float] = ...) -> None: ...

class ReviewCounts(_message.Message):
    __slots__ = ("produce", "log", "withhold", "pending", "responsiveness_done", "privilege_done", "responsiveness_due", "privilege_due")
    PRODUCE_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    WITHHOLD_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVENESS_DONE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_DONE_FIELD_NUMBER: _ClassVar[int]
    RESPONSIVENESS_DUE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_DUE_FIELD_NUMBER: _ClassVar[int]
    produce: int
    log: int
    withhold: int
    pending: int
    responsiveness_done: int
    privilege_done: int
    responsiveness_due: int
    privilege_due: int
    def __init__(self, produce: _Optional[int] = ..., log: _Optional[int] = ..., withhold: _Optional[int] = ..., pending: _Optional[int] = ..., responsiveness_done: _Optional[int] = ..., privilege_done: _Optional[int] = ..., responsiveness_due: _Optional[int] = ..., privilege_due: _Optional[int] = ...) -> None: ...

class RuleCost(_message.Message):
    __slots__ = ("rule", "extra_cost", "extra_reviews", "met")
    RULE_FIELD_NUMBER: _ClassVar[int]
    EXTRA_COST_FIELD_NUMBER: _ClassVar[int]
    EXTRA_REVIEWS_FIELD_NUMBER: _ClassVar[int]
    MET_FIELD_NUMBER: _ClassVar[int]
    rule: Rule
    extra_cost: float
    extra_reviews: float
    met: bool
    def __init__(self, rule: _Optional[_Union[Rule, str]] = ..., extra_cost: _Optional[float] = ..., extra_reviews: _Optional[float] = ..., met: bool = ...) -> None: ...

class BudgetCurve(_message.Message):
    __slots__ = ("money", "reviews", "expected_costs")
    MONEY_FIELD_NUMBER: _ClassVar[int]
    REVIEWS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_COSTS_FIELD_NUMBER: _ClassVar[int]
    money: _arrays_pb2.Floats
    reviews: _arrays_pb2.Floats
    expected_costs: _arrays_pb2.Floats
    def __init__(self, money: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., reviews: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., expected_costs: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ...) -> None: ...

class Copies(_message.Message):
    __slots__ = ("rows", "sources")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    rows: _arrays_pb2.Integers
    sources: _arrays_pb2.Integers
    def __init__(self, rows: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., sources: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class Conflicts(_message.Message):
    __slots__ = ("said_yes", "said_no", "questions")
    SAID_YES_FIELD_NUMBER: _ClassVar[int]
    SAID_NO_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    said_yes: _arrays_pb2.Integers
    said_no: _arrays_pb2.Integers
    questions: _arrays_pb2.Integers
    def __init__(self, said_yes: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., said_no: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., questions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ...) -> None: ...

class ReviewPlan(_message.Message):
    __slots__ = ("decisions", "provisional", "next_reviews", "risks", "expected_savings", "queue", "batch", "totals", "batch_question", "own_decisions", "reasons", "counts", "rule_costs", "budget_curve", "copies", "copy_conflicts")
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_REVIEWS_FIELD_NUMBER: _ClassVar[int]
    RISKS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_SAVINGS_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    BATCH_QUESTION_FIELD_NUMBER: _ClassVar[int]
    OWN_DECISIONS_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    RULE_COSTS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_CURVE_FIELD_NUMBER: _ClassVar[int]
    COPIES_FIELD_NUMBER: _ClassVar[int]
    COPY_CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    decisions: _arrays_pb2.Integers
    provisional: _arrays_pb2.Integers
    next_reviews: _arrays_pb2.Integers
    risks: _arrays_pb2.Floats
    expected_savings: _arrays_pb2.Floats
    queue: _arrays_pb2.Integers
    batch: _arrays_pb2.Integers
    totals: ReviewTotals
    batch_question: Question
    own_decisions: _arrays_pb2.Integers
    reasons: _arrays_pb2.Integers
    counts: ReviewCounts
    rule_costs: _containers.RepeatedCompositeFieldContainer[RuleCost]
    budget_curve: BudgetCurve
    copies: Copies
    copy_conflicts: Conflicts
    def __init__(self, decisions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., provisional: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., next_reviews: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., risks: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., expected_savings: _Optional[_Union[_arrays_pb2.Floats, _Mapping]] = ..., queue: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., batch: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., totals: _Optional[_Union[ReviewTotals, _Mapping]] = ..., batch_question: _Optional[_Union[Question, str]] = ..., own_decisions: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., reasons: _Optional[_Union[_arrays_pb2.Integers, _Mapping]] = ..., counts: _Optional[_Union[ReviewCounts, _Mapping]] = ..., rule_costs: _Optional[_Iterable[_Union[RuleCost, _Mapping]]] = ..., budget_curve: _Optional[_Union[BudgetCurve, _Mapping]] = ..., copies: _Optional[_Union[Copies, _Mapping]] = ..., copy_conflicts: _Optional[_Union[Conflicts, _Mapping]] = ...) -> None: ...
