"""The tables that coding writes."""

from collections.abc import Sequence

import numpy as np

from reviewrank import Inspection
from reviewrank.values.arrays import Floats
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank_cli.files.inputs.codes import FLAG_PREFIX, joined_codes
from reviewrank_cli.files.inputs.frame import Frame
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.writing.cells import Cells, Columns, ranks, words

# Near the target, shorter lists would only mean more rounds.
SMALLEST_ROUND = 30
INSTRUCTIONS = (
    "Work from the top down, and stop wherever you like.",
    "Where the codes are right, type x under `checked`.",
    "Where they are wrong, correct `codes`. Separate codes with ; and empty the cell for none.",
    "Leave the other columns as they are. A row that you do not touch will be asked again.",
)


class CodingTables:
    def __init__(
        self, answers: Collection, codes: Sequence[str], frame: Frame, inspection: Inspection
    ) -> None:
        self._ids, self._codes, self._frame = answers.ids, codes, frame
        self._inspection = inspection
        has_text = answers.text_column is not None
        self.texts = list(answers.contents()) if has_text else [""] * len(answers)
        self._joined = joined_codes(inspection.codes, codes)

    def coded(self, *, binary: bool, weights: Floats | None) -> Columns:
        inspection, ids = self._inspection, self._ids
        twins = enumerate(inspection.representatives.tolist())
        blank = inspection.statuses == ANSWER_STATUSES.index("blank")
        table: dict[str, Cells] = {
            "id": ids,
            "text": self.texts,
            "codes": self._joined,
            "rank": ranks(inspection.ranking, len(ids)),
            "status": words(ANSWER_STATUSES, inspection.statuses),
            "same_as": ["" if twin == row or blank[row] else ids[twin] for row, twin in twins],
            # Shows what a coder changed, if the file comes back whole.
            "suggested": self._joined,
        }
        if weights is not None:
            table["weight"] = weights
        if binary:
            # A blank is missing, so that a column's mean is a share of those who answered.
            for code, flags in zip(self._codes, inspection.codes.T, strict=True):
                table[FLAG_PREFIX + code] = np.ma.masked_array(flags, blank)
        return table

    def frequencies(self) -> Columns:
        counts, codes = self._inspection.frequencies, len(self._codes)
        nets = len(counts.names) - codes

        def percent(respondents: Floats) -> Floats:
            return np.round(100 * respondents / (counts.base or np.nan), 2)

        return {
            "code": counts.names,
            "label": [self._frame.wording.get(code, "") for code in self._codes] + [""] * nets,
            "kind": ["code"] * codes + ["net"] * nets,
            "assigned": np.round(counts.assigned, 2),
            "assigned_percent": percent(counts.assigned),
            "estimate": np.round(counts.estimate, 2),
            "estimate_percent": percent(counts.estimate),
            "lower_percent": percent(counts.lower),
            "upper_percent": percent(counts.upper),
            "base": np.full(codes + nets, round(counts.base, 2)),
            "estimated_f": np.append(self._inspection.accuracy_by_code, [np.nan] * nets).round(3),
            "low_support": words(("", "yes"), self._inspection.low_support.astype(np.int8))
            + [""] * nets,
        }

    def work_list(self, coder: int, size: int) -> Columns:
        """About as many as reach the target. `suggested` stays, to show what was changed."""
        inspection, depth = self._inspection, self._inspection.depth_for_target
        needed = inspection.coders[: depth and max(depth, SMALLEST_ROUND)]
        places = np.flatnonzero(needed == coder)[:size]
        rows = inspection.ranking[places].tolist()
        codes = [self._joined[row] for row in rows]
        return {
            "id": [self._ids[row] for row in rows],
            "text": [self.texts[row] for row in rows],
            "codes": codes,
            "checked": [""] * len(rows),
            "suggested": codes,
            "rank": places + 1,
            "identical_answers": np.bincount(inspection.representatives)[rows],
        }

    def help_sheets(self) -> dict[str, Columns]:
        wording = [self._frame.wording.get(code, "") for code in self._codes]
        return {"frame": {"code": self._codes, "label": wording}, "how to": {"steps": INSTRUCTIONS}}
