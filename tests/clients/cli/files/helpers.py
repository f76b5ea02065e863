from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table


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
