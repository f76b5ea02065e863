"""The stated limits, and the refusal that names one."""

from dataclasses import dataclass, field
from typing import Any

from reviewrank.values.documents import MAX_TEXT_BYTES
from reviewrank_service.errors import LimitExceeded


def _limit(default: int, what: str) -> Any:
    return field(default=default, metadata={"what": what})


@dataclass(frozen=True)
class Limits:
    """Each is also an option of `reviewrank serve`: `max_rows` is --max-rows."""

    max_memory_bytes: int = _limit(
        0, "bytes of memory in all; 0 is 90% of the container's limit, or of the machine's memory"
    )
    max_message_bytes: int = _limit(64 << 20, "bytes in one message")
    max_request_bytes: int = _limit(2 << 30, "bytes that one call makes the server hold")
    max_collection_bytes: int = _limit(1 << 30, "bytes of documents that a round holds")
    max_cache_bytes: int = _limit(2 << 30, "bytes of collections kept for later rounds")
    max_rows: int = _limit(20_000_000, "documents in one call")
    max_labels: int = _limit(2_000, "labels")
    max_cells: int = _limit(250_000_000, "documents times labels in one call")
    max_width: int = _limit(1 << 24, "features in a row")
    max_text_bytes: int = _limit(MAX_TEXT_BYTES, "bytes in one text")
    max_model_bytes: int = _limit(512 << 20, "bytes in a model file")
    max_examples: int = _limit(1_000_000, "documents in one training")
    max_calls: int = _limit(32, "calls at once")

    def check(self, name: str, amount: int, at: str) -> None:
        if amount > getattr(self, name):
            raise LimitExceeded(at, f"{amount:,} is past {self.describe(name)}")

    def check_table(self, rows: int, labels: int, at: str) -> None:
        self.check("max_rows", rows, at)
        self.check("max_labels", labels, at)
        self.check("max_cells", rows * labels, at)

    def describe(self, name: str) -> str:
        what = self.__dataclass_fields__[name].metadata["what"]
        return f"the limit of {getattr(self, name):,} {what} (--{name.replace('_', '-')})"
