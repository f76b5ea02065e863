"""Coding answers, and inspecting those most worth a coder's time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.inputs import DocumentsLike
from reviewrank.values.analysis import RankedInspection
from reviewrank.values.arrays import UNKNOWN, YES, Flags, Integers
from reviewrank.values.inspection import InspectionJob
from reviewrank.values.models import Scores, TrainedModel
from reviewrank.values.priors import PriorOptions
from reviewrank.workflows.learner import Learner

if TYPE_CHECKING:
    from reviewrank.client import Client


class Coding:
    """Made by `Client.start_coding`."""

    def __init__(
        self,
        client: "Client",
        examples: DocumentsLike,
        codes: ArrayLike,
        answers: DocumentsLike,
        names: Sequence[str],
        encoder: str | None,
        learn: bool,
        job: InspectionJob,
        priors: PriorOptions | None,
        training: str,
    ) -> None:
        known = inputs.as_answers("codes", codes)
        if known.ndim != 2:
            raise inputs.invalid("codes", "give a table of examples by codes")
        self._client, self._learn, self._job, self._priors = client, learn, job, priors
        self._learner = Learner(
            client, examples, known, answers, labels=names, encoder=encoder, method=training
        )
        self._width = known.shape[1]
        self._inspected: dict[int, Integers] = {}
        self._result: RankedInspection | None = None
        if job.inspected_rows is not None and job.inspected_codes is not None:
            self.record(job.inspected_rows, job.inspected_codes)

    def next_batch(self, size: int) -> Integers:
        """The positions of the `size` answers most worth inspecting; fewer when few are left."""
        if size < 0:
            raise inputs.invalid("size", "must not be negative")
        return self.result().inspection.ranking[:size].copy()

    def record(self, rows: ArrayLike, codes: ArrayLike) -> None:
        """The right codes (rows by codes). Recording a row again replaces its codes."""
        positions, given = self._learner.checked_rows(rows), inputs.as_answers("codes", codes)
        if not len(positions):
            return
        if given.shape != (len(positions), self._width) or (given == UNKNOWN).any():
            shape = f"{len(positions)} rows by {self._width} codes"
            raise inputs.invalid("codes", f"give true or false for each of {shape}")
        self._inspected.update(zip(positions.tolist(), given, strict=True))
        self._result = None

    def codes(self) -> Flags:
        """Answers by codes, as it stands now."""
        return self.result().inspection.codes.copy()

    def result(self) -> RankedInspection:
        """The ranking, estimated accuracy and frequencies as they stand."""
        if self._result is None:
            job = self._job
            if self._inspected:
                rows = np.array(sorted(self._inspected))
                codes = np.array([self._inspected[row] for row in rows.tolist()])
                job = replace(job, inspected_rows=rows, inspected_codes=codes == YES)
                if self._learn:
                    self._learner.train(rows, codes)
            scores = self._learner.scores
            self._result = self._client.rank_inspection(scores, job, priors=self._priors)
        return self._result

    @property
    def model(self) -> TrainedModel:
        """The model behind the latest result."""
        return self._learner.model

    @property
    def scores(self) -> Scores:
        """That model's posteriors for the answers."""
        return self._learner.scores
