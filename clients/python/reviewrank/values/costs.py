"""What reviews and mistakes cost."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Costs:
    """Costs in any one unit.

    A document is produced (responsive and not privileged), logged (responsive and privileged:
    what lawyers call withheld) or withheld (not responsive). `produce_privileged` is the cost of
    producing a document that should have been logged, and so on.
    """

    review_responsive: float
    review_privileged: float
    produce_privileged: float
    produce_nonresponsive: float
    log_producible: float
    log_nonresponsive: float
    withhold_producible: float
    withhold_privileged: float

    @staticmethod
    def preset(name: str) -> "Costs":
        """One of the three cost structures of Oard, Sebastiani and Vinjumur (2019)."""
        if name.lower() not in PRESETS:
            raise ValueError(f"no cost preset is called {name!r}; there are {', '.join(PRESETS)}")
        return PRESETS[name.lower()]


def _published(
    produce: tuple[float, float], log: tuple[float, float], withhold: tuple[float, float]
) -> Costs:
    return Costs(
        review_responsive=1.0,
        review_privileged=5.0,
        produce_privileged=produce[0],
        produce_nonresponsive=produce[1],
        log_producible=log[0],
        log_nonresponsive=log[1],
        withhold_producible=withhold[0],
        withhold_privileged=withhold[1],
    )


PRESETS = {
    "cs1": _published(produce=(600.0, 5.0), log=(150.0, 3.0), withhold=(15.0, 15.0)),
    "cs2": _published(produce=(100.0, 0.03), log=(10.0, 2.0), withhold=(8.0, 8.0)),
    "cs3": _published(produce=(1000.0, 0.1), log=(1.0, 1.0), withhold=(1.0, 1.0)),
}
