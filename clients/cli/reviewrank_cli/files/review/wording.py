"""What a reviewer's wording says of responsiveness and privilege: "Privileged - Redact"."""

import re
import unicodedata
from collections.abc import Sequence

import click

from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import quoted

# The two questions, as positions in a Meaning.
RESPONSIVE, PRIVILEGED = 0, 1
# For each question: YES, NO, UNKNOWN or UNDECIDED.
Meaning = tuple[int, int]
NOTHING: Meaning = UNKNOWN, UNKNOWN

# Patterns are of lower-case words with one space between them.
BASES = (
    r"(?:attorney|atty|solicitor|lawyer) ?client|(?:attorney |atty )?work ?product|"
    r"legal professional|litigation privilege|common interest|joint defen[cs]e|deliberative process"
)
SUBJECTS = r"responsive(?:ness)?|relevan(?:t|ce|cy)", r"priv|priv[ie]?l[ei]d?g(?:e[ds]?|iert)"
# These mean something only in the question's own column.
_SHORT = (
    "r|resp|rel|hot",
    "p|pr|acp?|a c|a?wp|w p|lpp|legal advice|(?:produce (?:with )?)?redact(?:ed|ions?)?|"
    "withh[eo]ld|partial(?:ly)?",
)
_SHORT_NO = "nr|n r|nonresp|not resp|non resp|junk|spam", "np|n p|none|produce(?! with| red)"
_NOT = r"(?:not |non ?|no |un|ir)"
_MAYBE = r"(?:potential(?:ly)?|possibl[ey]|probabl[ey]|likely|maybe|may be|arguably|suspected)"
HOLDS = (
    r"(?:(?:needs?|requires?|for|pending|awaiting) )?"
    r"(?:further|second(?: level| pass)?|2 ?nd(?: level| pass)?|2 ?l|more|additional|senior|"
    r"partner|attorney|counsel) (?:review|look)(?: required| needed)?|"
    r"(?:needs?|requires?|for|pending|awaiting) (?:translation|ocr)|re ?review|nfr|"
    r"tech(?:nical)? (?:issues?|problems?|errors?|difficult(?:y|ies))|processing (?:error|issue)|"
    r"(?:cannot|can t|can not|could not|unable to) (?:be )?"
    r"(?:open|read|view|review|determine|tell|decide)(?:e?d)?|"
    r"foreign language|password(?: protected)?|encrypted|corrupt(?:ed)?|illegible|unreadable|"
    r"unreviewable|unviewable|escalated?|undecided|undetermined|unsure|not sure|unclear|"
    r"uncertain|(?:do not|don t) know|tbd|tbc|to be (?:determined|decided|confirmed)|follow up"
)
# As a document's status these say only that its turn has not come.
UNREVIEWED = (
    r"(?:needs?|requires?|for|pending|awaiting|under|in|to) (?:review|qc)|"
    r"review (?:required|needed|later)"
)
_SHORT_HOLDS = (
    f"{UNREVIEWED}|pending|(?:on )?hold|query|question|deferred|skip(?:ped)?|unknown|{_MAYBE}"
)
# Outside a column about privilege, these may mean it and may not.
HELD_BACK = re.compile(
    r"\b(?:redact(?:ed|ions?)?|withh[eo]ld|do not produce|claw(?:ed)? ?back|acp?|a?wp)\b"
)
_UNASKED = r"(?:not (?:yet )?|un)(?:reviewed|coded|set|asked|applicable|assigned)|blank|empty"
_FILLER = (
    r"\b(?:and|or|in|for|is|full|fully|part|partly|partially|wholly|entirely|highly|very|clearly|"
    r"doctrine|communications?)\b"
)
# A word that is left over and could turn the meaning round.
_DOUBT = re.compile(
    r"\b(?:not?|non|never|neither|except|but|unless|if|waived?|waiver|removed|withdrawn|"
    rf"downgraded?|previously|formerly|was|check|confirm|verify|review|screen|hit|{_MAYBE})\b"
)


