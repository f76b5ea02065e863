"""The time to train a coding model on 10,000 answers and 60 codes, beside another version's.

    git worktree add ../earlier REVISION
    python -m benchmarks.coding_training --against ../earlier

Each version serves itself in a process of its own. The best of three runs counts.
"""

import argparse
import os
import pickle
import subprocess
import sys
from pathlib import Path

from benchmarks.speed.workloads import coding_set, repeated

EXAMPLES, CODES = 10_000, 60
_TIMING = """
import pickle, sys, time
from reviewrank import Client
from reviewrank_service.rpc.server import local_server
texts, codes = pickle.load(sys.stdin.buffer)
with local_server() as address, Client(address) as client:
    for _ in range(4):
        wall, processor = time.perf_counter(), time.process_time()
        client.train(texts, codes)
        print(time.perf_counter() - wall, time.process_time() - processor)
"""


def seconds(checkout: Path, work: bytes) -> tuple[float, float]:
    """On the clock, and of the processors."""
    paths = (str(checkout.resolve() / part) for part in ("service", "clients/python"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-c", _TIMING]
    done = subprocess.run(command, input=work, env=environment, stdout=subprocess.PIPE, check=True)
    # The first run may have compiled.
    figures = [float(figure) for figure in done.stdout.split()[2:]]
    return min(figures[::2]), min(figures[1::2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", type=Path, required=True, help="a checkout of this project")
    against = parser.parse_args().against
    if not (against / "service").is_dir():
        parser.error(f"{against} is not a checkout of this project")
    work = pickle.dumps([repeated(part, EXAMPLES) for part in coding_set("nhs_fft", CODES)])
    ours, theirs = seconds(Path(__file__).parents[1], work), seconds(against, work)
    for clock, now, before in zip(("Elapsed", "Processor"), ours, theirs, strict=True):
        print(f"{clock} time: {now:.2f} s against {before:.2f} s, {before / now:.1f} times as fast")


if __name__ == "__main__":
    main()
