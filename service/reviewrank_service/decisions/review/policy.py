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
    LOG,
    NO_REVIEW,
    NO_TEXT,
    PENDING,
    PRIVILEGE_RULE,
    PRIVILEGED,
    PRODUCE,
    RESPONSIVE,
    REVIEWED,
    WITHHOLD,
    WORTH_REVIEW,
)
from reviewrank_service.compiled import Read, Read2, Write, Write2, inner, kernel

# Bits of a document's marks.
BLANK, FORCED, PULLED_IN = 1, 2, 4
# In place of a fixed next review: the policy chooses.
FREE = -1
# A review that only breaks even is not made, whichever way its saving was rounded.
_ROUNDING = 1e-12
# Numba compiles a function anew for each Python constant that it is given, but not for NumPy's.
_RESPONSIVE, _PRIVILEGED, _YES, _NO = cast(list[int], np.array([RESPONSIVE, PRIVILEGED, YES, NO]))


class Terms(NamedTuple):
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
    review_privilege_of_produced: float = 0.0
    money_left: float = np.inf
    reviews_left: float = np.inf
    # Lagrange multipliers. They steer decisions towards a budget or a recall, and are never paid.
    money_penalty: float = 0.0
    review_penalty: float = 0.0
    miss_penalty: float = 0.0

    def without_budget(self) -> "Terms":
        return self._replace(
            money_left=np.inf, reviews_left=np.inf, money_penalty=0.0, review_penalty=0.0
        )


_TERMS = len(Terms._fields)


class _Document(NamedTuple):
    cost_factor: float
    # Its part in a review that its duplicates share.
    share: float
    forced: bool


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


class Outcome(NamedTuple):
    """Expectations: the cost of errors, responsive documents withheld, and reviews to come."""

    error: float
    missed: float
    money: float
    reviews: float

    @property
    def cost(self) -> float:
        return self.error + self.money


@inner
def _belief(r: float, p: float) -> _Belief:
    return _Belief(r, 1 - r, p, 1 - p, True, True, True, True, True)


@inner
def _after(belief: _Belief, question: int, answer: int, terms: Terms) -> _Belief:
    """Bayes' rule. Whatever it leaves in doubt, a yes rules out the class that would defy it."""
    responsive, nonresponsive, privileged, unprivileged = belief[:4]
    may_ask_responsive, may_ask_privileged, may_withhold, may_produce, guarded = belief[4:]
    yes = answer == YES
    if question == RESPONSIVE:
        responsive *= terms.responsive_sensitivity if yes else 1 - terms.responsive_sensitivity
        nonresponsive *= 1 - terms.responsive_specificity if yes else terms.responsive_specificity
        may_ask_responsive, may_withhold = False, may_withhold and not yes
    else:
        privileged *= terms.privileged_sensitivity if yes else 1 - terms.privileged_sensitivity
        unprivileged *= 1 - terms.privileged_specificity if yes else terms.privileged_specificity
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
def _knowing(prior: _Belief, responsive: int, privileged: int, terms: Terms) -> _Belief:
    """The normalised belief, given the answers so far."""
    belief, r, p = prior, prior.responsive, prior.privileged
    if responsive != UNKNOWN:
        belief = _after(belief, _RESPONSIVE, responsive, terms)
        r = _posterior(belief.responsive, belief.nonresponsive, responsive)
    if privileged != UNKNOWN:
        belief = _after(belief, _PRIVILEGED, privileged, terms)
        p = _posterior(belief.privileged, belief.unprivileged, privileged)
    return _Belief(r, 1 - r, p, 1 - p, *belief[4:])


@inner
def _pulled_in(belief: _Belief, forced: bool) -> _Belief:
    """As good as responsive, so that only a forced review still asks whether it is."""
    return _Belief(
        responsive=1.0,
        nonresponsive=0.0,
        privileged=belief.privileged,
        unprivileged=belief.unprivileged,
        may_ask_responsive=belief.may_ask_responsive and forced,
        may_ask_privileged=belief.may_ask_privileged,
        may_withhold=False,
        may_produce=belief.may_produce,
        guarded=True,
    )


