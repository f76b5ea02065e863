"""JSON Lines and svmlight: a record on each line."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.decoding import MAX_ROW_BYTES, TextFile
from reviewrank_cli.files.formats.grid import Column, Grid, Row

BLOCK_BYTES = 1 << 16

# Numbers stay as they were written, since an id may be one.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode


def read_json_lines(path: Path, encoding: str | None) -> Grid:
    # A key may first appear on the last line, so all are read. Its letter case may vary too.
    file = TextFile(path, encoding)
    keys: dict[str, Any] = {}
    for _, records in _blocks(file):
        for record in records:
            keys.update(record)
    spelling = {key.casefold(): key for key in reversed(keys)}
    columns = list(dict.fromkeys(spelling[key.casefold()] for key in keys))

    def rows() -> Iterator[Row]:
        for numbers, records in _blocks(file):
            if len(columns) < len(keys):
                records = [{spelling[key.casefold()]: one[key] for key in one} for one in records]
            cells = [
                [value if type(value := one.get(key)) is str else _cell(value) for one in records]
                for key in columns
            ]
            yield from zip(numbers, map(list, zip(*cells, strict=True)), strict=False)

    return Grid("JSON Lines", rows, tuple(map(Column, columns)))


def _blocks(file: TextFile) -> Iterator[tuple[Sequence[int], list[Any]]]:
    """Objects with their line numbers. One array of them will do too, though it is read whole."""
    path, runs = file.path, file.lines(BLOCK_BYTES)
    for start, lines in runs:
        numbers: Sequence[int] = range(start, start + len(lines))
        if start == 1 and file.head.lstrip().startswith("["):
            room = MAX_ROW_BYTES + 20 * path.stat().st_size
            for _, more in runs:
                lines += more
                if (room := room - sum(map(len, more))) < 0:
                    raise FileProblem(path, "it unpacks too far for one array; use JSON Lines")
            records = _decoded(path, "".join(lines), 1)
            numbers = range(1, len(records) + 1)
        else:
            # Many lines at once are decoded several times quicker than each alone.
            try:
                records = _decode(f"[{','.join(lines)}]") if len(lines) > 1 else []
            except (json.JSONDecodeError, RecursionError):
                records = []
            if len(records) != len(lines):
                numbers = [n for n in numbers if not lines[n - start].isspace()]
                records = [_decoded(path, lines[n - start], n) for n in numbers]
        if (kinds := list(map(type, records))).count(dict) < len(kinds):
            wrong = next(n for n, kind in zip(numbers, kinds, strict=True) if kind is not dict)
            raise FileProblem(path, "it is not a JSON object", wrong)
        yield numbers, records


def _decoded(path: Path, text: str, number: int) -> Any:
    # Each value takes far more memory than its few characters.
    if (
        len(text) > MAX_ROW_BYTES // 16
        and text.count(",") > MAX_ROW_BYTES // 16 + path.stat().st_size
    ):
        raise FileProblem(path, "it unpacks to millions of like values", number)
    try:
        return _decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = f"JSON Lines needs one whole object on each line ({error})"
        raise FileProblem(path, cause, number) from error


def _cell(value: object) -> str:
    if isinstance(value, list):
        # ";" alone is a list that is known to be empty, unlike null.
        return ";".join(str(item).replace(";", ",") for item in value) or ";"
    return "" if value is None else str(value)


def read_svmlight(path: Path, encoding: str | None) -> Grid:
    """Lines of `label,label index:value ... # id`. The id is optional."""

    def rows() -> Iterator[Row]:
        count = 0
        for first, lines in TextFile(path, encoding).lines():
            for number, line in enumerate(lines, first):
                content, _, comment = line.partition("#")
                if not content.strip():
                    continue
                labels, features = [*content.split(None, 1), "", ""][:2]
                if ":" in labels:
                    labels, features = "", content
                if features.startswith("qid:"):
                    features = features.partition(" ")[2]
                count += 1
                row_id = comment.strip() or str(count)
                yield number, [row_id, _labels(labels), features]

    return Grid("svmlight", rows, (Column("id"), Column("labels"), Column("features")))


def _labels(written: str) -> str:
    """They are numbers, so +1 is 1."""
    return ";".join(label.removeprefix("+") for label in written.split(",")) or ";"
