"""Renders templates. Every value is escaped, and a page may load and run nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reviewrank_cli.wording import amount, at_least, count, percent

# A page lists this many items, however large the collection.
LISTED = 10

_TEMPLATES = Environment(
    loader=PackageLoader("reviewrank_cli.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(amount=amount, at_least=at_least, count=count, percent=percent)


@dataclass(frozen=True)
class Part:
    heading: str
    # What its figures rest on: a model's estimates are never to be taken for a sample's evidence.
    basis: str
    body: Markup


def part(template: str, heading: str, basis: str, **figures: Any) -> Part:
    return Part(heading, basis, Markup(_TEMPLATES.get_template(template).render(figures)))


def page(title: str, parts: Sequence[Part], *, synthetic: bool = False) -> str:
    return _TEMPLATES.get_template("page.html").render(
        title=title,
        parts=parts,
        synthetic=synthetic,
        version=version("reviewrank"),
        today=date.today(),
    )
