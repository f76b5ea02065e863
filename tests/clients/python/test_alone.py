"""The client needs only NumPy, gRPC and protobuf.

.ci/packages names an interpreter that has nothing else. Here it is checked by what gets imported.
"""

import os
import subprocess
import sys

PROGRAM = """
import sys
from reviewrank import Client, ReviewRankError

texts = [f"{'merger' if row % 3 else 'lunch'} note {row}" for row in range(60)]
with Client(sys.argv[1]) as client:
    review = client.start_review(documents=texts, request="merger", privilege=False)
    while (batch := review.next_batch()) is not None:
        review.record(batch, batch.rows % 3 > 0)
    assert review.classes()[:2] == ["withhold", "produce"]
    coding = client.start_coding(answers=texts, frame={"1": "merger", "2": "lunch"})
    rows = coding.next_batch(20)
    coding.record(rows, [[row % 3 > 0, row % 3 == 0] for row in rows])
    assert coding.codes()[:2].tolist() == [[False, True], [True, False]]
    try:
        client.plan_review([[0.5, 1.5]])
    except ReviewRankError as error:
        print(error.field)
print(*sys.modules)
"""


def test_the_client_needs_no_other_library(address, tmp_path):
    python = os.environ.get("REVIEWRANK_CLIENT_PYTHON", sys.executable)
    printed = subprocess.check_output([python, "-c", PROGRAM, address], cwd=tmp_path, text=True)
    field, *modules = printed.split()
    assert field == "collection.scores.posteriors"
    assert not {"google.rpc", "scipy", "pandas", "sklearn", "numba", "xxhash"} & set(modules)
