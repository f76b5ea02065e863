"""The names that columns usually have, and the words that people use for yes and no."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from reviewrank.values.arrays import NO, UNKNOWN, YES


def plain(name: str) -> str:
    """A name without case, spaces or punctuation: "Control_Number " is "controlnumber"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("#", "no")
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LMN")


def words(name: str) -> list[str]:
    """In lower case, and however they are joined: "IsPrivileged_2" is is, privileged and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def tiers(*levels: str) -> tuple[frozenset[str], ...]:
    """Earlier tiers win. Two columns of one tier are ambiguous. "a|b + |c" is a, b, ac and bc."""

    def spellings(name: str) -> Iterator[str]:
        return map("".join, product(*(map(plain, part.split("|")) for part in name.split("+"))))

    return tuple(frozenset().union(*map(spellings, tier.split(","))) for tier in levels)


ID = tiers(
    "id",
    "control number, control no, control num, control id, ctrl + no|num|number, response id",
    "doc id, document id, doc no, document number, respondent id, resp id",
    "beg|begin + doc|control + |no|number, beg no, control + |no|number + beg|begin",
    "beg bates, begin bates, bates begin, bates start, start bates, bates, bates number, prod beg",
    "bates beg, bates no, beginning bates, prod|production + beg|begin + bates",
    "respondent, resp, record, record id, case id, serial, uuid, item id, answer id, identifier",
)
TEXT_PATH = tiers(
    "text path, text link, text file, text file path, extracted text path, ocr path, text location"
    ", extracted text + link|file|file path|location, full text path"
)
TEXT = (
    *tiers("text", "extracted text, full text, ocr text, doc text, document text"),
    *TEXT_PATH,
    *tiers("verbatim, answer, response, comment, comments, open end, body, content, message"),
)
FEATURES = tiers("features, vector, embedding")
P_RESPONSIVE = tiers("p responsive")
P_PRIVILEGED = tiers("p privileged")
RESPONSIVE = tiers("responsive", "responsiveness, is responsive, relevant, relevance")
PRIVILEGED = tiers("privileged", "privilege, is privileged, priv")
CODES = tiers("codes", "code, labels, label, topics, topic, themes, categories, category, tags")
MENTION = re.compile(r"(codes?|mention|label|topic|theme|category)\d+")
_FIRST, _LAST = "beg|begin|beginning|start|first", "end|ending|last"
_ATTACH, _OWN, _PRODUCED = (
    "attach|attachment|att|family|fam",
    "|control|control number|control no|doc|doc id",
    "bates|prod|production|prod bates",
)
_KEY = "id|identifier|number|no|num|key|doc id|document id|control number|guid"
FAMILY = tiers(
    "family, family id",
    "group identifier, family group, family identifier, group id",
    f"{_OWN} + {_FIRST} + {_ATTACH} + |no|number|id, {_OWN} + {_ATTACH} + {_FIRST}",
    f"|doc|document|email + family|fam|family group|attachment group|attach group + {_KEY}|ref",
    f"{_PRODUCED} + {_FIRST} + {_ATTACH}, {_PRODUCED} + {_ATTACH} + {_FIRST}, "
    f"{_FIRST} + {_ATTACH} + bates",
    f"|bates + {_ATTACH} + range, attachment group, doc|document|email + family",
    f"{_OWN} + {_LAST} + {_ATTACH}, {_OWN} + {_ATTACH} + {_LAST}",
)
PARENT = tiers(
    "parent, parent id, parent doc id, parent document id, parent control number",
    f"parent + {_KEY}|doc|document|control no|beg doc|bates|beg bates, attach parent id",
    "attach|attachment + parent, host + id|ref|reference|document|doc id|document id",
    "root|top level|top parent + id|doc id|document id",
)
CHILDREN = tiers(
    "attach|attachment|child + |doc|document + id|ids, children, attachment control numbers"
)
DUPLICATES = tiers(
    "duplicate group, duplicate id, duplicates, dupe id, dup id",
    "duplicate|dupe|dup + group|set + |id",
)
FILE_HASH = tiers(
    "md5, md5 hash, hash, hash value",
    "sha1, sha1 hash",
    "sha256, sha256 hash",
    "file|processing duplicate|dedupe + hash, hash|file + md5, md5 + sum|hash value|digest",
)
FORCED = tiers("force review, forced review")
COST_FACTOR = tiers("review cost factor, cost factor")
WEIGHT = tiers("weight, weights, wgt, wt, respondent weight")
CHECKED = tiers("checked")
SUGGESTED = tiers("suggested")
QUESTION = tiers("question, questions")
_OF = "|email|mail|message|doc|document|metadata"
_AS = "|address|addresses|name|names|email|smtp|smtp address|display|field"
(SENDERS,) = tiers(f"{_OF} + from|sender|senders|author|authors|sent by + {_AS}")
(RECIPIENTS,) = tiers(
    f"{_OF} + to|cc|bcc|recipient|recipients|sent to|addressee|addressees|copyee|copyees|"
    f"copied|copied to|all recipients|to cc|to cc bcc|participants + {_AS}"
)
(SUBJECTS,) = tiers(f"{_OF}|unified + subject|subject line|title")
(FILE_TYPES,) = tiers(
    "|file|doc|document + extension|ext, file|doc|document|mime|content|record + type"
)
(FILE_NAMES,) = tiers("|original|native + file name, doc|document + name")
(_DATES,) = tiers(
    f"{_OF}|file|sort|master|family|primary + |sent|received|created|creation|modified|"
    "last modified + date|date time, "
    f"{_OF} + date|date time|time + sent|received|rcvd|created|modified|last modified|last mod, "
    f"{_OF} + sent|received|created + |on|time"
)
# What a privilege log says of a document.
LOG_DETAILS = _DATES.union(
    SENDERS,
    RECIPIENTS,
    SUBJECTS,
    FILE_TYPES,
    FILE_NAMES,
    *tiers("|all|primary + custodian|custodians, end + doc|bates, bates end, page count, pages"),
)

# Who made a judgment, when, and how the document came to be judged.
JUDGE = tiers("reviewer, coder, judge", "reviewed|coded|judged + by, reviewer|coder + name|id")
JUDGED_AT = tiers(
    "review|reviewed|coding|coded|judged|judgment|decision + date|time|date time|on|at|timestamp, "
    "date|time|date time + reviewed|coded|judged|of review",
    "last + reviewed|coded + |on|date",
)
# These may as well be the document's own date.
SOME_TIME = tiers("timestamp, when", "date time", "date", "time")
ROUND = tiers("round, review round")
SELECTION = tiers("selection")
EARLIER_ANSWERS = tiers("earlier answers")

# Never the text, and never a code.
(_METADATA,) = tiers(
    "start date, end date, status, ip address, progress, duration in seconds, finished, "
    "recorded date, recipient last name, recipient first name, recipient email, "
    "external reference, external data reference, location latitude, location longitude, "
    "location accuracy, distribution channel, user language, response set, name, email, "
    "email address, first name, last name, collector id, custom data 1, timestamp, "
    "file path, folder path, native path, native link, gender, sex, age, region, wave, "
    "decision, review, reason, rank, coder, coded by, reviewer, reviewed by, reviewer notes"
)
OF_CONTENT = frozenset[str]().union(
    *ID, *TEXT, *FEATURES, *P_RESPONSIVE, *P_PRIVILEGED, *RESPONSIVE, *PRIVILEGED, *CODES
)
KNOWN = OF_CONTENT.union(
    *FAMILY, *PARENT, *DUPLICATES, *FILE_HASH, *FORCED, *COST_FACTOR, *WEIGHT, *CHECKED, *SUGGESTED
).union(*CHILDREN, *JUDGE, *JUDGED_AT, *ROUND, *SELECTION, *EARLIER_ANSWERS, LOG_DETAILS, _METADATA)

# How survey platforms mark a question that was skipped or not shown.
UNANSWERED = re.compile(r"-(9{1,4}|9{1,3}[678]|66|77|88)(\.0+)?|__NA__|\{\}")
# What a spreadsheet shows for a formula that failed, in its commonest languages.
_ERROR = re.compile(
    r"#(N/?[ABDV]|(NAME|NOME?|NAAM|¿NOMBRE)\?|GETTING_DATA|¡?(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|"
    r"ERROR|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|BEZUG|WERT|ZAHL|VALEUR|VALORE?|RIF|WAARDE)!)"
    r"|Err:\d{3}",
    re.IGNORECASE,
)


def is_error(cell: str) -> bool:
    """#N/A, #REF! and the like."""
    return len(cell) < 20 and _ERROR.fullmatch(cell.strip()) is not None


