"""Several files or folders as one collection, in the order in which they were given."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from reviewrank.values.documents import Documents, offsets_of
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import listed
from reviewrank_cli.files.tables.collection import Collection


class Volumes:
    def __init__(self, parts: Sequence[Collection]) -> None:
        self.parts, first = parts, parts[0]
        # The first volume speaks for all, where a message names a file or an overlay its key.
        self.table, self.text_column = first.table, first.text_column
        self.id_name = "id" if first.id_column is None else first.table.names[first.id_column]
        self.has_text = first.text_column is not None
        self.ids = list(chain.from_iterable(part.ids for part in parts))
        sizes = np.array(list(map(len, parts)))
        self.starts = offsets_of(sizes)
        self.volumes = np.repeat(np.arange(len(parts), dtype=np.int32), sizes)
        for number, part in enumerate(parts[1:], 1):
            if (part.text_column is None) == self.has_text or part.has_content != first.has_content:
                cause = f"it and {first.table.path} must both have text, or neither"
                raise part.table.problem(cause)
            earlier = set(self.ids[: self.starts[number]])
            if repeated := [key for key in part.ids if key in earlier]:
                other = parts[self.volumes[self.ids.index(repeated[0])]].table.path
                cause = f"ids are also in {other}: {listed(repeated)}; each document needs its own"
                raise part.problem(cause, part.ids.index(repeated[0]))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def documents_sha256(self) -> str:
        """Set once `chunks` has been read to its end."""
        digests = "".join(part.documents_sha256 for part in self.parts)
        alone = len(self.parts) == 1 or not digests
        return digests if alone else hashlib.sha256(digests.encode()).hexdigest()

    def _split(self, rows: Iterable[int]) -> Iterator[tuple[Collection, list[int]]]:
        wanted = np.fromiter(rows, np.int64)
        for number, part in enumerate(self.parts):
            if len(own := wanted[self.volumes[wanted] == number]):
                yield part, (own - self.starts[number]).tolist()

    def chunks(self) -> Iterator[Documents]:
        return chain.from_iterable(part.chunks() for part in self.parts)

    def contents(self, rows: Iterable[int]) -> Iterator[str]:
        """The text or features of these rows, in the collection's order."""
        return chain.from_iterable(part.contents(own) for part, own in self._split(rows))

    def log_details(self, rows: Sequence[int]) -> dict[str, list[str]]:
        """What a privilege log says of these rows, which must rise: metadata, and never text."""
        details: dict[str, list[str]] = {}
        titles: dict[str, str] = {}
        done = 0
        for part, own in self._split(rows):
            table = part.table
            named = table.each_named(table.reading.log_column, "--log-column")
            named += table.each_named(table.reading.sender_column, "--sender-column")
            named += table.each_named(table.reading.recipient_column, "--recipient-column")
            columns = sorted({*table.among(names.LOG_DETAILS), *named})
            columns = [n for n in columns if n not in (part.text_column, part.id_column)]
            for column, cells in zip(columns, part.fetch(columns, own), strict=True):
                title = titles.setdefault(table.plain_names[column], table.names[column])
                filled = details.setdefault(title, [""] * len(rows))
                for at, cell in enumerate(cells, done):
                    shown = "" if names.is_error(cell) else cell
                    filled[at] = "; ".join(filter(None, (filled[at], shown)))
            done += len(own)
        return details
