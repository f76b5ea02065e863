from reviewrank.values.arrays import NO, UNDECIDED, UNKNOWN, YES
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.review.matter import read_matter
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_service.rounds.judgments import resolve


def saved(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def collection_of(path, **reading):
    return Collection(Table(path, Reading(**reading)))


def read(path, **reading):
    """Each row's id and text."""
    collection = collection_of(path, **reading)
    return list(zip(collection.ids, collection.contents(), strict=True))


def load_file(*rows):
    return "".join("þ" + "þ\x14þ".join(row) + "þ\r\n" for row in rows)


def matter_of(folder, collection, *reviewed, examples=(), **reading):
    """From the files' contents. `collection` may be a list of volumes."""

    def paths(name, contents):
        return [saved(folder, f"{name}{n}.csv", content) for n, content in enumerate(contents)]

    volumes = paths("volume", [collection] if isinstance(collection, str) else collection)
    examples, reviewed = paths("examples", examples), paths("reviewed", reviewed)
    return read_matter(volumes, Reading(**reading), examples, reviewed)


def standing(matter):
    """What stands of each document and example, as the service resolves the judgments."""
    rows = len(matter.collection) + len(matter.example_ids)
    said = {YES: "yes", NO: "no", UNKNOWN: "", UNDECIDED: "pending"}
    table = resolve(matter.judgments, rows, 2).table(rows).tolist()
    return [(said[responsive], said[privileged]) for responsive, privileged in table]
