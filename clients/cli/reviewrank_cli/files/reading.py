"""What a user can say about how to read a file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Reading:
    # A column is given by name, label or number. Of several, a file uses the first that it has.
    id_column: tuple[str, ...] = ()
    text_column: tuple[str, ...] = ()
    sheet: str | None = None
    no_header: bool = False
    encoding: str | None = None
    text_root: Path | None = None
    first_feature: int | None = None
    # For files of labels.
    examples_sheet: str | None = None
    code_columns: tuple[str, ...] = ()
    empty_codes: Literal["none", "uncoded"] | None = None
    responsive_label: str | None = None
    privileged_label: str | None = None
    # The file comes with a collection, so the columns that were named may be the collection's.
    companion: bool = False

    def for_examples(self, *, same_file: bool) -> "Reading":
        if same_file and self.examples_sheet is None:
            return self
        return replace(self.for_reviewed(), sheet=self.examples_sheet, encoding=self.encoding)

    def for_reviewed(self) -> "Reading":
        """These need not be laid out as the collection is, so only names carry over."""
        return replace(
            self,
            id_column=tuple(name for name in self.id_column if not name.isdecimal()),
            text_column=tuple(name for name in self.text_column if not name.isdecimal()),
            sheet=None,
            no_header=False,
            encoding=None,
            companion=True,
        )
