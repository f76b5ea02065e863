"""Names for the kinds of array that values hold."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Doubles: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.signedinteger[Any]]
Flags: TypeAlias = NDArray[np.bool_]

# A column of labels or review results holds these three values.
YES, NO, UNKNOWN = 1, 0, -1
# A judgment may also say that someone looked and could not tell.
UNDECIDED = -2
