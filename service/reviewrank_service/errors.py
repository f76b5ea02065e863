"""Errors that a caller can act on. Their messages never quote a document."""


class RequestError(Exception):
    """`field` is a path into the request, such as "review.costs.review_responsive"."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")
        self.field = field
        self.cause = cause


class InvalidInput(RequestError):
    """The request is wrong, whatever the server's state."""


class LimitExceeded(RequestError):
    """The request is past a stated limit."""


class NotFound(RequestError):
    """The server has no such model."""


class Unsupported(RequestError):
    """The request needs what this server does not offer, such as an encoder or a model version."""


class CollectionNotFound(NotFound):
    """The cache does not hold the collection that a round names."""

    reason = "COLLECTION_NOT_FOUND"


class CollectionTooLarge(LimitExceeded):
    """The server cannot hold a round's collection, which must be repeated in the stream."""

    reason = "COLLECTION_TOO_LARGE"
