"""Which coded answers to inspect, and what the coding is worth."""
