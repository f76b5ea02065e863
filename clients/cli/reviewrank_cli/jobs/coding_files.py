"""Writes what a coding delivers."""

from collections.abc import Sequence
from pathlib import Path

from reviewrank_cli.arguments import CodingFiles
from reviewrank_cli.files.coding.codings import OFFERED
from reviewrank_cli.files.coding.results import CodedAnswers
from reviewrank_cli.files.coding.survey import Survey
from reviewrank_cli.files.writing.cells import Columns, stacked
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table
from reviewrank_cli.jobs import coding_lists, coding_tables
from reviewrank_cli.jobs.coding_result import ResultTable
from reviewrank_cli.manifest.record import model_path
from reviewrank_cli.manifest.recording import write_record


def write_deliverables(
    outputs: Outputs,
    wanted: CodingFiles,
    survey: Survey,
    results: Sequence[CodedAnswers],
    round_number: int,
    weight: int | None,
) -> None:
    out, several = wanted.out, len(survey.questions) > 1
    spss = out.suffix.lower() == ".sav"
    coded = ResultTable(survey, results, wanted.binary or spss, wanted.mentions or spss, spss)
    write_table(outputs, out, coded.columns, about=coded.about, hidden=coded.hidden)
    if spss:
        syntax = coded.syntax(None if weight is None else coded.kept[weight])
        outputs.stage(out.with_name(f"{out.name}.sps")).write_text(syntax, "utf-8-sig", "replace")

    def write(path: Path, parts: Sequence[Columns], *, is_list: bool = False) -> None:
        table = {name: c for name, c in stacked(parts).items() if several or name != "question"}
        sheets = coding_lists.help_sheets(results, several) if is_list else None
        hidden = (OFFERED, "selection")
        write_table(outputs, path, table, for_editing=True, other_sheets=sheets, hidden=hidden)

    if wanted.frequencies:
        write(wanted.frequencies, [t for one in results for t in coding_tables.frequencies(one)])
    if themes := wanted.themes_path(any(one.drafted for one in results)):
        write(themes, [coding_tables.themes(one) for one in results])
    if wanted.agreement:
        write(wanted.agreement, [coding_tables.agreement(one) for one in results])
    for coder, path in enumerate(wanted.work_list_paths()):
        parts = coding_lists.work_list(results, coder, wanted, round_number)
        write(path, parts, is_list=True)
    if wanted.disagreements:
        parts = [coding_lists.rows_of(one, list(one.disputes), "", round_number) for one in results]
        write(wanted.disagreements, parts, is_list=True)
    if wanted.report:
        from reviewrank_cli.report.coding import coding_page

        page = coding_page(survey.table.path.stem, results)
        outputs.stage(wanted.report).write_text(page, "utf-8", "replace")

    models = [one.result.model for one in results]
    for number, model in enumerate(models[1:], 2):
        if model:
            outputs.stage(model_path(out.with_name(f"{out.name}.{number}"))).write_bytes(
                model.content
            )
    for _ in survey.rows.chunks() if survey.rows.has_content else ():
        pass  # Reading them sets their hash.
    manifest = results[0].result.manifest
    write_record(outputs, out, coded.decided, manifest, survey.rows.documents_sha256, models[0])
