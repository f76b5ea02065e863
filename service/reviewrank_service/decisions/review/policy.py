"""One document's class and next review: MINECORE, and the look-ahead that improves on it.

MINECORE is from Oard, Sebastiani and Vinjumur (2019). Both methods walk the same tree of at most
two reviews. Beliefs in that tree are left unnormalised, so that each branch's costs already carry
its probability and nothing is divided by the chance of an impossible answer.

Everything that the kernels call is in this file, which keys their cache.
"""

from typing import NamedTuple, cast

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from reviewrank.values.arrays import NO, UNKNOWN, YES
from reviewrank.values.review import (
    CLASSIFIER,
    FORCED_REVIEW,
    FOUND_RESPONSIVE,
    LEARNING,
    LEFT_UNDECIDED,
    LOG,
    NO_REVIEW,
    NO_TEXT,
    PENDING,
    PRIVILEGE_RULE,
    PRIVILEGE_SCREEN,
    PRIVILEGED,
    PRIVILEGED_FAMILY,
    PRIVILEGED_TEXT,
    PRODUCE,
    RANDOM_DRAW,
    READ_ALL_FOUND,
    RELEASED,
    RESPONSIVE,
    REVIEWED,
    WITHHOLD,
    WORTH_REVIEW,
)
from reviewrank_service.compiled import Read, Read2, Write, Write2, inner, kernel

# Bits of a document's marks.
BLANK, FORCED, PULLED_IN, DRAWN, TEACHES = 1, 2, 4, 8, 16
SCREENED, LOGGED_FAMILY, LOGGED_TEXT = 32, 64, 128
UNDECIDED_RESPONSIVE, UNDECIDED_PRIVILEGED, PRODUCED, LOGGED = 256, 512, 1024, 2048
# Whoever has one of these is not produced without a privilege review.
SUSPECT = SCREENED | LOGGED_FAMILY | LOGGED_TEXT
UNDECIDED = UNDECIDED_RESPONSIVE | UNDECIDED_PRIVILEGED
# In place of a fixed next review: the policy chooses.
FREE = -1
# A penalty that outweighs any cost.
PROHIBITIVE = 1e18
# A review that only breaks even is not made, whichever way its saving was rounded.
_ROUNDING = 1e-12
# Numba compiles a function anew for each Python constant that it is given, but not for NumPy's.
_RESPONSIVE, _PRIVILEGED, _YES, _NO = cast(list[int], np.array([RESPONSIVE, PRIVILEGED, YES, NO]))
_UNMARKED = cast(int, np.int64(0))


class Settings(NamedTuple):
    """What holds for every document. Switches are 0 or 1, so that all fits one array."""

    review_responsive: float
    review_privileged: float
    produce_privileged: float
    produce_nonresponsive: float
    log_producible: float
    log_nonresponsive: float
    withhold_producible: float
    withhold_privileged: float
    responsive_sensitivity: float
    responsive_specificity: float
    privileged_sensitivity: float
    privileged_specificity: float
    minecore: float
    responsiveness_first: float
    privilege_given_responsive: float
    privilege: float = 1.0
    review_privilege_of_produced: float = 0.0
    read_all_found: float = 0.0
    money_left: float = np.inf
    reviews_left: float = np.inf
    # Lagrange multipliers. They steer decisions towards a budget or a recall, and are never paid.
    money_penalty: float = 0.0
    review_penalty: float = 0.0
    miss_penalty: float = 0.0

    def without_budget(self) -> "Settings":
        return self._replace(
            money_left=np.inf, reviews_left=np.inf, money_penalty=0.0, review_penalty=0.0
        )


_SETTINGS = len(Settings._fields)


class _Document(NamedTuple):
    responsive_price: float
    privileged_price: float
    # Its part in a review that its duplicates share.
    responsive_share: float
    privileged_share: float
    forced: bool
    suspect: bool


class _Belief(NamedTuple):
    responsive: float
    nonresponsive: float
    privileged: float
    unprivileged: float
    may_ask_responsive: bool
    may_ask_privileged: bool
    may_withhold: bool
    may_produce: bool
    # Whether the two above are heeded.
    guarded: bool


class Expectation(NamedTuple):
    """Expectations: the cost of errors, responsive documents withheld, and reviews to come."""

    error: float
    missed: float
    money: float
    reviews: float

    @property
    def cost(self) -> float:
        return self.error + self.money


