"""A synthetic survey: passengers say what a railway should do better."""

from dataclasses import dataclass
from random import Random

from reviewrank_cli.files.coding.frame import Entry, Frame


@dataclass(frozen=True)
class Code:
    code: str
    label: str
    net: str
    # How often it is mentioned, against the others.
    popularity: float
    # Ways of saying it, the usual ones first.
    phrases: str
    exclusive: bool = False


FRAME = (
    Code(
        "101", "Punctuality", "Service", 22,
        "run on time|fewer delays|trains are always late|stick to the timetable|punctuality|"
        "I missed my connection again|stop cancelling|waited an hour at the station|be reliable",
    ),
    Code(
        "102", "Frequency", "Service", 12,
        "more trains|run more often|later trains at night|a Sunday service|a fuller timetable|"
        "an hour between trains is too long|something before six in the morning",
    ),
    Code(
        "103", "Information", "Service", 7,
        "better announcements|tell us about delays|fix the screens|the app is never up to date|"
        "clearer signs at the station|say which platform sooner",
    ),
    Code(
        "201", "Fares", "Tickets", 18,
        "cheaper tickets|lower fares|too expensive|price|it costs more than driving|"
        "a discount for students|my season ticket went up again|better value",
    ),
    Code(
        "202", "Buying a ticket", "Tickets", 6,
        "fix the ticket machines|let me pay by card|shorter queues for tickets|"
        "booking in the app is confusing|keep the ticket office open later",
    ),
    Code(
        "301", "Crowding", "On board", 14,
        "more seats|less crowded|longer trains|I always have to stand|add carriages|"
        "packed like sardines|no room in the morning",
    ),
    Code(
        "302", "Cleanliness", "On board", 9,
        "cleaner trains|clean the toilets|dirty seats|empty the bins|it smells|litter everywhere",
    ),
    Code(
        "303", "Wi-Fi and sockets", "On board", 6,
        "better wifi|more sockets|internet that works|somewhere to charge my phone|no signal",
    ),
    Code(
        "401", "Staff", "", 5,
        "friendlier staff|the guard was rude|more staff at night|someone to ask at the station",
    ),
    Code("402", "Bicycles", "", 2, "room for bikes|cycle racks|let me bring my bicycle"),
    Code("999", "Nothing", "", 0, "Nothing|None|NA|no|all good|don't know", exclusive=True),
)  # fmt: skip
_OPENINGS = ("", "", "", "", "please, ", "honestly ", "mainly ", "for a start, ")
_JOINS = (" and ", ", ", ". Also ", "; ")
# Praise names a subject without earning its code.
_ASIDES = (
    "staff are fine",
    "the price is ok",
    "seats are comfy",
    "usually on time",
    "clean enough",
)


@dataclass(frozen=True)
class Answer:
    id: str
    text: str
    codes: tuple[str, ...]
    weight: float


def survey_frame() -> Frame:
    return Frame(
        tuple(
            Entry(one.code, one.label, nets=(one.net,) if one.net else (), exclusive=one.exclusive)
            for one in FRAME
        )
    )


def synthetic_survey(size: int, seed: int) -> list[Answer]:
    """Short answers with typing slips, repeats and blanks."""
    chance = Random(seed)
    return [
        Answer(
            f"SYNTH-A{number:04}", *answer_of(chance, {}), round(chance.lognormvariate(0, 0.3), 2)
        )
        for number in range(1, size + 1)
    ]


def answer_of(chance: Random, boosts: dict[str, float]) -> tuple[str, tuple[str, ...]]:
    """A text and its codes. `boosts` multiplies the popularity of some."""
    kind = chance.random()
    if kind < 0.03:
        return "", ()
    if kind < 0.11:
        return _phrase(chance, FRAME[-1]), (FRAME[-1].code,)
    mentions = chance.choices((1, 2, 3), (60, 30, 10))[0]
    drawn = chance.choices(FRAME, [c.popularity * boosts.get(c.code, 1) for c in FRAME], k=mentions)
    codes = list(dict.fromkeys(drawn))
    text = chance.choice(_JOINS).join(_phrase(chance, code) for code in codes)
    opening = (
        f"{chance.choice(_ASIDES)} but " if chance.random() < 0.1 else chance.choice(_OPENINGS)
    )
    words = [_mistyped(chance, word) for word in (opening + text).split()]
    return " ".join(words), tuple(sorted(code.code for code in codes))


def _phrase(chance: Random, code: Code) -> str:
    phrases = code.phrases.split("|")
    return chance.choices(phrases, [1 / (place + 1) for place in range(len(phrases))])[0]


def _mistyped(chance: Random, word: str) -> str:
    if len(word) < 5 or chance.random() > 0.08:
        return word
    slip = chance.randrange(1, len(word) - 1)
    return word[:slip] + word[slip + 1 :]
