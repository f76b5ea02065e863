"""The review round's tuned settings."""

from dataclasses import dataclass

from reviewrank_service.models.learners.review.settings import Prior


@dataclass(frozen=True)
class RoundSettings:
    # The fewest random draws on which figures rest, and the most of a volume that this may be.
    fewest_draws: int = 10
    fewest_draws_share: float = 0.05
    # Fewer examples than this cannot show that they are a random sample.
    fewest_examples: int = 30
    # The largest share of a collection that may plausibly hide, where few have been found.
    hidden_share: float = 0.03
    # The chance that a cluster of responsive documents hides from the model: as a rule, after
    # examples or a model from elsewhere, and in a volume that is unlike the earlier ones.
    chance_hidden: float = 0.03
    chance_hidden_after_foreign: float = 0.25
    chance_hidden_in_new_volume: float = 0.7
    # A positive is a surprise if its posterior is under this share of one that is worth a review.
    # The chance of a hidden cluster is then this many times their share of the positives.
    surprise: float = 0.6
    chance_for_surprises: float = 2.0
    # Or this, for each that a random draw met.
    chance_for_drawn_surprise: float = 0.4
    # A demand for reviews has at least this many, and otherwise this share of those done.
    smallest_demand: int = 15
    demand_share: float = 0.2
    # A last few reviews are topped up to this share of those done, at most to the smallest demand.
    top_up_share: float = 0.05
    # While the search for positives goes on.
    longest_first_queue: int = 100
    # The weight of an opinion's log odds, and of its being absent.
    opinion: Prior = (0.15, 0.35)
    no_opinion: Prior = (0.0, 0.5)
    # Below this evidence, what is added to each label's slope, and further for chosen documents.
    # For responsiveness it follows the mean evidence of the positives, between these points.
    tail_evidence: float = 1.0
    tail_distances: tuple[float, ...] = (2.0, 3.0, 5.0)
    tail_slopes: tuple[float, ...] = (0.1, 0.45, 1.2)
    tail_spread: float = 0.5
    privileged_tail: Prior = (0.15, 0.5)
    chosen_tail: Prior = (-0.2, 0.4)
    # After n privileged documents, the next is like none of them with this chance over n + 1.
    novel_privilege: float = 0.5
    # How far a later volume's log odds stray from the first's.
    volume: Prior = (0.0, 0.7)
    # For posteriors from elsewhere: their shift, their tilt, and our own evidence beside them.
    given_shift: Prior = (0.0, 1.0)
    given_tilt: Prior = (0.0, 0.25)
    own_evidence: Prior = (0.0, 0.6)
    # How far the log odds of all unjudged documents may be out together, as a standard error.
    shared_error: float = 0.5


SETTINGS = RoundSettings()
