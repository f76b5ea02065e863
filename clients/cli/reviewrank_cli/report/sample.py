"""What a random sample shows. No model enters these figures."""

from collections.abc import Sequence

from reviewrank import SampleEvidence
from reviewrank.values.review import DECISIONS
from reviewrank_cli.report.page import page, part
from reviewrank_cli.wording import CODING_MEASURES, MEANINGS, PLAIN, REVIEW_MEASURES


def sample_page(title: str, evidence: SampleEvidence, seed: int, codes: Sequence[str] = ()) -> str:
    is_audit = evidence.f1 is not None
    meanings = CODING_MEASURES if is_audit else REVIEW_MEASURES
    strata = ["answers"] if is_audit else [f"{PLAIN[name]}: {MEANINGS[name]}" for name in DECISIONS]
    evaluation = part(
        "sample.html",
        "Audit of the coding" if is_audit else "Validation of the review",
        "Evidence from a random sample",
        evidence=evidence,
        seed=seed,
        measures=[(name, getattr(evidence, name), meaning) for name, meaning in meanings.items()],
        strata=list(zip(strata, evidence.population, evidence.sampled, strict=False)),
        by_code=list(zip(codes, evidence.code_f1, strict=False)),
    )
    return page(title, [evaluation])
