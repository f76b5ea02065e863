"""The lists that coders fill in."""

from collections.abc import Sequence

import numpy as np

from reviewrank.values.rounds import SELECTIONS
from reviewrank_cli.arguments import CodingFiles
from reviewrank_cli.files.coding.codings import OFFERED
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.writing.cells import Cells, Columns, ranks, stacked

# Near the target, shorter lists would only mean more rounds.
SMALLEST_ROUND = 30
INSTRUCTIONS = (
    "Work from the top down, skip no row, and stop wherever you like.",
    "Where the codes are right, type x under `checked`.",
    "Where they are wrong, correct `codes`: numbers or labels, in the order of mention, with ; "
    "between them. Empty the cell for none.",
    "Under `settles` stands what other coders said, where they differ. Your codes decide.",
    "Leave the other columns as they are. A row that you do not touch will be asked again.",
)


def work_list(
    results: Sequence[CodedAnswers], coder: int, wanted: CodingFiles, round_number: int
) -> list[Columns]:
    """About as many as reach the target, with an equal share of the list for each frame."""
    queues = [_queue(coded, coder, wanted.disagreements is not None) for coded in results]
    turns = sorted((place, n) for n, queue in enumerate(queues) for place in range(len(queue)))
    shares = np.bincount([n for _, n in turns[: wanted.list_size]], minlength=len(queues))
    name = f"coder {coder + 1}" if wanted.coders > 1 else ""
    return [
        rows_of(coded, queue[:share], name, round_number)
        for coded, queue, share in zip(results, queues, shares, strict=True)
    ]


def _queue(coded: CodedAnswers, coder: int, settled_apart: bool) -> list[int]:
    inspection, second = coded.inspection, coded.result.study.second_coders
    theirs = (inspection.coders == coder) | (second == coder if len(second) else False)
    depth = inspection.depth_for_target and max(inspection.depth_for_target, SMALLEST_ROUND)
    rows = inspection.ranking[:depth][theirs[:depth]].tolist()
    # A disagreement is settled even when the target is reached.
    disputed = [] if settled_apart or coder else list(coded.disputes)
    return disputed + [row for row in rows if row not in coded.disputes]


def rows_of(coded: CodedAnswers, rows: list[int], coder: str, round_number: int) -> Columns:
    """`suggested` stays, to show what was changed."""
    inspection, codes = coded.inspection, coded.joined(rows)
    chosen = np.zeros(len(coded.texts), np.int8)
    chosen[inspection.ranking] = coded.result.ranking_selections
    table: dict[str, Cells] = {
        "id": [coded.id_of(row) for row in rows],
        "question": [coded.question_of(row).name for row in rows],
        "text": [coded.texts[row] for row in rows],
        "codes": codes,
        "checked": [""] * len(rows),
        "meaning": coded.joined(rows, worded=True),
        "settles": [coded.disputes.get(row, "") for row in rows],
        "suggested": codes,
        "rank": ranks(inspection.ranking, len(chosen))[rows],
        "identical_answers": np.bincount(inspection.representatives, minlength=len(chosen))[rows],
        "coder": [coder] * len(rows),
        "round": np.full(len(rows), round_number),
        "selection": [SELECTIONS[n] for n in chosen[rows]],
        OFFERED: [";".join(entry.code for entry in coded.entries)] * len(rows),
    }
    return table


def help_sheets(results: Sequence[CodedAnswers], several: bool) -> dict[str, Columns]:
    frames = stacked(
        [
            {
                "code": [entry.code for entry in coded.entries],
                "label": [entry.label for entry in coded.entries],
                "description": [entry.description for entry in coded.entries],
                "net": [";".join(entry.nets) for entry in coded.entries],
                "question": [";".join(q.name for q in coded.questions) * several]
                * len(coded.entries),
            }
            for coded in results
        ]
    )
    used = {name: cells for name, cells in frames.items() if any(cells) or name == "code"}
    return {"frame": used, "how to": {"steps": INSTRUCTIONS}}
