"""One round of a review or a coding: what to learn from, and what to ask next."""
