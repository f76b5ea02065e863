"""The coding learner's tuned settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CodingSettings:
    idf_power: float = 0.75
    # A word has many parts, which would drown it.
    word_weight: float = 2.2
    # Rows are divided by their length to this power. At 1, a second topic would dilute the first.
    # Models do not record it, so a change needs a new format.
    length_power: float = 0.6
    # Ridge penalties.
    term_penalty: float = 0.35
    vector_penalty: float = 0.2
    # A term's share of a code is taken as if the term had this many more examples without it.
    share_smoothing: float = 2
    # The mean squared distance of vectors from their centre, once scaled.
    vector_spread: float = 0.6
    # How far a code's own offset and slope are expected to stray from the frame's, in log odds.
    offset_spread: float = 0.8
    slope_spread: float = 0.25
    # What an example counts for in calibration if it does not pass for random.
    foreign_weight: float = 0.25
    # The same in a blend, and how far a source's weight strays from code to code, as a share of it.
    blend_offset_spread: float = 1.0
    blend_slope_spread: float = 0.25
    source_spread: float = 0.35


SETTINGS = CodingSettings()
