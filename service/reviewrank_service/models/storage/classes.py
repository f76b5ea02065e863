"""Which of a classifier's classes means yes. Their sort order says nothing about that."""

import re
from collections.abc import Sequence
from typing import Any

from reviewrank_service.errors import Unsupported

FIELD = "estimator"

_YES = {"1", "true", "yes", "y"}
_NO = {"0", "-1", "false", "no", "n"}


def positive_class(classes: Sequence[Any], label: str, named: str | None) -> int | None:
    """The position in `classes` of yes for `label`, or None if training saw only no.

    It is the `named` class; else 1, true or yes beside their opposites; else what the label names.
    """
    words, shown = [_word(each) for each in classes], ", ".join(map(repr, classes[:5]))
    if len(words) > 2:
        cause = f"{label!r} has {len(words)} classes, such as {shown}; fit it on yes and no"
        raise Unsupported(FIELD, cause)
    if named is not None:
        marks = [word == _word(named) for word in words]
    elif set(words) <= _YES | _NO:
        marks = [word in _YES for word in words]
    elif _word(label) in words and not _word(label).isdigit():
        marks = [word == _word(label) for word in words]
    elif len(words) == 2:
        marks = [_denies(word, _word(label)) for word in reversed(words)]
    else:
        marks = []
    if sum(marks) == 1:
        return marks.index(True)
    if len(words) == 1 and (words[0] in _NO or _denies(words[0], _word(label))):
        return None
    cause = f"which of the classes {shown} means yes" + (f" for {label!r}?" if label else "?")
    if named is not None:
        cause = f"{named!r} is not a class: {cause}"
    remedy = 'Name it with `import --positive`, or as "positive_classes" in the JSON file beside it'
    raise Unsupported(FIELD, f"{cause} {remedy}")


def affirmed_class(classes: Sequence[Any]) -> str:
    """Of "Spam" and "Not spam", the first; otherwise ""."""
    pairs = ((one, other) for one in classes for other in classes)
    return next((str(one) for one, other in pairs if _denies(_word(other), _word(one))), "")


def class_order(classes: Sequence[Any], labels: Sequence[str]) -> list[int]:
    """Each label's position among exclusive `classes`. One that names a class is that class."""
    if len(labels) != len(classes):
        raise Unsupported(FIELD, f"there are {len(labels)} labels for {len(classes)} classes")
    names, given = [str(each) for each in classes], list(labels)
    if len(set(map(_word, classes))) == len(classes):
        names, given = list(map(_word, classes)), list(map(_word, labels))
    if sorted(given) == sorted(names):
        return [names.index(label) for label in given]
    for label, word, name in zip(labels, given, names, strict=True):
        if word != name and word in names and not word.isdigit():
            order = ", ".join(map(str, classes))
            raise Unsupported(FIELD, f"{label!r} is out of place: name, in this order, {order}")
    return list(range(len(classes)))


def _word(value: Any) -> str:
    return re.sub(r"(?<=\d)\.0$", "", str(value).strip().casefold())


def _denies(word: str, label: str) -> bool:
    return bool(label and re.fullmatch(rf"(not|non)[ _-]?{re.escape(label)}", word))
