"""The few lines that `code` prints: where things stand, and what to do next."""

from collections.abc import Sequence

import numpy as np

from reviewrank import Inspection, InspectionJob
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank_cli.arguments import CodingFiles
from reviewrank_cli.files.errors import listed


def coding_summary(
    inspection: Inspection, codes: Sequence[str], job: InspectionJob, wrote: CodingFiles
) -> str:
    counts = np.bincount(inspection.statuses, minlength=len(ANSWER_STATUSES))
    statuses = [f"{n:,} {status}" for status, n in zip(ANSWER_STATUSES, counts, strict=True) if n]
    lines = [
        f"Wrote {wrote.out}: {counts.sum():,} answers ({', '.join(statuses)}), {len(codes)} codes.",
        f"The model estimates an accuracy ({job.average} F{job.beta:g}) "
        f"of {inspection.estimated_accuracy:.2f}.",
    ]
    depth, left = inspection.depth_for_target, len(inspection.ranking)
    if depth:
        lines.append(f"Inspecting {depth:,} of {left:,} distinct answers should reach the target.")
    elif depth is None and job.target is not None:
        lines.append("The target cannot be promised: identical answers were coded differently.")
    elif job.target is None and left:
        tenth = -(-left // 10)
        lines.append(
            f"Inspecting the first {tenth:,} of {left:,} distinct answers should raise it to "
            f"{inspection.accuracy_by_depth[tenth - 1]:.2f}."
        )
    if weak := [codes[n] for n in np.flatnonzero(inspection.low_support).tolist()]:
        lines.append(f"Codes with too few examples to rely on: {listed(weak, 5)}.")
    if depth == 0 or not left:
        reached = "The target is reached" if depth == 0 else "Nothing is left to inspect"
        lines.append(f"{reached}. Next: audit it, with `reviewrank sample draw`.")
    else:
        lists = ", ".join(map(str, wrote.work_list_paths()))
        step = (
            f"check {lists}" if lists else "inspect by rank (--work-lists writes lists for Excel)"
        )
        lines.append(f"Next: {step}, and run this again with all lists so far as --reviewed.")
    return "\n".join(lines)
