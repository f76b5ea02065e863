"""A synthetic matter: a company's email, and a request for all about its overheating battery."""

from dataclasses import dataclass, replace
from random import Random
from string import Formatter

REQUEST = "All documents about overheating, swelling or thermal faults of the Kestrel battery."
_STAFF = tuple(
    f"{name} <{name.replace(' ', '.').lower()}@voltaic.example>"
    for name in (
        *("Priya Nair", "Tomas Berg", "Mei Lin", "Jonah Reed", "Amara Diallo"),
        *("Lukas Weber", "Sofia Costa", "Dev Patel", "Hannah Moss", "Kofi Mensah"),
    )
)
_LAWYERS = ('"Okafor, Ruth" <rokafor@voltaic.example>', "Ian Pike <ian@pikelaw.example>")
ATTORNEYS = ("Ruth Okafor", "@pikelaw.example")
_SUBJECTS = ("Update", "Notes", "Question", "This week", "Follow-up", "{site}", "{day}")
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
# The later mail brings a subject that the earlier did not have.
_RESPONSIVE_LATER = (
    "The airline will not carry {battery} after the incident in the hold.",
    "The insurer wants the fire brigade's report on the {site} warehouse.",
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
    # An attachment has none of these.
    sender: str = ""
    recipient: str = ""
    subject: str = ""


def synthetic_matter(size: int, seed: int) -> list[Document]:
    """Emails and their attachments, with a few replies, copies and scans that have no text."""
    chance = Random(seed)
    documents: list[Document] = []
    emails: list[Document] = []
    for number in range(1, size + 1):
        key, kind, later = f"SYNTH-D{number:04}", chance.random(), number > 0.7 * size
        if emails and kind < 0.12:
            parent = emails[-1]
            content = _content(chance, parent.responsive and chance.random() < 0.9, later)
            is_scan = chance.random() < 0.02
            content = ("", parent.responsive, False) if is_scan else content
            documents.append(Document(key, parent.family, *content))
            continue
        if emails and kind < 0.15:
            email = chance.choice(emails)
        elif emails and kind < 0.23:
            email = _reply(chance, chance.choice(emails))
        else:
            email = _email(chance, *_content(chance, chance.random() < 0.15, later))
        emails.append(replace(email, id=key, family=number))
        documents.append(emails[-1])
    return documents


def _email(chance: Random, text: str, responsive: bool, privileged: bool) -> Document:
    people = chance.sample(_STAFF, 2)
    if chance.random() < (0.8 if privileged else 0.03):
        people[chance.randrange(2)] = chance.choice(_LAWYERS)
    subject = _filled(chance, chance.choice(_SUBJECTS))
    return Document("", 0, text, responsive, privileged, people[0], people[1], subject)


def _reply(chance: Random, earlier: Document) -> Document:
    """It quotes the earlier mail, and so is all that that one is."""
    sender, recipient = chance.sample(_STAFF, 2)
    text = (
        f"{_filled(chance, chance.choice(_ROUTINE))}\n\n-----Original Message-----\n"
        f"From: {earlier.sender}\nTo: {earlier.recipient}\nSubject: {earlier.subject}\n\n"
        f"{earlier.text}"
    )
    subject = f"RE: {earlier.subject}"
    return replace(earlier, text=text, sender=sender, recipient=recipient, subject=subject)


def _content(chance: Random, responsive: bool, later: bool) -> tuple[str, bool, bool]:
    privileged = chance.random() < (0.2 if responsive else 0.03)
    # Now and then a document leaves its subject unsaid, and only a reader can tell.
    telling = chance.choices((0, 1, 2), (4, 56, 40))[0]
    sentences = chance.sample(_ROUTINE, chance.randint(1, 3))
    if responsive:
        sentences += chance.sample(_RESPONSIVE + _RESPONSIVE_LATER * 2 * later, telling)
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