_DECIMAL_ZEROS = re.compile(r"(?<=^[01])([.,]0*)?(e\+0+)?$")
_ANSWERS = {
    word: answer
    for answer, spellings in {
        YES: "1|+1|y|yes|t|true|x|✓|✔|☑|ja|wahr|oui|vrai|si|sí|sim|verdadero|selected|checked|"
        "ticked|mentioned|quoted|genannt|marked|applies|genoemd",
        NO: "0|n|no|f|false|☐|nein|falsch|non|faux|não|falso|unselected|unchecked|unticked|"
        "not selected|not checked|not ticked|not mentioned|not quoted|nicht genannt|"
        "not marked|does not apply|niet genoemd",
        UNKNOWN: "|?|-|na|n/a|nan|null|unknown|unsure|unreviewed|not reviewed|needs further review|"
        "no answer|not answered|not asked|no response",
    }.items()
    for word in spellings.split("|")
}


def yes_or_no(cell: str, question: tuple[frozenset[str], ...] = ()) -> int | None:
    """YES, NO, UNKNOWN, or None for another word. "Not Responsive" answers its own question."""
    if len(cell.strip()) > 60:
        return None
    typed = unicodedata.normalize("NFKC", cell).strip().casefold()
    if (answer := _ANSWERS.get(_DECIMAL_ZEROS.sub("", typed).removesuffix("."))) is not None:
        return answer
    word = plain(cell)
    for name in frozenset[str]().union(*question):
        if word == name:
            return YES
        if word in (f"not{name}", f"non{name}", f"no{name}", f"ir{name}"):
            return NO
    return None