@inner
def _prior(posteriors: Read2[np.floating], row: int, settings: Settings) -> _Belief:
    r, p = np.float64(posteriors[row, 0]), np.float64(posteriors[row, 1]) * settings.privilege
    return _Belief(r, 1 - r, p, 1 - p, True, bool(settings.privilege), True, True, True)


@inner
def _after(belief: _Belief, question: int, answer: int, settings: Settings) -> _Belief:
    """Bayes' rule. Whatever it leaves in doubt, a yes rules out the class that would defy it."""
    responsive, nonresponsive, privileged, unprivileged = belief[:4]
    may_ask_responsive, may_ask_privileged, may_withhold, may_produce, guarded = belief[4:]
    yes = answer == YES
    if question == RESPONSIVE:
        responsive *= (
            settings.responsive_sensitivity if yes else 1 - settings.responsive_sensitivity
        )
        nonresponsive *= (
            1 - settings.responsive_specificity if yes else settings.responsive_specificity
        )
        may_ask_responsive, may_withhold = False, may_withhold and not yes
    else:
        privileged *= (
            settings.privileged_sensitivity if yes else 1 - settings.privileged_sensitivity
        )
        unprivileged *= (
            1 - settings.privileged_specificity if yes else settings.privileged_specificity
        )
        may_ask_privileged, may_produce = False, not yes
    return _Belief(
        responsive, nonresponsive, privileged, unprivileged,
        may_ask_responsive, may_ask_privileged, may_withhold, may_produce, guarded,
    )  # fmt: skip


@inner
def _posterior(holds: float, fails: float, answer: int) -> float:
    """A reviewer outranks a classifier that thought the answer impossible."""
    return holds / (holds + fails) if holds + fails > 0 else float(answer)


@inner
def _knowing(prior: _Belief, responsive: int, privileged: int, settings: Settings) -> _Belief:
    """The normalised belief, given the answers so far."""
    belief, r, p = prior, prior.responsive, prior.privileged
    if responsive != UNKNOWN:
        belief = _after(belief, _RESPONSIVE, responsive, settings)
        r = _posterior(belief.responsive, belief.nonresponsive, responsive)
    if privileged != UNKNOWN:
        belief = _after(belief, _PRIVILEGED, privileged, settings)
        p = _posterior(belief.privileged, belief.unprivileged, privileged)
    return _Belief(r, 1 - r, p, 1 - p, *belief[4:])


@inner
def _pulled_in(belief: _Belief, must_read: bool) -> _Belief:
    """As good as responsive, so that only a required review still asks whether it is."""
    return _Belief(
        responsive=1.0,
        nonresponsive=0.0,
        privileged=belief.privileged,
        unprivileged=belief.unprivileged,
        may_ask_responsive=belief.may_ask_responsive and must_read,
        may_ask_privileged=belief.may_ask_privileged,
        may_withhold=False,
        may_produce=belief.may_produce,
        guarded=True,
    )


@inner
def _risks(belief: _Belief, settings: Settings) -> tuple[float, float, float]:
    """The expected cost of producing, logging and withholding."""
    producible = belief.responsive * belief.unprivileged
    privileged = belief.responsive * belief.privileged
    nonresponsive = belief.nonresponsive * (belief.privileged + belief.unprivileged)
    return (
        privileged * settings.produce_privileged + nonresponsive * settings.produce_nonresponsive,
        producible * settings.log_producible + nonresponsive * settings.log_nonresponsive,
        producible * settings.withhold_producible + privileged * settings.withhold_privileged,
    )


@inner
def _classify(belief: _Belief, settings: Settings) -> tuple[int, Expectation]:
    """Phase 1: the cheapest class. Ties go to produce, then log."""
    produce, log, withhold = _risks(belief, settings)
    best, error = LOG, log
    if not settings.privilege or (produce <= log and (belief.may_produce or not belief.guarded)):
        best, error = PRODUCE, produce
    missed = belief.responsive * (belief.privileged + belief.unprivileged)
    cheapest = withhold + settings.miss_penalty * missed < error
    if settings.read_all_found and belief.may_withhold and not belief.may_ask_responsive:
        cheapest = True
    if cheapest and (belief.may_withhold or not belief.guarded):
        return WITHHOLD, Expectation(withhold, missed, 0.0, 0.0)
    return best, Expectation(error, 0.0, 0.0, 0.0)


@inner
def _penalised(outcome: Expectation, settings: Settings) -> float:
    penalties = settings.money_penalty * outcome.money + settings.review_penalty * outcome.reviews
    return outcome.error + outcome.money + settings.miss_penalty * outcome.missed + penalties


