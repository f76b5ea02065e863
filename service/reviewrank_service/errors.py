"""Errors that a caller can act on. Their messages never quote a document."""


class RequestError(Exception):
    """`field` is a path into the request, such as "review.costs.review_responsive".

    `reason` is one of those in errors.proto.
    """

    reason = "INVALID_FIELD"

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")
        self.field = field
        self.cause = cause


class InvalidInput(RequestError):
    """The request is wrong, whatever the server's state."""


class LimitExceeded(RequestError):
    """The request is past a stated limit."""

    reason = "LIMIT_EXCEEDED"


class NotFound(RequestError):
    """The server has no such model."""

    reason = "MODEL_NOT_FOUND"


class Unsupported(RequestError):
    """The model is of a format or a kind that this server cannot read."""

    reason = "MODEL_UNSUPPORTED"


class VersionMismatch(Unsupported):
    """The server has another version of the model."""

    reason = "MODEL_VERSION_MISMATCH"


class EncoderUnavailable(Unsupported):
    """The server does not offer the sentence encoder."""

    reason = "ENCODER_UNAVAILABLE"


class CollectionNotFound(NotFound):
    """The cache does not hold the collection that a round names."""

    reason = "COLLECTION_NOT_FOUND"


class CollectionTooLarge(LimitExceeded):
    """The server cannot hold a round's collection, which must be repeated in the stream."""

    reason = "COLLECTION_TOO_LARGE"


class MemoryExceeded(LimitExceeded):
    """Even alone, the call would not fit in the memory budget."""

    reason = "MEMORY_EXCEEDED"

    def __init__(self, needed: int, most: int) -> None:
        cause = f"it may need {needed >> 20:,} MiB of memory, and a call can have {most >> 20:,}"
        super().__init__("request", f"{cause} (--max-memory-bytes)")
        self.needed = needed


class MemoryBusy(RequestError):
    """The call gives way to older ones, and may be made again."""

    reason = "MEMORY_BUSY"

    def __init__(self) -> None:
        super().__init__("request", "other calls have the memory (--max-memory-bytes); try again")
