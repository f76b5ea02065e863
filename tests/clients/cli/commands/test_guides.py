"""Runs the commands of each guide, and plays the people who fill in its lists."""

import os
import re
import shlex
from itertools import count
from pathlib import Path

import pytest

from tests.clients.cli.commands.helpers import by_id, fill_in

DOCS = Path(__file__).parents[4] / "docs"


def commands(guide):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / guide).read_text("utf-8"), re.DOTALL)
    return "".join(blocks).replace("\\\n", " ").splitlines()


def fill_in_lists(done):
    truth = by_id("truth.csv")

    def answer(row):
        right = truth[row["id"]]
        if "codes" in row:
            return {"codes": right["codes"], "checked": "x"}
        questions = [row["review"]] if "review" in row else ["responsive", "privileged"]
        return {question: right[question] for question in questions}

    for path in {*Path().glob("rounds/*"), *Path().glob("sample.xlsx"), *Path().glob("audit.xlsx")}:
        if path not in done:
            fill_in(path, answer)
            done.add(path)


@pytest.mark.parametrize(
    ("guide", "end", "measure"),
    [
        ("guide-survey.md", "The target is reached", "f1"),
    ],
)
def test_a_guide_runs_as_written(run, guide, end, measure):
    done, output = set(), ""
    for line in commands(guide):
        program, *arguments = shlex.split(line)
        if program != "reviewrank":
            {"cd": os.chdir, "mkdir": os.mkdir}[program](*arguments)
            continue
        for round_number in count(2):
            output += run([word.replace("/2.", f"/{round_number}.") for word in arguments])
            if arguments[0] != "demo":
                fill_in_lists(done)
            if "rounds/2.xlsx" not in arguments or end in output:
                break
            assert round_number < 60
    assert end in output
    assert float(re.search(rf"  {measure} +([\d.]+)%", output)[1]) > 85