@inner
def _risks(belief: _Belief, terms: Terms) -> tuple[float, float, float]:
    """The expected cost of producing, logging and withholding."""
    producible = belief.responsive * belief.unprivileged
    privileged = belief.responsive * belief.privileged
    nonresponsive = belief.nonresponsive * (belief.privileged + belief.unprivileged)
    return (
        privileged * terms.produce_privileged + nonresponsive * terms.produce_nonresponsive,
        producible * terms.log_producible + nonresponsive * terms.log_nonresponsive,
        producible * terms.withhold_producible + privileged * terms.withhold_privileged,
    )


@inner
def _classify(belief: _Belief, terms: Terms) -> tuple[int, Outcome]:
    """Phase 1: the cheapest class. Ties go to produce, then log."""
    produce, log, withhold = _risks(belief, terms)
    best, error = LOG, log
    if produce <= log and (belief.may_produce or not belief.guarded):
        best, error = PRODUCE, produce
    missed = belief.responsive * (belief.privileged + belief.unprivileged)
    if withhold + terms.miss_penalty * missed < error and (
        belief.may_withhold or not belief.guarded
    ):
        return WITHHOLD, Outcome(withhold, missed, 0.0, 0.0)
    return best, Outcome(error, 0.0, 0.0, 0.0)


@inner
def _penalised(outcome: Outcome, terms: Terms) -> float:
    penalties = terms.money_penalty * outcome.money + terms.review_penalty * outcome.reviews
    return outcome.error + outcome.money + terms.miss_penalty * outcome.missed + penalties


@inner
def _cheaper(outcome: Outcome, other: Outcome, terms: Terms) -> bool:
    return _penalised(outcome, terms) < _penalised(other, terms) * (1 - _ROUNDING)


@inner
def _plus(one: Outcome, other: Outcome) -> Outcome:
    return Outcome(one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3])


@inner
def _price(question: int, document: _Document, terms: Terms) -> float:
    cost = terms.review_responsive if question == RESPONSIVE else terms.review_privileged
    return cost * document.cost_factor


@inner
def _fee(belief: _Belief, question: int, document: _Document, terms: Terms) -> Outcome:
    chance = (belief.responsive + belief.nonresponsive) * (belief.privileged + belief.unprivileged)
    reviews = chance * document.share
    return Outcome(0.0, 0.0, reviews * _price(question, document, terms), reviews)


@inner
def _is_open(belief: _Belief, question: int) -> bool:
    return belief.may_ask_responsive if question == RESPONSIVE else belief.may_ask_privileged


@inner
def _needs_privilege_review(belief: _Belief, best: int, document: _Document, terms: Terms) -> bool:
    ruled = bool(terms.review_privilege_of_produced) and best == PRODUCE
    return belief.may_ask_privileged and (ruled or (document.forced and best != WITHHOLD))


@inner
def _finish(
    belief: _Belief, question: int, may_ask: bool, document: _Document, terms: Terms
) -> Outcome:
    """The better of classifying now and asking one last question; with privilege, phase 3."""
    best, now = _classify(belief, terms)
    if not (may_ask and _is_open(belief, question)):
        return now
    asked = _fee(belief, question, document, terms)
    for answer in (_YES, _NO):
        asked = _plus(asked, _classify(_after(belief, question, answer, terms), terms)[1])
    needed = question == PRIVILEGED and _needs_privilege_review(belief, best, document, terms)
    return asked if needed or _cheaper(asked, now, terms) else now


