"""Rows that are found by column are the rows that are read one by one."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.columnar import Run
from reviewrank_cli.files.formats.decoding import TextFile
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables import table as tables
from tests.clients.cli.files.helpers import saved

PIECES = [*'ab ,;"^|\t\r\n®¾é電', "\r\n", '""', "id"]
cells = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


def outcome(rows):
    try:
        return list(rows())
    except FileProblem as problem:
        return problem.message


def by_column(table, runs):
    for block in table.blocks(0):
        runs.append(isinstance(block, Run))
        assert list(block.strings(1)) == block.cells(1)
        yield from zip(
            block.numbers, map(list, zip(*map(block.cells, range(3)), strict=True)), strict=True
        )


@pytest.mark.parametrize(("separator", "quote"), [',"', '\t"', "|^", "\x14þ"])
def test_both_readers_agree_wherever_a_block_ends(tmp_path, monkeypatch, separator, quote):
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 2)
    blocks, runs = TextFile.blocks, []

    @settings(derandomize=True, deadline=None, database=None, max_examples=120)
    @given(
        rows=st.lists(st.tuples(cells, cells, cells), max_size=12),
        size=st.integers(3, 90),
        end=st.sampled_from(["\n", "\r\n"]),
        damage=st.tuples(
            st.integers(0, 200), st.sampled_from(["", "", '"', "\n", "\r", ",", "\0"])
        ),
    )
    def check(rows, size, end, damage):
        monkeypatch.setattr(TextFile, "blocks", lambda file: blocks(file, size))
        stream = io.StringIO()
        quoting = csv.QUOTE_MINIMAL if quote == '"' else csv.QUOTE_ALL
        writer = csv.writer(
            stream, delimiter=separator, quotechar=quote, quoting=quoting, lineterminator=end
        )
        writer.writerows([("id", "text", "from"), ("1", "a", "b")])
        at = stream.tell() + damage[0]
        writer.writerows(rows)
        content = stream.getvalue()[:at] + damage[1] + stream.getvalue()[at:]
        table = tables.Table(saved(tmp_path, "a.txt", content), Reading())
        assert outcome(lambda: by_column(table, runs)) == outcome(table.rows)

    check()
    assert sum(runs) > 20
