"""Coding answers, and inspecting those most worth a coder's time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reviewrank import inputs
from reviewrank.values.arrays import UNKNOWN, Flags, Integers
from reviewrank.values.coding_round import Code, CodingRound, CodingRoundRequest
from reviewrank.values.models import Scores, TrainedModel
from reviewrank.values.rounds import NOT_KNOWN, Judgments
from reviewrank.workflows.carrying import checked_rows, with_later

if TYPE_CHECKING:
    from reviewrank.client import Client

# Descriptions by name, or codes, or their names alone.
FrameLike = Mapping[str, str] | Sequence[Code | str]


class Coding:
    """Made by `Client.start_coding`. It keeps the judgments, and carries them to each round."""

    def __init__(self, client: "Client", request: CodingRoundRequest) -> None:
        self._client = client
        # What the next round will be asked.
        self.request = request
        self._result: CodingRound | None = None
        inspection = self.result().inspection
        self._size, width = inspection.codes.shape
        # The columns of `codes` and of `record`.
        self.names = inspection.frequencies.names[:width]
        self._selections = np.zeros(self._size, np.int8)
        if not (request.brief.codes or request.judgments.labels or request.collection.model):
            # The service drafted the frame from the themes. Later rounds must have the same one.
            drafts = zip(self.names, self.result().study.themes, strict=False)
            codes = tuple(Code(name, ", ".join(theme.words)) for name, theme in drafts)
            self.request = replace(self.request, brief=replace(request.brief, codes=codes))

    def next_batch(self, size: int) -> Integers:
        """The positions of the `size` answers to inspect next; fewer when few are left."""
        if size < 0:
            raise inputs.invalid("size", "must not be negative")
        result = self.result()
        rows = result.inspection.ranking[:size].copy()
        self._selections[rows] = result.ranking_selections[:size]
        return rows

    def record(self, rows: ArrayLike, codes: ArrayLike, judge: str = "") -> None:
        """The right codes (rows by codes), which replace earlier ones. None leaves a code open."""
        positions, given = checked_rows(rows, self._size), inputs.as_answers("codes", codes)
        if not len(positions):
            return
        if given.shape != (len(positions), len(self.names)):
            shape = f"{len(positions)} rows by {len(self.names)} codes"
            raise inputs.invalid("codes", f"give true or false for each of {shape}")
        selections = self._selections[positions]
        judgments = with_named(self.judgments, positions, given, self.names, judge, selections)
        self.request, self._result = replace(self.request, judgments=judgments), None

    def codes(self) -> Flags:
        """Answers by codes, as it stands now."""
        return self.result().inspection.codes.copy()

    def result(self) -> CodingRound:
        """The ranking, estimated accuracy and frequencies as they stand."""
        if self._result is None:
            self._result = self._client.coding_round(self.request)
            collection = replace(self.request.collection, key=self._result.collection_key)
            self.request = replace(self.request, collection=collection)
        return self._result

    @property
    def judgments(self) -> Judgments:
        """All that has been said. `start_coding` takes it, to resume or to change the frame."""
        return self.request.judgments

    @property
    def model(self) -> TrainedModel:
        """The model behind the latest result."""
        options = replace(self.request.options, return_model=True)
        model = self._client.coding_round(replace(self.request, options=options)).model
        assert model
        return model

    @property
    def scores(self) -> Scores:
        """The posteriors behind the latest result."""
        options = replace(self.request.options, return_scores=True)
        scores = self._client.coding_round(replace(self.request, options=options)).scores
        assert scores
        return scores


def frame_codes(frame: FrameLike) -> tuple[Code, ...]:
    if isinstance(frame, Mapping):
        return tuple(Code(str(name), description or "") for name, description in frame.items())
    if isinstance(frame, str):
        raise inputs.invalid("frame", "give descriptions by name, or a list of codes")
    return tuple(code if isinstance(code, Code) else Code(str(code)) for code in frame)


def with_named(
    judgments: Judgments,
    rows: Integers,
    values: Integers,
    names: Sequence[str],
    judge: str = "",
    selections: Integers | int = NOT_KNOWN,
) -> Judgments:
    """`with_later`, where the columns of `values` are `names`, which the table may lack."""
    earlier = judgments.labels or (tuple(names) if len(judgments.rows) else ())
    labels = tuple(dict.fromkeys((*earlier, *names)))
    table = np.full((len(judgments.rows) + len(rows), len(labels)), UNKNOWN, np.int8)
    before, added = np.split(table, [len(judgments.rows)])
    before[:, : len(earlier)] = np.reshape(judgments.values, (len(before), len(earlier)))
    added[:, [labels.index(name) for name in names]] = values
    widened = replace(judgments, values=before, labels=labels)
    return with_later(widened, rows, added, judge, selections)


def with_given(
    judgments: Judgments, field: str, rows: Integers, codes: ArrayLike, names: Sequence[str]
) -> Judgments:
    """With a caller's table of these rows by codes, which are numbered if they have no names."""
    values = inputs.as_answers(field, codes)
    if not len(rows) and not values.size:
        return judgments
    if values.ndim != 2 or len(values) != len(rows) or len(names) not in (0, values.shape[1]):
        shape = f"{len(rows)} rows by {len(names) or 'their'} codes"
        raise inputs.invalid(field, f"give a table of {shape}, not {values.shape}")
    names = names or judgments.labels or tuple(map(str, range(values.shape[1])))
    if len(set(names)) < len(names):
        raise inputs.invalid("names", "they must differ")
    return with_named(judgments, rows, values, names)