@inner
def _review(
    belief: _Belief, question: int, go_on: bool, document: _Document, terms: Terms
) -> Outcome:
    """Ask `question` now and, if `go_on`, the other one after each answer that makes it pay."""
    other = PRIVILEGED if question == RESPONSIVE else RESPONSIVE
    outcome = _fee(belief, question, document, terms)
    for answer in (_YES, _NO):
        answered = _after(belief, question, answer, terms)
        outcome = _plus(outcome, _finish(answered, other, go_on, document, terms))
    return outcome


@inner
def _phase_two(prior: _Belief, document: _Document, terms: Terms) -> tuple[Outcome, Outcome]:
    """Skipping the review of responsiveness, and making it, judged before any privilege answer.

    MINECORE judges as if no privilege review could follow, and rules out no class.
    """
    looks_ahead = not terms.minecore
    prior = _Belief(*prior[:-1], looks_ahead)
    skipped = _finish(prior, _PRIVILEGED, looks_ahead, document, terms)
    return skipped, _review(prior, _RESPONSIVE, looks_ahead, document, terms)


@inner
def _choose(
    prior: _Belief, belief: _Belief, fixed: int, document: _Document, terms: Terms
) -> tuple[int, Outcome, Outcome, Outcome]:
    """The next review, what it leads to, and the outcomes without and with it that justify it."""
    best, now = _classify(belief, terms)
    needed = _needs_privilege_review(belief, best, document, terms)
    both = _price(_RESPONSIVE, document, terms) + _price(_PRIVILEGED, document, terms)
    affords_both = both <= terms.money_left and terms.reviews_left >= 2
    # With money for one review only, one that is required comes first.
    may_open = affords_both or not needed

    skipped = made = now
    past_its_turn = terms.responsiveness_first and not belief.may_ask_privileged
    if belief.may_ask_responsive and (terms.minecore or past_its_turn):
        skipped, made = _phase_two(prior, document, terms)
        may_open &= _cheaper(made, skipped, terms)
    must_open = document.forced or (terms.minecore and may_open)
    if fixed == FREE and belief.may_ask_responsive and must_open:
        fixed = RESPONSIVE

    # P(privileged | responsive) does not say how a document that is not responsive would be
    # answered, so with it no plan counts on a privilege answer to guide the other review.
    in_order = terms.minecore or terms.responsiveness_first or terms.privilege_given_responsive
    step, outcome = NO_REVIEW, now
    for question in (_RESPONSIVE, _PRIVILEGED):
        allowed = fixed == question or (fixed == FREE and (may_open or question == PRIVILEGED))
        affordable = _price(question, document, terms) <= terms.money_left
        if allowed and _is_open(belief, question) and affordable and terms.reviews_left >= 1:
            go_on = affords_both and (question == RESPONSIVE or not in_order)
            asked = _review(belief, question, go_on, document, terms)
            must = fixed == question or (needed and step == NO_REVIEW)
            if must or _cheaper(asked, outcome, terms):
                step, outcome = question, asked
    if terms.minecore and step == RESPONSIVE:
        return step, outcome, skipped, made
    return step, outcome, now, outcome


@inner
def _or(column: Read[np.generic], row: int, default: float) -> float:
    """A column that the job does not use is empty."""
    return float(column[row]) if len(column) else default


