"""What a round knows of a review beyond its scores and its job."""

from collections.abc import Callable
from dataclasses import dataclass

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.rounds import no_rows


@dataclass(frozen=True, eq=False)
class Examples:
    """Judged texts from outside the collection. Their rows go on from the documents'."""

    fingerprints: Integers
    # Examples by (responsive, privileged).
    answers: Integers
    parties: Integers | None = None


@dataclass(frozen=True, eq=False)
class Context:
    # Rows whose responsiveness must be reviewed, in the order wanted. They lead the queue, and a
    # budget pays for them after counsel's rules. What it cannot pay for is not asked.
    random_draws: Integers = no_rows()
    learning: Integers = no_rows()
    # Rows whose privilege is known to have had a review of its own, which stays spent.
    privilege_reviews: Integers = no_rows()
    # For each document: a number that those with the same senders and recipients share.
    parties: Integers | None = None
    examples: Examples | None = None
    # From the documents taken for privileged, to those that quote, contain or nearly repeat one.
    repeating: Callable[[Flags], Flags] | None = None
    # For each document: a number that its thread shares, or -1.
    threads: Integers | None = None
