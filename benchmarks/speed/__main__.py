import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.speed.timing import Row

PARTS = ("serving", "deciding", "learning", "features", "commands", "relations", "interfaces")

parser = argparse.ArgumentParser(description="Measure speed, and print it as Markdown.")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
for part in parser.parse_args().parts or PARTS:
    module = importlib.import_module(f"benchmarks.speed.{part}")
    header = getattr(module, "HEADER", Row("Work", "reviewrank", "Against", "Ratio"))
    print("", header, "|---" * len(vars(header)) + "|", sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        for row in module.measure(Path(scratch)):
            print(row, flush=True)
