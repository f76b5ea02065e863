"""Which job a file of labels is for."""

from pathlib import Path

from reviewrank.values.models import Task
from reviewrank_cli.files import names
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table


def task_of(path: Path, reading: Reading) -> Task:
    if reading.responsive_label or reading.privileged_label or reading.responsive_column:
        return "review"
    is_review = (
        not reading.code_columns and Table(path, reading).usual(names.RESPONSIVE) is not None
    )
    return "review" if is_review else "coding"
