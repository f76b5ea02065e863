"""Whatever a file holds, a reader gives a result or a clean error."""

import contextlib
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewrank_cli.files.coding.coded_files import read_audit
from reviewrank_cli.files.coding.codes import CodeList
from reviewrank_cli.files.coding.frame import read_frame
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.inputs.costs import read_costs
from reviewrank_cli.files.labelled import read_coding_examples, read_review_examples
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs.sampling import read_reviews
from tests.clients.cli.files.helpers import collection_of, load_file, read, saved

quick = settings(derandomize=True, deadline=None, database=None, max_examples=80)

SEEDS = {
    ".csv": 'id,text,codes,responsive,checked\n1,"a, b",x;y,yes,x\n2,c,y,no,\n',
    ".tsv": "code\tlabel\tnet\texclusive\n1\tone\tall\tno\n2\ttwo\t\tyes\n",
    ".dat": load_file(("id", "Extracted Text", "a", "b"), ("1", r".\a.txt", "1", "0")),
    ".jsonl": '{"id": 1, "features": [1, 2], "labels": ["x"]}\n{"id": 2, "features": [0, 3]}\n',
    ".svm": "1,2 1:0.5 7:2 # 1\n2 3:1\n",
    ".toml": 'version = 1\npreset = "cs1"\nreview_privileged = 2\n',
    ".txt": "V1,Q2\nResponseID,Why?\n{'ImportId':'a'},{'ImportId':'QID2_TEXT'}\nR_1,the staff\n",
}
TOKENS = [*'\n\r\t\0\x14,;|^"þ®#:[]{}\\/. -=²', "id", "text", "1e999", "null", "..", "\\ud800"]
edits = st.lists(
    st.tuples(
        st.integers(0, 10_000),
        st.integers(0, 6),
        st.sampled_from(TOKENS).map(str.encode) | st.binary(max_size=3),
    ),
    max_size=5,
)


def edited(content, changes):
    for place, removed, added in changes:
        place %= len(content) + 1
        content = content[:place] + added + content[place + removed :]
    return content


def read_in_every_way(path):
    for reader in (
        lambda: list(collection_of(path).chunks()),
        lambda: list(collection_of(path, no_header=True, text_column=("2",)).chunks()),
        lambda: read_coding_examples(path, Reading()),
        lambda: read_review_examples(path, Reading()),
        lambda: read_reviews([path], ["1", "2"]),
        lambda: read_audit([path], ["1", "2"], CodeList(["x", "y"], closed=True)),
        lambda: read_frame(path),
        lambda: read_costs(path),
    ):
        with contextlib.suppress(FileProblem):
            reader()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("any"), "a.txt", "text").parent


@pytest.mark.parametrize("suffix", SEEDS)
@quick
@given(changes=edits)
def test_damaged_text_files(folder, suffix, changes):
    read_in_every_way(saved(folder, f"b{suffix}", edited(SEEDS[suffix].encode(), changes)))


@pytest.mark.parametrize("suffix", [".xlsx", ".sav"])
@quick
@given(changes=edits)
def test_damaged_binary_files(folder, suffix, changes):
    whole = folder / f"whole{suffix}"
    if not whole.exists():
        with Outputs() as outputs:
            write_table(outputs, whole, {"id": ["1", "2"], "text": ["a", "b"]})
    with contextlib.suppress(FileProblem):
        read(saved(folder, f"b{suffix}", edited(whole.read_bytes(), changes)))


@quick
@given(
    texts=st.lists(st.text() | st.lists(st.sampled_from(TOKENS)).map("".join), min_size=1),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_in_a_well_formed_file_is_read_exactly(folder, texts, separator, encoding):
    rows = [(f"0{n}", text) for n, text in enumerate(texts)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("id", "text"), *rows])
    assert read(saved(folder, "b.csv", stream.getvalue(), encoding)) == rows
