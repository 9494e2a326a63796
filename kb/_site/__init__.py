"""The pages' templates, styles and scripts. The plugin serves them, and exports write them out."""

import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from glossary.notes import DOUBT_TITLES, FINDING_TITLES
from kb._service.dice import percent, range_of, signed_face
from kb._service.jobs import upload
from kb._site.dice import check_explained_by
from kb._site.links import Links, marked, runs_of_titles
from kb._site.owner import OwnerView
from kb._site.pages import Page

__all__ = ["Links", "assets", "fingerprint", "render"]

_FOLDER = Path(__file__).parent


def render(page: Page, links: Links, owner: OwnerView | None = None) -> str:
    def asset(name: str) -> str:
        if not links.served:
            return links.asset(name)
        return f"{links.asset(name)}?v={fingerprint(name)}"

    template = _environment().get_template(page.template)
    return template.render(vars(page), links=links, asset=asset, owner=owner)


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(_FOLDER / "templates")
    environment = Environment(
        loader=loader,
        undefined=StrictUndefined,
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(owner=None, marked=marked, runs_of_titles=runs_of_titles)
    environment.globals.update(
        doubt_titles=DOUBT_TITLES,
        finding_titles=FINDING_TITLES,
        check_explained_by=check_explained_by,
        percent=percent,
        range_of=range_of,
        signed_face=signed_face,
        upload_limit=upload.LIMIT,
    )
    return environment


@cache
def assets() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted((_FOLDER / "static").iterdir())}


@cache
def fingerprint(name: str) -> str:
    """Changes with a static file, so that a browser never pairs new pages with old styles."""
    return hashlib.sha256(assets()[name]).hexdigest()[:8]
