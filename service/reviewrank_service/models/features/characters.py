"""What each character is to the tokeniser, and how text is made uniform before it."""

import functools
import re
import unicodedata
from typing import Literal

import numpy as np
from numpy.typing import NDArray

# "unicode": words in any script. "regex": runs of \w, as scikit-learn has them.
WordRule = Literal["unicode", "regex"]

# A letter of a script written without spaces, or an emoji, is a word by itself.
SEPARATOR, LETTER, UNSPACED, MARK, IGNORED = range(5)

_CODE_POINTS = 0x110000
_FIRST_TWO_PLANES = 0x20000
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0F00),  # Thai, Lao
    (0x1000, 0x10A0),  # Myanmar
    (0x1780, 0x1800),  # Khmer
    (0x3005, 0x3100),  # kana
    (0x3400, 0xA000),  # Han
    (0xF900, 0xFB00),
)
_BY_CATEGORY = {
    **dict.fromkeys(("Lu", "Ll", "Lt", "Lm", "Lo", "Nd", "Nl", "No"), LETTER),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    "So": UNSPACED,
    "Cf": IGNORED,
}
# Normalising a run of combining marks is quadratic, so it is done in pieces that end at a space.
_PIECES = re.compile(r".{1,1000}\S{0,100}", re.DOTALL)


def folded(text: str) -> str:
    """`text` without differences of letter case or of Unicode form."""
    pieces = _PIECES.findall(text) if len(text) > 1000 else (text,)
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces).casefold()


@functools.cache
def character_classes(rule: WordRule) -> NDArray[np.uint8]:
    """The class of every code point."""
    if rule == "regex":
        characters = np.arange(_CODE_POINTS, dtype="<u4").view("<U1")
        return np.asarray(np.strings.isalnum(characters) | (characters == "_"), np.uint8)
    classes = np.full(_CODE_POINTS, SEPARATOR, np.uint8)
    categories = map(unicodedata.category, map(chr, range(_FIRST_TWO_PLANES)))
    classes[:_FIRST_TWO_PLANES] = [_BY_CATEGORY.get(name, SEPARATOR) for name in categories]
    for start, end in _UNSPACED_SCRIPTS:
        script = classes[start:end]
        script[script == LETTER] = UNSPACED
    classes[_FIRST_TWO_PLANES:0x40000] = UNSPACED  # Rare Han
    classes[0xFE00:0xFE10] = IGNORED  # Variation selectors
    classes[0x200B] = SEPARATOR  # Zero-width space
    return classes
