"""The names that columns usually have, and the words that people use for yes and no."""

import re
import unicodedata

from reviewrank.values.arrays import NO, UNKNOWN, YES


def plain(name: str) -> str:
    """A name without case, spaces or punctuation: "Control_Number " is "controlnumber"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("#", "no")
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LMN")


def _names(*tiers: str) -> tuple[frozenset[str], ...]:
    """Earlier tiers win. Two columns of one tier are ambiguous."""
    return tuple(frozenset(map(plain, tier.split(","))) for tier in tiers)


ID = _names(
    "id",
    "control number, control no, control id, response id",
    "doc id, document id, doc no, document number, respondent id, resp id",
    "beg doc, beg doc no, begin doc, beg control, beg no",
    "beg bates, begin bates, bates begin, bates start, start bates, bates, bates number, prod beg",
    "respondent, resp, record, record id, case id, serial, uuid, item id, answer id, identifier",
)
TEXT_PATH = _names(
    "text path, text link, text file, text file path, extracted text path, ocr path, text location"
)
TEXT = (
    *_names("text", "extracted text, full text, ocr text, doc text, document text"),
    *TEXT_PATH,
    *_names("verbatim, answer, response, comment, comments, open end, body, content, message"),
)
FEATURES = _names("features, vector, embedding")
P_RESPONSIVE = _names("p responsive")
P_PRIVILEGED = _names("p privileged")
RESPONSIVE = _names("responsive", "responsiveness, is responsive, relevant, relevance")
PRIVILEGED = _names("privileged", "privilege, is privileged, priv")
CODES = _names("codes", "code, labels, label, topics, topic, themes, categories, category, tags")
MENTION = re.compile(r"(codes?|mention|label|topic|theme|category)\d+")
FAMILY = _names(
    "family, family id",
    "group identifier, family group, family identifier, group id",
    "beg attach, begin attach, beg attachment, begin attachment, beg family, begin family, "
    "bates beg attach, prod beg attach, attach begin, family range, attach range",
)
PARENT = _names("parent, parent id, parent doc id, parent document id, parent control number")
DUPLICATES = _names("duplicate group, duplicate id, duplicates, dupe id, dup id")
FILE_HASH = _names("md5, md5 hash, hash, hash value", "sha1, sha1 hash", "sha256, sha256 hash")
FORCED = _names("force review, forced review")
COST_FACTOR = _names("review cost factor, cost factor")
WEIGHT = _names("weight, weights, wgt, wt, respondent weight")
CHECKED = _names("checked")
SUGGESTED = _names("suggested")
STATUS = _names("status")
RANK = _names("rank")

# What a privilege log says of a document.
(LOG_DETAILS,) = _names(
    "date, doc date, date sent, sent date, date created, author, from, email from, to, email to, "
    "recipients, cc, email cc, bcc, email bcc, subject, email subject, title, custodian, "
    "file name, file type, document type, document extension, end doc, end bates"
)
# Never the text, and never a code.
(_METADATA,) = _names(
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
).union(LOG_DETAILS, _METADATA)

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
    **dict.fromkeys(("1", "+1", "y", "yes", "t", "true", "x", "✓", "✔"), YES),
    **dict.fromkeys(("ja", "wahr", "oui", "vrai", "si", "sí", "verdadero", "selected"), YES),
    **dict.fromkeys(("0", "n", "no", "f", "false", "not selected"), NO),
    **dict.fromkeys(("checked", "ticked", "mentioned", "quoted", "genannt"), YES),
    **dict.fromkeys(("unchecked", "unticked", "unselected", "nicht genannt"), NO),
    **dict.fromkeys(("not checked", "not ticked", "not mentioned", "not quoted"), NO),
    **dict.fromkeys(("nein", "falsch", "non", "faux", "falso"), NO),
    **dict.fromkeys(("", "?", "-", "na", "n/a", "nan", "null", "unknown", "unsure"), UNKNOWN),
    **dict.fromkeys(("unreviewed", "not reviewed", "needs further review"), UNKNOWN),
}


def yes_or_no(cell: str, question: tuple[frozenset[str], ...] = ()) -> int | None:
    """YES, NO, UNKNOWN, or None for another word. "Not Responsive" answers its own question."""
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
