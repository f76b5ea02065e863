"""What a result's figures rest on."""

from typing import Literal

# "none": nothing shows that the model holds here, and figures that would rest on it are NaN.
# "posteriors": the caller's own, taken as they are.
# "examples": examples that a test cannot tell from a random sample of the collection.
# "judgments": the collection's own, some of them drawn at random.
Evidence = Literal["none", "posteriors", "examples", "judgments"]
