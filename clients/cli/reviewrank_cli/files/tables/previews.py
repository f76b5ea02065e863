"""The rows of a Qualtrics export that no respondent gave: previews, tests and spam."""

from collections.abc import Callable, Sequence

# Status is a sum of bits, or its wording. 4 (imported) and 16 (offline) are real responses.
_PREVIEW, _TEST, _SPAM = 1, 2, 8
_WORDS = ("preview", "test", "spam")


def preview_test(plain_names: Sequence[str]) -> Callable[[Sequence[str]], bool] | None:
    """Tells such a row by its cells. None for a file that Qualtrics did not write."""
    at = {name: n for n, name in reversed(list(enumerate(plain_names)))}
    status, channel = at.get("status", at.get("responsetype")), at.get("distributionchannel")
    signs = {"responseid", "ipaddress", "startdate", "finished", "distributionchannel"} & set(at)
    if status is channel is None or "responseid" not in at or len(signs) < 2:
        return None

    def is_preview(cells: Sequence[str]) -> bool:
        said = "" if status is None else cells[status].strip().casefold()
        return (
            (channel is not None and cells[channel].strip().casefold() in _WORDS)
            or any(word in said.split() for word in _WORDS)
            or (said.isdecimal() and len(said) < 3 and int(said) & (_PREVIEW | _TEST | _SPAM) > 0)
        )

    return is_preview