def _rules(own: int | None) -> list[tuple[re.Pattern[str], int | None, int]]:
    """Each phrase, its question (None: the column's) and its answer. Earlier ones go first."""
    rules: list[tuple[str, int | None, int]] = []
    for question, subject in enumerate(SUBJECTS):
        doubt = f"{_MAYBE} (?:{subject}|{BASES})" if question else f"{_MAYBE} (?:{subject})"
        again = f"(?:needs?|requires?|for|pending|further) (?:further )?(?:{subject}) review"
        rules.append((f"{doubt}|{again}", question, UNDECIDED))
    rules.append((HOLDS if own is None else f"{HOLDS}|{_SHORT_HOLDS}", None, UNDECIDED))
    rules.append((_UNASKED, None, UNKNOWN))
    for question, subject in enumerate(SUBJECTS):
        rules.append((f"{_NOT}(?:{subject})(?: claim(?:ed)?| asserted)?", question, NO))
        rules.append((subject, question, YES))
    rules.append((BASES, PRIVILEGED, YES))
    if own is not None:
        rules += [(_SHORT_NO[own], own, NO), (_SHORT[own], own, YES)]
        rules += [("yes|y|true", own, YES), ("no|n|false", own, NO)]
    return [(re.compile(rf"\b(?:{phrase})\b"), question, said) for phrase, question, said in rules]


_RULES = {own: _rules(own) for own in (RESPONSIVE, PRIVILEGED, None)}
_PLAINLY = re.compile(rf"\b{_NOT}?(?:{'|'.join(SUBJECTS)}|{BASES})\b")


def spoken(cell: str) -> str:
    return " ".join(names.words(cell[:500]))


def mentions_a_question(cell: str) -> bool:
    return _PLAINLY.search(spoken(cell)) is not None


def mentions_privilege(cell: str) -> bool:
    return re.search(rf"\b(?:{SUBJECTS[PRIVILEGED]}|{BASES})\b", spoken(cell)) is not None


class Wording:
    """`mapped` holds the user's own WORDING=MEANING pairs."""

    def __init__(self, mapped: Sequence[str] = ()) -> None:
        self._mapped = {}
        for pair in mapped:
            wording, equals, meaning = pair.rpartition("=")
            if not equals or _meaning(meaning, PRIVILEGED, exact=True) is None:
                meanings = "yes, no, pending, empty, (not) responsive or (not) privileged"
                cause = f"{quoted(pair)} is not WORDING=MEANING, where the meaning is {meanings}"
                raise click.BadParameter(cause, param_hint="--map-value")
            self._mapped[_key(wording)] = meaning

    def mapped(self, cell: str) -> str:
        if not self._mapped or _key(cell) in self._mapped:
            return self._mapped.get(_key(cell), cell)
        return ";".join(self._mapped.get(_key(part), part) for part in cell.split(";"))

    def meaning(self, cell: str, own: int | None, *, exact: bool = False) -> Meaning | None:
        """Of a cell in the column of the question `own`, or of tags. None: it is not understood.

        Unless `exact`, other words may follow a plain answer, as in "Responsive - Request 4".
        """
        return _meaning(self.mapped(cell), own, exact=exact)


def _key(wording: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", wording).casefold().split())


def _meaning(cell: str, own: int | None, *, exact: bool) -> Meaning | None:
    if names.is_error(cell):
        return None
    rest, in_doubt = spoken(cell), "?" in cell
    said: tuple[set[int], set[int]] = set(), set()
    bare = names.yes_or_no(cell)
    if own is not None and bare in (YES, NO):
        return (bare, UNKNOWN) if own == RESPONSIVE else (UNKNOWN, bare)
    if bare == UNKNOWN and not in_doubt and names.plain(cell) in ("", "na", "nan", "null"):
        return NOTHING
    known = in_doubt and not rest
    for phrase, question, answer in _RULES[own]:
        rest, times = phrase.subn(" ", rest)
        if times:
            known = True
            about = question if question is not None else own
            for asked in (RESPONSIVE, PRIVILEGED) if about is None else (about,):
                said[asked].add(answer)
    rest = re.sub(_FILLER, " ", rest).strip()
    if in_doubt:
        for asked, answers in enumerate(said):
            if answers or asked == own:
                answers.add(UNDECIDED)
    if not known or any(answers >= {YES, NO} for answers in said):
        return None
    responsive, privileged = (
        next((one for one in (UNDECIDED, YES, NO) if one in answers), UNKNOWN) for answers in said
    )
    if rest and exact:
        return None
    # Further words are let pass only where no reading of them could set a document loose.
    if rest and UNDECIDED not in (responsive, privileged):
        if privileged == NO or _DOUBT.search(rest) or not _PLAINLY.match(spoken(cell)):
            return None
        if HELD_BACK.search(rest) and privileged == UNKNOWN:
            privileged = UNDECIDED
    return responsive, privileged
