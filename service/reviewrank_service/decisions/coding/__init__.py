"""Which coded answers to inspect, and what the coding is worth."""

from reviewrank_service.decisions.coding.ranking import rank_inspection

__all__ = ["rank_inspection"]
