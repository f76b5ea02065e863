"""What is worked out once for a collection of texts, and kept with it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import BLANK
from reviewrank_service.decisions.groups import Groups, first_of
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.relations.boilerplate import RARE, SPREAD, with_spread
from reviewrank_service.rounds.review.relations.near_duplicates import near_duplicates
from reviewrank_service.rounds.review.relations.quoting import quoted_sources
from reviewrank_service.rounds.review.relations.shingles import Sketches
from reviewrank_service.rounds.review.relations.threads import subject_keys, threads


@dataclass(frozen=True, eq=False)
class Relations:
    """Rows go on through the examples, but threads have documents alone."""

    sketches: Sketches
    near_duplicates: Groups | None
    threads: Integers | None

    @classmethod
    def of(cls, collection: Collection) -> Self:
        subjects = collection.fields.subjects

        def read(block: Documents, rows: slice) -> tuple[Sketches, Integers]:
            texts = block.texts or Strings.of(())
            given = None if subjects is None else subjects.slice(rows.start, rows.stop)
            return Sketches.of(texts), subject_keys(texts, given)

        parts, keys = zip(*collection.map(read), strict=True)
        sketches = Sketches.joined(
            [*parts, Sketches.of(collection.examples.texts or Strings.of(()))]
        )
        del parts
        fingerprints = collection.fingerprints(exact=True)
        distinct = fingerprints != BLANK
        if copies := Groups.of(fingerprints, ~distinct):
            distinct[copies.later] = False
        sketches = with_spread(sketches, distinct)
        leaders = near_duplicates(sketches)
        return cls(
            sketches,
            Groups.of(leaders, (leaders < 0) | (fingerprints == BLANK)),
            threads(np.concatenate(keys), sketches.openings[: collection.size], collection.fields),
        )

    def rare_shingles(self, row: int) -> NDArray[np.uint32]:
        own = slice(*self.sketches.offsets[row : row + 2])
        return np.compress(self.sketches.tags[own] & SPREAD == RARE, self.sketches.hashes[own])

    def repeated(self, sources: Flags) -> Integers:
        """For each text: one of `sources` that it quotes, contains or nearly repeats; or -1."""
        found = quoted_sources(self.sketches, np.flatnonzero(sources))
        if self.near_duplicates:
            np.copyto(found, first_of(sources, self.near_duplicates), where=(found < 0) & ~sources)
        return found
