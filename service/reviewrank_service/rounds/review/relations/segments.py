"""Cutting mail into sentences and lines, and telling headers and quoted text from the rest."""

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.documents import Strings
from reviewrank_service.compiled import Read, Write, inner, kernel

# Bits of a segment's kind.
HEADER, QUOTED, OPENS_SENTENCE = 1, 2, 4

# A longer line that opens like a header is one only if it lists addresses. Otherwise it is likely
# to be a whole message whose line breaks were lost.
_HEADER_BYTES = 120
_NEWLINE, _SPACE, _QUOTE, _DASH, _DOT, _COLON, _AT = b'\n "-.:@'
_MARGIN, _EXCLAMATION, _QUESTION = b">!?"
_HEADER_NAMES = tuple(
    int.from_bytes(name) for name in (b"from", b"to", b"cc", b"bcc", b"subject", b"sent", b"date")
)
_WROTE = int.from_bytes(b"wrote:")


def segments(texts: Strings) -> tuple[Strings, NDArray[np.uint8], NDArray[np.int64]]:
    """The same bytes cut finer, each piece's kind, and where each text's pieces start."""
    most = len(texts.utf8)
    lengths, kinds = np.empty(most, np.int32), np.empty(most, np.uint8)
    offsets = np.zeros(len(texts) + 1, np.int64)
    _cut(np.frombuffer(texts.utf8, np.uint8), texts.offsets, lengths, kinds, offsets)
    return Strings(texts.utf8, lengths[: offsets[-1]]), kinds[: offsets[-1]], offsets


@inner
def _opens_header(utf8: Read[np.uint8], start: int, end: int) -> bool:
    name = 0
    for at in range(start, min(end, start + 8)):
        if utf8[at] == _COLON:
            return name in _HEADER_NAMES
        name = name << 8 | utf8[at] | _SPACE
    return False


@inner
def _introduces_quotation(utf8: Read[np.uint8], start: int, end: int) -> bool:
    """As "-----Original Message-----" and "On Monday, Jane wrote:" do."""
    if end - start < 8 or end - start > _HEADER_BYTES:
        return False
    ending = 0
    for at in range(end - 6, end):
        ending = ending << 8 | utf8[at]
    titled = False
    if utf8[start] == _DASH and utf8[start + 1] == _DASH and utf8[start + 2] == _DASH:
        for at in range(start, end):
            titled |= utf8[at] > _AT
    return titled or ending == _WROTE


@kernel
def _cut(
    utf8: Read[np.uint8],
    text_offsets: Read[np.int64],
    lengths: Write[np.int32],
    kinds: Write[np.uint8],
    offsets: Write[np.int64],
) -> None:
    count = 0
    for row in range(len(text_offsets) - 1):
        start, text_end = text_offsets[row], text_offsets[row + 1]
        has_body = below_quotation = in_header = had_margin = False
        opens = True
        while start < text_end:
            # The line runs from `start` to `end`, and its content from `first` to `last`.
            first, margin, addresses = start, False, 0
            while first < text_end and utf8[first] != _NEWLINE:
                if utf8[first] > _SPACE and utf8[first] != _MARGIN:
                    break
                margin |= utf8[first] == _MARGIN
                first += 1
            last = first
            while last < text_end and utf8[np.uint64(last)] != _NEWLINE:
                addresses += utf8[np.uint64(last)] == _AT
                last += 1
            end = min(last + 1, text_end)
            while last > first and utf8[last - 1] <= _SPACE:
                last -= 1

            may_be_header = end < text_end and last - first <= max(_HEADER_BYTES, 80 * addresses)
            goes_on = in_header and addresses > 0
            in_header = may_be_header and (goes_on or _opens_header(utf8, first, last))
            introduces = _introduces_quotation(utf8, first, last)
            if in_header or introduces or first == last:
                below_quotation |= introduces or (in_header and has_body)
                lengths[count], kinds[count] = end - start, HEADER
                count, start, opens = count + 1, end, True
                continue

            has_body, opens, had_margin = True, opens or margin != had_margin, margin
            kind = QUOTED if margin or below_quotation else 0
            for at in range(first, last):
                byte = utf8[np.uint64(at)]
                if byte > _QUESTION or byte == _SPACE:
                    continue
                stops = byte in (_DOT, _COLON, _EXCLAMATION, _QUESTION)
                if byte == _QUOTE or (stops and (at + 1 == last or utf8[at + 1] <= _SPACE)):
                    cut = end if at + 1 == last else at + 1
                    lengths[count], kinds[count] = cut - start, kind | OPENS_SENTENCE * opens
                    count, start, opens = count + 1, cut, True
            if start < end:
                lengths[count], kinds[count] = end - start, kind | OPENS_SENTENCE * opens
                count, start, opens = count + 1, end, False
        offsets[row + 1] = count
