"""A synthetic study of the same railway: two questions, three waves, and a frame that changes."""

from random import Random

import numpy as np

from reviewrank_cli.demo.survey import FRAME, answer_of
from reviewrank_cli.files.writing.cells import Cells, Columns

RESPONDENTS_A_WAVE = 400
# The first frame lacks this code. The second adds it, and merges two others.
_MISSED, _MERGED = "303", {"201": "200", "202": "200"}
_SYNONYMS = {
    "101": "late;delays;on time;cancelling",
    "102": "more trains;often;timetable",
    "103": "announcements;screens;signs",
    "200": "cheaper;expensive;price;ticket machines",
    "201": "cheaper;expensive;price",
    "202": "ticket machines;pay by card;booking",
    "301": "seats;crowded;stand",
    "302": "clean;dirty;toilets",
    "303": "wifi;internet;sockets",
    "401": "staff;guard",
    "402": "bikes;cycle",
    "999": "none;no;don't know",
}


def study_tables(seed: int) -> dict[str, Columns]:
    """Crowding gets worse in the second wave. The truth is in the codes before the merge."""
    chance, waves = Random(seed), np.repeat([1, 2, 3], RESPONDENTS_A_WAVE)
    ids = [f"SYNTH-R{number:04}" for number in range(1, len(waves) + 1)]
    study: dict[str, Cells] = {
        "respondent": ids,
        "wave": waves,
        "region": chance.choices(("North", "South"), k=len(ids)),
        "weight": np.array([round(chance.lognormvariate(0, 0.3), 2) for _ in ids]),
    }
    truth: dict[str, Cells] = {"respondent": ids}
    for question in ("Q1", "Q2"):
        given = [answer_of(chance, {"301": 3.0 if wave > 1 else 1, _MISSED: 2}) for wave in waves]
        study[question] = [text for text, _ in given]
        truth[f"{question}_codes"] = [";".join(codes) for _, codes in given]
    first = [(c.code, c.label, c.net, c.exclusive, "") for c in FRAME if c.code != _MISSED]
    second = [(c.code, c.label, c.net, c.exclusive, "") for c in FRAME if c.code not in _MERGED]
    second.append(("200", "Fares and tickets", "", False, ";".join(_MERGED)))
    return {
        "study/study.xlsx": {name: cells[:-RESPONDENTS_A_WAVE] for name, cells in study.items()},
        "study/wave-3.xlsx": {name: cells[-RESPONDENTS_A_WAVE:] for name, cells in study.items()},
        "study/truth.csv": truth,
        "study/frame.csv": _frame(first),
        "study/frame-2.csv": _frame(sorted(second)),
    }


def _frame(rows: list[tuple[str, str, str, bool, str]]) -> Columns:
    codes, labels, nets, exclusive, formerly = zip(*rows, strict=True)
    return {
        "code": codes,
        "label": labels,
        "synonyms": [_SYNONYMS[code] for code in codes],
        "net": nets,
        "exclusive": ["yes" if alone else "" for alone in exclusive],
        "formerly": formerly,
    }
