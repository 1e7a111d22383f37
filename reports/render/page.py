"""A document as HTML: one file that needs no network, or a piece of a notebook."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reports.documents.document import Document, cell_text, sort_key
from reports.text.wording import visible


def page(document: Document) -> str:
    return _templates().get_template("page.html").render(document=document, notebook=False)


def fragment(document: Document) -> str:
    """For Jupyter. Its styles reach nothing outside it."""
    return _templates().get_template("document.html").render(document=document, notebook=True)


def render(template: str, **values: object) -> str:
    """The HTML of an `Embed`, with the users' text in it escaped."""
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    templates.filters["kind"] = lambda block: type(block).__name__
    templates.filters["base64"] = lambda data: b64encode(data).decode()
    templates.filters["cell_text"] = cell_text
    templates.filters["sort_key"] = sort_key
    return templates
