"""How much of a queue to hand out when the caller retrains between batches."""

import math


def round_size(queued: int) -> int:
    return math.ceil(queued / 4)