@inner
def _cheaper(outcome: Expectation, other: Expectation, settings: Settings) -> bool:
    return _penalised(outcome, settings) < _penalised(other, settings) * (1 - _ROUNDING)


@inner
def _plus(one: Expectation, other: Expectation) -> Expectation:
    return Expectation(one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3])


@inner
def _price(question: int, document: _Document) -> float:
    return document.responsive_price if question == RESPONSIVE else document.privileged_price


@inner
def _fee(belief: _Belief, question: int, document: _Document) -> Expectation:
    chance = (belief.responsive + belief.nonresponsive) * (belief.privileged + belief.unprivileged)
    share = document.responsive_share if question == RESPONSIVE else document.privileged_share
    reviews = chance * share
    return Expectation(0.0, 0.0, reviews * _price(question, document), reviews)


@inner
def _is_open(belief: _Belief, question: int) -> bool:
    return belief.may_ask_responsive if question == RESPONSIVE else belief.may_ask_privileged


@inner
def _needs_privilege_review(
    belief: _Belief, best: int, document: _Document, settings: Settings
) -> bool:
    ruled = (bool(settings.review_privilege_of_produced) or document.suspect) and best == PRODUCE
    return belief.may_ask_privileged and (ruled or (document.forced and best != WITHHOLD))


@inner
def _finish(
    belief: _Belief, question: int, may_ask: bool, document: _Document, settings: Settings
) -> Expectation:
    """The better of classifying now and asking one last question; with privilege, phase 3."""
    best, now = _classify(belief, settings)
    if not (may_ask and _is_open(belief, question)):
        return now
    asked = _fee(belief, question, document)
    for answer in (_YES, _NO):
        asked = _plus(asked, _classify(_after(belief, question, answer, settings), settings)[1])
    needed = question == PRIVILEGED and _needs_privilege_review(belief, best, document, settings)
    return asked if needed or _cheaper(asked, now, settings) else now


@inner
def _review(
    belief: _Belief, question: int, go_on: bool, document: _Document, settings: Settings
) -> Expectation:
    """Ask `question` now and, if `go_on`, the other one after each answer that makes it pay."""
    other = PRIVILEGED if question == RESPONSIVE else RESPONSIVE
    outcome = _fee(belief, question, document)
    for answer in (_YES, _NO):
        answered = _after(belief, question, answer, settings)
        outcome = _plus(outcome, _finish(answered, other, go_on, document, settings))
    return outcome


@inner
def _phase_two(
    prior: _Belief, document: _Document, settings: Settings
) -> tuple[Expectation, Expectation]:
    """Skipping the review of responsiveness, and making it, judged before any privilege answer.

    MINECORE judges as if no privilege review could follow, and rules out no class.
    """
    looks_ahead = not settings.minecore
    prior = _Belief(*prior[:-1], looks_ahead)
    skipped = _finish(prior, _PRIVILEGED, looks_ahead, document, settings)
    return skipped, _review(prior, _RESPONSIVE, looks_ahead, document, settings)


@inner
def _choose(
    prior: _Belief,
    belief: _Belief,
    fixed: int,
    must_read: bool,
    document: _Document,
    settings: Settings,
) -> tuple[int, Expectation, Expectation, Expectation]:
    """The next review, what it leads to, and the outcomes without and with it that justify it."""
    best, now = _classify(belief, settings)
    needed = _needs_privilege_review(belief, best, document, settings)
    both = _price(_RESPONSIVE, document) + _price(_PRIVILEGED, document)
    affords_both = both <= settings.money_left and settings.reviews_left >= 2
    # With money for one review only, one that is required comes first.
    may_open = affords_both or not needed

    skipped = made = now
    past_its_turn = settings.responsiveness_first and not belief.may_ask_privileged
    if belief.may_ask_responsive and (settings.minecore or past_its_turn):
        skipped, made = _phase_two(prior, document, settings)
        may_open &= _cheaper(made, skipped, settings)
    must_open = must_read or (settings.minecore and may_open)
    if fixed == FREE and belief.may_ask_responsive and must_open:
        fixed = RESPONSIVE

    # P(privileged | responsive) does not say how a document that is not responsive would be
    # answered, so with it no plan counts on a privilege answer to guide the other review.
    in_order = (
        settings.minecore or settings.responsiveness_first or settings.privilege_given_responsive
    )
    step, outcome = NO_REVIEW, now
    for question in (_RESPONSIVE, _PRIVILEGED):
        allowed = fixed == question or (fixed == FREE and (may_open or question == PRIVILEGED))
        if question == PRIVILEGED and settings.read_all_found and belief.may_ask_responsive:
            allowed = False
        affordable = _price(question, document) <= settings.money_left
        if allowed and _is_open(belief, question) and affordable and settings.reviews_left >= 1:
            go_on = affords_both and (question == RESPONSIVE or not in_order)
            asked = _review(belief, question, go_on, document, settings)
            must = fixed == question or (needed and step == NO_REVIEW)
            if must or _cheaper(asked, outcome, settings):
                step, outcome = question, asked
    if settings.minecore and step == RESPONSIVE:
        return step, outcome, skipped, made
    return step, outcome, now, outcome


