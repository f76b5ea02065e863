"""A synthetic matter: a company's email, and a request for all about its overheating battery."""

from dataclasses import dataclass
from random import Random
from string import Formatter

_FILLERS = {
    "person": "Priya|Tomas|Mei|Jonah|Amara|Lukas|Sofia|Dev|Hannah|Kofi",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday",
    "site": "Leeds|Porto|Gdansk|Austin|Osaka",
    "battery": "the Kestrel battery|the Kestrel pack|the K2 cell|the new pack|the unit",
    "product": "the Heron charger|the Plover lamp|the Wren dock|the Heron cable|the unit",
    "counsel": "Ms Okafor|outside counsel|our lawyers|Ruth|the legal team",
}
_RESPONSIVE = (
    "The {site} lab saw {battery} overheat during the fast charge test.",
    "Another customer reports swelling in {battery} after two weeks.",
    "{person} traced the thermal fault in {battery} to the separator supplier.",
    "We should hold shipments of {battery} until the root cause is known.",
    "Returns of {battery} have doubled, mostly with scorch marks.",
    "The draft recall notice for {battery} goes out on {day}.",
    "Did we know about the temperature readings before launch?",
    "{person} wants the failed samples from {site} kept.",
    "The firmware limit on charging current did not stop the heat.",
    "It happened again in {site}, and this time there was smoke.",
)
# These share words with the responsive ones, so that the classifier has something to doubt.
_NEAR_MISSES = (
    "The {site} lab passed {product} in the drop test.",
    "A customer reports a loose hinge on {product}.",
    "Returns of {product} are down this quarter.",
    "Marketing wants new photographs of {battery} by {day}.",
    "Shipments of {product} leave {site} on {day}.",
    "The heat in the {site} office is unbearable again.",
    "The supplier has raised the price of {product}.",
    "{person} sent the samples from {site}.",
)
_ROUTINE = (
    "Can we move the weekly meeting to {day}?",
    "Please send your expenses to {person} by {day}.",
    "{person} is out of the office until {day}.",
    "The slides for the {site} visit are in the shared folder.",
    "Lunch is booked for {day}, and {person} is paying.",
    "The budget forecast needs another pass.",
    "Interviews for the {site} role start on {day}.",
    "Let me know what you think.",
    "See the notes from {person} below.",
)
_ADVICE = (
    "The advice of {counsel} is that we have a duty to notify the regulator.",
    "I am asking {counsel} for an opinion on our liability.",
    "This was prepared for {counsel} in anticipation of litigation.",
    "According to {counsel}, our exposure under the warranty is serious.",
    "Please do not forward what {counsel} told us.",
)
_NOT_ADVICE = (
    "I have copied {counsel} for information.",
    "This message may be privileged and confidential.",
    "The invoice from {counsel} is due on {day}.",
)


@dataclass(frozen=True)
class Document:
    id: str
    family: int
    text: str
    responsive: bool
    privileged: bool


def synthetic_matter(size: int, seed: int) -> list[Document]:
    """Emails and their attachments, with a few exact duplicates and scans that have no text."""
    chance = Random(seed)
    documents: list[Document] = []
    family, about_battery = 0, False
    for number in range(1, size + 1):
        attached = number > 1 and chance.random() < 0.12
        if not attached:
            family, about_battery = number, chance.random() < 0.15
        if attached and chance.random() < 0.02:
            content = "", about_battery, False
        elif documents and not attached and chance.random() < 0.03:
            twin = chance.choice(documents)
            content, about_battery = (twin.text, twin.responsive, twin.privileged), twin.responsive
        else:
            content = _content(chance, about_battery and (not attached or chance.random() < 0.9))
        documents.append(Document(f"SYNTH-D{number:04}", family, *content))
    return documents


def _content(chance: Random, responsive: bool) -> tuple[str, bool, bool]:
    privileged = chance.random() < (0.2 if responsive else 0.03)
    # Now and then a document leaves its subject unsaid, and only a reader can tell.
    telling = chance.choices((0, 1, 2), (4, 56, 40))[0]
    sentences = chance.sample(_ROUTINE, chance.randint(1, 3))
    if responsive:
        sentences += chance.sample(_RESPONSIVE, telling)
    if chance.random() < (0.5 if telling else 1.0):
        sentences += chance.sample(_NEAR_MISSES, chance.randint(1, 2))
    if privileged:
        sentences.append(chance.choice(_ADVICE if chance.random() < 0.9 else _NOT_ADVICE))
    elif chance.random() < 0.1:
        sentences.append(chance.choice(_NOT_ADVICE))
    chance.shuffle(sentences)
    text = " ".join(_filled(chance, sentence) for sentence in sentences)
    return text, responsive, privileged


def _filled(chance: Random, sentence: str) -> str:
    gaps = [gap for _, gap, _, _ in Formatter().parse(sentence) if gap]
    return sentence.format(**{gap: chance.choice(_FILLERS[gap].split("|")) for gap in gaps})
