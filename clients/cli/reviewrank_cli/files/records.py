"""JSON Lines and svmlight: a record on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewrank_cli.files.decoding import open_text
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.grid import Column, Grid, Row

# Numbers stay as they were written, since an id may be one.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode


def read_json_lines(path: Path, encoding: str | None) -> Grid:
    """One array of objects will do too, though it is read whole."""

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        with open_text(path, encoding) as stream:
            for number, line in enumerate(stream, 1):
                if line.isspace():
                    continue
                is_array = number == 1 and line.lstrip().startswith("[")
                try:
                    found = _decode(line + stream.read()) if is_array else [_decode(line)]
                except (json.JSONDecodeError, RecursionError) as error:
                    cause = f"JSON Lines needs one whole object on each line ({error})"
                    raise FileProblem(path, cause, number) from error
                for place, record in enumerate(found, number):
                    if not isinstance(record, dict):
                        raise FileProblem(path, "it is not a JSON object", place)
                    yield place, record

    # A key may first appear on the last line, so all are read. Its letter case may vary too.
    keys: dict[str, Any] = {}
    for _, record in records():
        keys.update(record)
    spelling = {key.casefold(): key for key in reversed(keys)}
    columns = list(dict.fromkeys(spelling[key.casefold()] for key in keys))

    def rows() -> Iterator[Row]:
        for number, record in records():
            if len(columns) < len(keys):
                record = {spelling[key.casefold()]: value for key, value in record.items()}
            values = map(record.get, columns)
            yield number, [value if type(value) is str else _cell(value) for value in values]

    return Grid("JSON Lines", rows, tuple(map(Column, columns)))


def _cell(value: object) -> str:
    if isinstance(value, list):
        # ";" alone is a list that is known to be empty, unlike null.
        return ";".join(str(item).replace(";", ",") for item in value) or ";"
    return "" if value is None else str(value)


def read_svmlight(path: Path, encoding: str | None) -> Grid:
    """Lines of `label,label index:value ... # id`. The id is optional."""

    def rows() -> Iterator[Row]:
        count = 0
        with open_text(path, encoding) as stream:
            for number, line in enumerate(stream, 1):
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
                yield number, [row_id, labels.replace(",", ";") or ";", features]

    return Grid("svmlight", rows, (Column("id"), Column("labels"), Column("features")))