@inner
def _or(column: Read[np.generic], row: int, default: float) -> float:
    """A column that the job does not use is empty."""
    return float(column[row]) if len(column) else default


@inner
def _document(
    cost_factors: Read2[np.float64],
    shares: Read2[np.float64],
    row: int,
    mark: int,
    settings: Settings,
) -> _Document:
    factors = (cost_factors[row, 0], cost_factors[row, 1]) if len(cost_factors) else (1.0, 1.0)
    parts = (shares[row, 0], shares[row, 1]) if len(shares) else (1.0, 1.0)
    return _Document(
        settings.review_responsive * factors[0], settings.review_privileged * factors[1],
        parts[0], parts[1], mark & (BLANK | FORCED) != 0, mark & SUSPECT != 0,
    )  # fmt: skip


@inner
def _is_demanded(mark: int, fixed: int, document: _Document, settings: Settings) -> bool:
    """A round's own wishes lapse where the budget cannot pay for them. Counsel's never do."""
    affordable = document.responsive_price <= settings.money_left and settings.reviews_left >= 1
    wished = mark & (DRAWN | TEACHES) != 0 and mark & UNDECIDED_RESPONSIVE == 0
    return wished and affordable and fixed != NO_REVIEW and fixed != PRIVILEGED


@inner
def _privilege_reason(mark: int) -> int:
    if mark & SCREENED:
        return PRIVILEGE_SCREEN
    if mark & LOGGED_FAMILY:
        return PRIVILEGED_FAMILY
    return PRIVILEGED_TEXT if mark & LOGGED_TEXT else PRIVILEGE_RULE


