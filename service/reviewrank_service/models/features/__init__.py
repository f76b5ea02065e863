"""From documents to what a learner reads: terms, weights and vectors."""
