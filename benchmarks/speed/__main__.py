import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.speed.timing import Row

PARTS = ("serving", "deciding", "features", "commands", "relations")

parser = argparse.ArgumentParser(description="Measure speed, and print it as Markdown.")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
print(Row("Work", "reviewrank", "Against", "Ratio"), Row(*["---"] * 4), sep="\n")
for part in parser.parse_args().parts or PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        for row in importlib.import_module(f"benchmarks.speed.{part}").measure(Path(scratch)):
            print(row, flush=True)