@kernel
def decide(
    posteriors: Read2[np.floating],
    responsive: Read[np.int8],
    privileged: Read[np.int8],
    cost_factors: Read2[np.float64],
    shares: Read2[np.float64],
    marks: Read[np.int16],
    fixed_steps: Read[np.int8],
    packed: Read[np.float64],
    classes: Write[np.int8],
    decisions: Write[np.int8],
    steps: Write[np.int8],
    reasons: Write[np.int8],
    risks: Write2[np.floating],
    savings: Write[np.floating],
    prospects: Write2[np.float64],
) -> tuple[float, float, float, float]:
    """Fills the writable columns, and returns the sum of the documents' outcomes."""
    settings = Settings(*to_fixed_tuple(packed, _SETTINGS))
    total = Expectation(0.0, 0.0, 0.0, 0.0)
    for row in range(len(posteriors)):
        mark, fixed = int(_or(marks, row, 0)), int(_or(fixed_steps, row, FREE))
        document = _document(cost_factors, shares, row, mark, settings)
        answers = int(_or(responsive, row, UNKNOWN)), int(_or(privileged, row, UNKNOWN))
        belief = prior = _prior(posteriors, row, settings)
        if max(answers) != UNKNOWN:
            belief = _knowing(prior, answers[0], answers[1], settings)
        demanded = belief.may_ask_responsive and _is_demanded(mark, fixed, document, settings)
        unfound = bool(settings.read_all_found) and belief.may_ask_responsive
        if mark & PULLED_IN:
            # It goes out in any case, but counts as found only if someone reads it.
            unfound &= belief.responsive > 0.5
            belief = _pulled_in(belief, document.forced or demanded or unfound)

        best, outcome = _classify(belief, settings)
        risks[row, PRODUCE], risks[row, LOG], risks[row, WITHHOLD] = _risks(belief, settings)
        unfound &= best != WITHHOLD
        must_read = demanded or unfound or (document.forced and belief.may_ask_responsive)
        suspect = _needs_privilege_review(belief, best, document, settings)
        step, without, within = NO_REVIEW, outcome, outcome
        # Most documents are at less risk than any review costs.
        share = min(document.responsive_share, document.privileged_share)
        least = min(document.responsive_price, document.privileged_price)
        fee = Expectation(0.0, 0.0, least * share, share)
        if mark & (UNDECIDED | PRODUCED | LOGGED):
            # No review that the plan could ask for would move it.
            if mark & (PRODUCED | LOGGED):
                best = PRODUCE if mark & PRODUCED else LOG
            elif mark & UNDECIDED_PRIVILEGED and best == PRODUCE:
                best = LOG
            # Whoever settles an undecided document should get it right, and is not billed again.
            error = np.float64(risks[row, best]) if mark & (PRODUCED | LOGGED) else 0.0
            outcome = Expectation(error, 0.0, 0.0, 0.0)
            without = outcome
            if demanded:
                step, outcome = RESPONSIVE, _plus(outcome, _fee(belief, _RESPONSIVE, document))
            within = outcome
        elif (
            must_read
            or suspect
            or fixed > NO_REVIEW
            or answers[1] != UNKNOWN
            or _cheaper(fee, outcome, settings)
        ):
            step, outcome, without, within = _choose(
                prior, belief, fixed, must_read, document, settings
            )

        pending = must_read or suspect or step != NO_REVIEW
        if mark & (PRODUCED | LOGGED) and not demanded:
            reason, pending = RELEASED, False
        elif mark & UNDECIDED and not demanded:
            reason, pending = LEFT_UNDECIDED, True
        elif demanded and step == RESPONSIVE:
            reason = RANDOM_DRAW if mark & DRAWN else LEARNING
        elif document.forced and (must_read or suspect):
            reason = NO_TEXT if mark & BLANK else FORCED_REVIEW
        elif suspect:
            reason = _privilege_reason(mark)
        elif unfound:
            reason = READ_ALL_FOUND
        elif step == NO_REVIEW:
            reason = CLASSIFIER if max(answers) == UNKNOWN else REVIEWED
        elif not belief.may_withhold and risks[row, WITHHOLD] < risks[row, best]:
            reason = FOUND_RESPONSIVE
        else:
            reason = WORTH_REVIEW
        classes[row], steps[row], reasons[row] = best, step, reason
        decisions[row] = PENDING if pending else best
        savings[row] = without.error - within.error - within.money
        if len(prospects):
            prospects[row, 0] = _penalised(without, settings) - _penalised(within, settings)
            prospects[row, 1], prospects[row, 2] = outcome.money, outcome.reviews
        total = _plus(total, outcome)
    return total.error, total.missed, total.money, total.reviews


@kernel
def baselines(
    posteriors: Read2[np.floating],
    responsive: Read[np.int8],
    privileged: Read[np.int8],
    cost_factors: Read2[np.float64],
    shares: Read2[np.float64],
    packed: Read[np.float64],
    chances_of_no: Write[np.float64],
) -> tuple[float, float, float]:
    """Expected responsive documents, and costs of fully automatic and fully manual review.

    Each document is taken alone. `chances_of_no`, unless empty, gets what families need.
    """
    settings = Settings(*to_fixed_tuple(packed, _SETTINGS))
    expected_responsive = automatic = manual = 0.0
    for row in range(len(posteriors)):
        document = _document(cost_factors, shares, row, _UNMARKED, settings)
        answers = int(_or(responsive, row, UNKNOWN)), int(_or(privileged, row, UNKNOWN))
        prior = _prior(posteriors, row, settings)
        belief = _knowing(prior, answers[0], answers[1], settings)
        expected_responsive += belief.responsive
        automatic += _risks(belief, settings)[_classify(prior, settings)[0]]
        found = _after(belief, _RESPONSIVE, _YES, settings)
        manual += _fee(belief, _RESPONSIVE, document).money
        manual += _risks(_after(belief, _RESPONSIVE, _NO, settings), settings)[WITHHOLD]
        if settings.privilege:
            manual += (
                _fee(found, _PRIVILEGED, document).money
                + _risks(_after(found, _PRIVILEGED, _YES, settings), settings)[LOG]
                + _risks(_after(found, _PRIVILEGED, _NO, settings), settings)[PRODUCE]
            )
        else:
            manual += _risks(found, settings)[PRODUCE]
        if len(chances_of_no):
            chances_of_no[row] = 1 - found.responsive - found.nonresponsive
    return expected_responsive, automatic, manual
