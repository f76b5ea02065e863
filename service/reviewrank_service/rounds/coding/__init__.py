"""One round of a coding."""
