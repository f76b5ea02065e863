"""Which documents to review for responsiveness and privilege, and how to class the rest."""

from reviewrank_service.decisions.review.claims import with_claims
from reviewrank_service.decisions.review.context import Context
from reviewrank_service.decisions.review.plan import plan_review

__all__ = ["Context", "plan_review", "with_claims"]