@kernel
def decide(
    posteriors: Read2[np.floating],
    responsive: Read[np.int8],
    privileged: Read[np.int8],
    cost_factors: Read[np.float64],
    shares: Read[np.float64],
    marks: Read[np.int8],
    fixed_steps: Read[np.int8],
    settings: Read[np.float64],
    classes: Write[np.int8],
    decisions: Write[np.int8],
    steps: Write[np.int8],
    reasons: Write[np.int8],
    risks: Write2[np.floating],
    savings: Write[np.floating],
    prospects: Write2[np.float64],
) -> tuple[float, float, float, float]:
    """Fills the writable columns, and returns the sum of the documents' outcomes."""
    terms = Terms(*to_fixed_tuple(settings, _TERMS))
    total = Outcome(0.0, 0.0, 0.0, 0.0)
    for row in range(len(posteriors)):
        mark, fixed = int(_or(marks, row, 0)), int(_or(fixed_steps, row, FREE))
        forced = mark & (BLANK | FORCED) != 0
        document = _Document(_or(cost_factors, row, 1.0), _or(shares, row, 1.0), forced)
        answers = int(_or(responsive, row, UNKNOWN)), int(_or(privileged, row, UNKNOWN))
        belief = prior = _belief(np.float64(posteriors[row, 0]), np.float64(posteriors[row, 1]))
        if max(answers) != UNKNOWN:
            belief = _knowing(prior, answers[0], answers[1], terms)
        if mark & PULLED_IN:
            belief = _pulled_in(belief, forced)

        best, outcome = _classify(belief, terms)
        risks[row, PRODUCE], risks[row, LOG], risks[row, WITHHOLD] = _risks(belief, terms)
        needed = _needs_privilege_review(belief, best, document, terms)
        needed |= forced and belief.may_ask_responsive
        step, without, within = NO_REVIEW, outcome, outcome
        # Most documents are at less risk than any review costs.
        least = min(terms.review_responsive, terms.review_privileged) * document.cost_factor
        fee = Outcome(0.0, 0.0, least * document.share, document.share)
        if needed or fixed > NO_REVIEW or answers[1] != UNKNOWN or _cheaper(fee, outcome, terms):
            step, outcome, without, within = _choose(prior, belief, fixed, document, terms)

        if needed:
            reason = NO_TEXT if mark & BLANK else FORCED_REVIEW if forced else PRIVILEGE_RULE
        elif step == NO_REVIEW:
            reason = CLASSIFIER if max(answers) == UNKNOWN else REVIEWED
        elif not belief.may_withhold and risks[row, WITHHOLD] < risks[row, best]:
            reason = FOUND_RESPONSIVE
        else:
            reason = WORTH_REVIEW
        classes[row], steps[row], reasons[row] = best, step, reason
        decisions[row] = PENDING if needed or step != NO_REVIEW else best
        savings[row] = without.error - within.error - within.money
        if len(prospects):
            prospects[row, 0] = _penalised(without, terms) - _penalised(within, terms)
            prospects[row, 1], prospects[row, 2] = outcome.money, outcome.reviews
        total = _plus(total, outcome)
    return total.error, total.missed, total.money, total.reviews


@kernel
def baselines(
    posteriors: Read2[np.floating],
    responsive: Read[np.int8],
    privileged: Read[np.int8],
    cost_factors: Read[np.float64],
    shares: Read[np.float64],
    settings: Read[np.float64],
) -> tuple[float, float, float]:
    """Expected responsive documents, and costs of fully automatic and fully manual review."""
    terms = Terms(*to_fixed_tuple(settings, _TERMS))
    expected_responsive = automatic = manual = 0.0
    for row in range(len(posteriors)):
        document = _Document(_or(cost_factors, row, 1.0), _or(shares, row, 1.0), False)
        answers = int(_or(responsive, row, UNKNOWN)), int(_or(privileged, row, UNKNOWN))
        prior = _belief(np.float64(posteriors[row, 0]), np.float64(posteriors[row, 1]))
        belief = _knowing(prior, answers[0], answers[1], terms)
        expected_responsive += belief.responsive
        automatic += _risks(belief, terms)[_classify(prior, terms)[0]]
        found = _after(belief, _RESPONSIVE, _YES, terms)
        manual += (
            _fee(belief, _RESPONSIVE, document, terms).money
            + _fee(found, _PRIVILEGED, document, terms).money
            + _risks(_after(belief, _RESPONSIVE, _NO, terms), terms)[WITHHOLD]
            + _risks(_after(found, _PRIVILEGED, _YES, terms), terms)[LOG]
            + _risks(_after(found, _PRIVILEGED, _NO, terms), terms)[PRODUCE]
        )
    return expected_responsive, automatic, manual
