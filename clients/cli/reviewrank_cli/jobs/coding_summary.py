"""The few lines that `code` prints: where things stand, and what to do next."""

from collections.abc import Iterator, Sequence

import numpy as np

from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank.values.study import UNDEFINED
from reviewrank_cli.arguments import CodingFiles
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.errors import listed, quoted
from reviewrank_cli.wording import count

_SHOWN = 5


def coding_summary(results: Sequence[CodedAnswers], wrote: CodingFiles) -> str:
    statuses = np.concatenate([coded.inspection.statuses for coded in results])
    counts = zip(
        ANSWER_STATUSES, np.bincount(statuses, minlength=len(ANSWER_STATUSES)), strict=True
    )
    kinds = ", ".join(f"{n:,} {status}" for status, n in counts if n)
    codes = count(sum(len(coded.entries) for coded in results), "code")
    lines = [f"Wrote {wrote.out}: {count(len(statuses), 'answer')} ({kinds}), {codes}."]
    for coded in results:
        if len(results) > 1:
            lines.append(f"{listed([question.name for question in coded.questions])}:")
        own = _themes(coded) if coded.drafted else (*_accuracy(coded), *_study(coded, wrote))
        lines += ("  " * (len(results) > 1) + line for line in own)
    return "\n".join([*lines, _next_step(results, wrote)])


def _accuracy(coded: CodedAnswers) -> Iterator[str]:
    inspection, job = coded.inspection, coded.job
    if not coded.crosstab.respondents.any():
        return
    if inspection.evidence == "none":
        yield "There is no evidence yet of how accurate the codes are: inspection will give it."
        return
    yield (
        f"The model estimates an accuracy ({job.average} F{job.beta:g}) "
        f"of {inspection.estimated_accuracy:.2f}."
    )
    depth, left = inspection.depth_for_target, len(inspection.ranking)
    if depth:
        yield f"Inspecting {depth:,} of {left:,} distinct answers should reach the target."
    elif depth is None and job.target is not None:
        yield "The target cannot be promised yet, at any depth of the ranking."
    elif job.target is None and left:
        tenth = -(-left // 10)
        yield (
            f"Inspecting the first {tenth:,} of {left:,} distinct answers should raise it to "
            f"{inspection.accuracy_by_depth[tenth - 1]:.2f}."
        )
    if weak := [coded.entries[n].code for n in np.flatnonzero(inspection.low_support).tolist()]:
        yield f"Codes with too few examples to rely on: {listed(weak, _SHOWN)}."


def _themes(coded: CodedAnswers) -> Iterator[str]:
    yield "With no frame, the codes are groups of similar answers, and nobody has checked them:"
    for entry, theme in zip(coded.entries, coded.result.study.themes, strict=True):
        yield f"{entry.code:>4}  {quoted(entry.label)}, {count(theme.size, 'answer')}"


def _study(coded: CodedAnswers, wrote: CodingFiles) -> Iterator[str]:
    study = coded.result.study
    if wrote.themes and study.themes:
        largest = [f"{', '.join(theme.words[:3])} ({theme.size:,})" for theme in study.themes]
        yield f"Groups that fit no code: {listed(largest, 3)}."
    if len(study.split_rows):
        yield f"A split code is to be settled on {count(len(study.split_rows), 'answer')}."
    if (found := study.agreement) and found.alpha != UNDEFINED:
        shared = count(found.answers, "shared answer")
        yield f"Coders' agreement (Krippendorff's alpha) is {found.alpha:.2f}, on {shared}."
    if overturned := len(set(coded.result.overturns.rows.tolist())):
        yield f"A later coding replaced an earlier one on {count(overturned, 'answer')}."
    for row, said in list(coded.disputes.items())[:_SHOWN]:
        yield f"Coders disagree on {quoted(coded.id_of(row))}: {quoted(said, 120)}."
    if len(coded.disputes) > _SHOWN:
        yield f"They disagree on {len(coded.disputes):,} in all; --disagreements lists them."
    differences = coded.differences()
    for name, higher, lower in differences[:_SHOWN]:
        question = coded.questions[coded.crosstab.questions[higher]].name
        (by, first), (_, second) = coded.group_of(higher), coded.group_of(lower)
        yield (
            f"In {quoted(question)}, {quoted(coded.names[name])} is more frequent where "
            f"{quoted(by)} is {quoted(first)} than {quoted(second)}."
        )
    if coded.groupings and coded.inspection.evidence != "none":
        held = count(len(differences), "difference")
        yield f"Between groups, {held} can be shown after both sampling and coding error."


def _next_step(results: Sequence[CodedAnswers], wrote: CodingFiles) -> str:
    if any(coded.drafted for coded in results):
        return f"Next: make a frame of a copy of {wrote.themes_path(True)}, and pass it as --frame."
    reached = [coded.inspection.depth_for_target == 0 for coded in results]
    done = all(r or not len(c.inspection.ranking) for r, c in zip(reached, results, strict=True))
    disputed = any(coded.disputes for coded in results)
    if done and not disputed:
        state = "The target is reached" if all(reached) else "Nothing is left to inspect"
        return f"{state}. Next: audit it, with `reviewrank sample draw`."
    paths = [*wrote.work_list_paths(), *([wrote.disagreements] if disputed else [])]
    lists = ", ".join(map(str, filter(None, paths)))
    step = f"check {lists}" if lists else "inspect by rank (--work-lists writes lists for Excel)"
    return f"Next: {step}, and run this again with all lists so far as --reviewed."
