from reviewrank_cli.files.coding.coded_files import all_codings
from reviewrank_cli.files.coding.frame import Frame, read_frame
from reviewrank_cli.files.coding.judgments import judged, verdicts
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.labelled import read_coding_examples
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table
from tests.clients.cli.files.helpers import saved

ANSWERS = "id,text\n" + "".join(f"{n},answer {n}\n" for n in range(200))


def survey_of(folder, content=ANSWERS, **reading):
    return Survey(Table(saved(folder, "answers.csv", content), Reading(**reading)))


def frame_of(folder, content):
    return read_frame(saved(folder, "frame.csv", content)) if content else Frame()


def codes_in(path, frame=None, **reading):
    """Each example's codes, as a sorted cell."""
    found = read_coding_examples(path, Reading(**reading), frame_of(path.parent, frame))
    return [
        ";".join(sorted(code for code, said in zip(found.labels, row, strict=True) if said == 1))
        for row in found.answers
    ]


def judgments_of(folder, examples=(), reviewed=(), frame=None, answers=ANSWERS, **reading):
    """From the contents of files, for questions that share a frame."""
    survey, frame = survey_of(folder, answers, **reading), frame_of(folder, frame)
    paths = [
        [
            survey.table.path if one == answers else saved(folder, f"{kind}{n}.csv", one)
            for n, one in enumerate(contents)
        ]
        for kind, contents in (("examples", examples), ("reviewed", reviewed))
    ]
    codes, questions = frame.code_list(), list(range(len(survey.questions)))
    codings = all_codings(survey, *paths, [codes] * len(questions))
    return judged(codings, verdicts(codings, codes, frame), codes, questions, len(survey)).table


def said(table):
    """Each judgment's row and codes, with a question mark after those that it leaves open."""
    marks = {1: "", -1: "?"}
    return [
        (row, ";".join(c + marks[v] for c, v in zip(table.labels, values, strict=True) if v))
        for row, values in zip(table.rows.tolist(), table.values.tolist(), strict=True)
    ]
