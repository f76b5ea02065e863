"""One round of a review."""
