"""Examples that are not in the collection. Their rows follow its documents'."""

from dataclasses import replace
from functools import reduce

from reviewrank import inputs
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank_cli.files.review.judged import JudgedFile, labelled_documents
from reviewrank_cli.files.review.metadata import field_cells, field_columns
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.numbers import with_width
from reviewrank_cli.files.tables.volumes import Volumes


class OutsideExamples:
    def __init__(self, collection: Volumes) -> None:
        self.ids: list[str] = []
        self._collection = collection
        self._rows: dict[tuple[str, int], int] = {}
        self._parts: list[tuple[Collection, list[int]]] = []

    def placed(self, file: JudgedFile) -> JudgedFile:
        """With a row for every answered example. One that is in two files has one row."""
        source, rows, new = file.source, file.rows.copy(), []
        if outside := file.answered[rows[file.answered] < 0].tolist():
            for at, content in zip(outside, source.contents(outside), strict=True):
                key = source.ids[at], hash(content)
                if key not in self._rows:
                    self._rows[key] = len(self._collection) + len(self.ids)
                    self.ids.append(source.ids[at])
                    new.append(at)
                rows[at] = self._rows[key]
        if new:
            self._parts.append((source, new))
        return replace(file, rows=rows)

    def documents(self) -> Documents | None:
        if not self._parts:
            return None
        parts = [labelled_documents(source, rows) for source, rows in self._parts]
        first = self._collection.parts[0].take([0])
        for part, (source, _) in zip(parts, self._parts, strict=True):
            if (forms := (_form(part), _form(first)))[0] != forms[1]:
                raise source.table.problem("it has {}, and the collection has {}".format(*forms))
        if len(parts) == 1:
            return parts[0]
        width = max(part.width for part in parts)
        rows = reduce(inputs.stack, (inputs.indexable(with_width(part, width)) for part in parts))
        if first.kind == "text":
            return Documents(texts=Strings.of(rows))
        return Documents(sparse=SparseRows.of(rows)) if first.sparse else Documents(dense=rows)

    def field(self, name: str) -> list[str]:
        """A value for each example, or none at all if no file of theirs has the field."""
        if not any(field_columns(source.table)[name] for source, _ in self._parts):
            return []
        parts = ((field_cells(source, name), rows) for source, rows in self._parts)
        return [cells[at] for cells, rows in parts for at in rows]


def _form(documents: Documents) -> str:
    return f"{documents.width} features" if documents.kind == "dense" else f"{documents.kind} rows"
