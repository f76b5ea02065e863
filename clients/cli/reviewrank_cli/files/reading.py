"""What a user can say about how to read a file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

# The most that a server takes of one text, by default.
MAX_TEXT_BYTES = 48 << 20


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
    max_text_bytes: int = MAX_TEXT_BYTES
    max_logo_bytes: int = 0
    ignore_column: tuple[str, ...] = ()
    # For the documents of a review.
    families: bool = True
    family_column: str | None = None
    duplicates_column: str | None = None
    force_column: str | None = None
    cost_column: str | None = None
    sender_column: tuple[str, ...] = ()
    recipient_column: tuple[str, ...] = ()
    log_column: tuple[str, ...] = ()
    opinion_column: tuple[str, ...] = ()
    # For files of labels.
    responsive_column: tuple[str, ...] = ()
    privileged_column: tuple[str, ...] = ()
    map_value: tuple[str, ...] = ()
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
            ignore_column=tuple(name for name in self.ignore_column if not name.isdecimal()),
            sheet=None,
            no_header=False,
            encoding=None,
            companion=True,
        )
