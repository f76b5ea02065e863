"""What processing tools write where they found no text, such as "No text available" or "[Image]".

They word it in many ways, but from few words. A real text taken for one only goes to a person.
"""

import re

LONGEST_PLACEHOLDER = 200

_SUBJECTS = "text content contents image images document file page ocr data body item preview"
_FAILURES = """no not non unable cannot could couldn failed failure error unavailable missing empty
    blank only omitted unsupported unreadable unprocessable corrupt corrupted encrypted protected
    native natively placeholder slipsheet slip exception"""
_FILLERS = """a an the this is was be been has have t to in of for from or as with see available
    found extract extracted extractable extraction extracting read readable searchable process
    processed processing convert converted open opened produced provided format type password
    sheet left intentionally contains contain does present detected message"""
_SUBJECT_WORDS, _FAILURE_WORDS = set(_SUBJECTS.split()), set(_FAILURES.split())
_KNOWN_WORDS = _SUBJECT_WORDS | _FAILURE_WORDS | set(_FILLERS.split())
# Of the words, less any that names a file or holds a number.
_KNOWN_SHARE = 0.75

_WHOLE = re.compile(
    r"""(?:\[[^\]]{0,80}\]\s*|<[^>]{0,80}>\s*)+
    | [ -/:-@\[-`{-~\s]* (?: n/a | null | none | nan | empty | blank | image | error | placeholder
        | slip\ ?sheet | encrypted | password[ -]protected | technical\ issue
        | produced\ (?:natively|in\ native\ format) | (?:extraction|processing)\ (?:failed|error)
        | intentionally\ (?:left\ )?blank
    )? [ -/:-@\[-`{-~\s]*""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w+(?:\.\w+)?")


def is_placeholder(text: str) -> bool:
    """`text` is short, and has no white space at either end."""
    text = text.lower()
    if _WHOLE.fullmatch(text):
        return True
    words = list(filter(str.isalpha, _WORD.findall(text)))
    if _SUBJECT_WORDS.isdisjoint(words) or _FAILURE_WORDS.isdisjoint(words):
        return False
    return sum(word in _KNOWN_WORDS for word in words) >= _KNOWN_SHARE * len(words)
