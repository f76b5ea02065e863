"""The command line, each time in a new process, and a server's start."""

import csv
import os
import subprocess
import sys
from functools import partial

import numpy as np

from benchmarks.speed.servers import REVIEWRANK, reviewrank_server
from benchmarks.speed.timing import Row, duration, median, once
from benchmarks.speed.workloads import EXAMPLES, coding_set, review_set, scaled

# A child's peak memory starts from its parent's, so a small process stands between.
_WITH_PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(scratch):
    def run(arguments):
        subprocess.run(
            [REVIEWRANK, *arguments.split()], cwd=scratch, check=True, capture_output=True
        )

    def large(arguments):
        command, peaks = [sys.executable, "-c", _WITH_PEAK, REVIEWRANK, *arguments.split()], []
        seconds = once(lambda: peaks.append(subprocess.check_output(command, cwd=scratch)))
        return seconds, f"{duration(seconds)}, {int(peaks[0]) * 1024 / 1e6:.0f} MB"

    yield Row("`reviewrank --help`", duration(median(partial(run, "--help"))))

    answers, codes = coding_set("nhs_fft", 60)
    joined = (";".join(map(str, np.flatnonzero(row))) for row in codes[:700])
    _write(scratch / "coded.csv", ("id", "text", "codes"), answers, joined, prefix="e")
    _write(scratch / "few.csv", ("id", "text"), answers[700:2700])
    _write(scratch / "many.csv", ("id", "text"), _cycled(answers, scaled(200_000)))
    code = "code {} --examples coded.csv --out {}".format
    seconds = median(partial(run, code("few.csv", "out.csv")))
    yield Row("`code`: 700 examples, 2,000 answers", duration(seconds))
    yield Row(
        "`code`: 200,000 answers, with a report",
        large(code("many.csv", "out.csv --report r.html"))[1],
    )

    texts, labels = review_set("reuters21578")
    names = "id", "text", "responsive", "privileged"
    _write(scratch / "sample.csv", names, texts, *labels[:EXAMPLES].T.astype(int), prefix="e")
    review = "review {} --examples sample.csv --costs cs1 --out plan.csv".format
    load_file = {"delimiter": "\x14", "quotechar": "þ"}
    _write(scratch / "few.dat", ("id", "text"), _cycled(texts, scaled(10_000)), **load_file)
    yield Row(
        f"`review`: {scaled(10_000):,} documents, with a report",
        large(review("few.dat --report r.html"))[1],
    )
    many = list(_cycled(texts, scaled(1_000_000)))
    with reviewrank_server() as (client, _):
        start_review = partial(client.start_review, texts[:EXAMPLES], *labels[:EXAMPLES].T)
        start_review(many[:1000]).next_batch()
        theirs = once(lambda: start_review(many).next_batch())
    for name, dialect in (("many.dat", load_file), ("many.csv", {})):
        _write(path := scratch / name, ("id", "text"), many, **dialect)
        seconds, ours = large(review(name))
        yield Row(
            f"`review`: {len(many):,} documents in a {path.suffix} file of "
            f"{path.stat().st_size / 1e6:.0f} MB",
            ours,
            f"the Python client on the same texts: {duration(theirs)}",
            f"{seconds / theirs:.2g} times as long",
        )

    def start():
        with reviewrank_server():
            pass

    warm = duration(median(start, 1))
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "empty")
    cold = duration(once(start))
    del os.environ["NUMBA_CACHE_DIR"]
    yield Row("Starting and stopping a server", warm, f"the first time, compiling: {cold}")


def _cycled(texts, rows):
    return (f"{texts[row % len(texts)]} {row}" for row in range(rows))


def _write(path, header, *columns, prefix="d", **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, **dialect)
        writer.writerow(header)
        rows = enumerate(zip(*columns, strict=False))
        writer.writerows((f"{prefix}{row}", *cells) for row, cells in rows)
