"""A book's fixes, and how the passages that they change were read, as JSON."""

import json
from dataclasses import asdict

from glossary.model.book import AsRead
from glossary.model.corrections import Corrections
from glossary.model.fixes import Fix, Fixes
from glossary.notes import Note


def dump_fixes(fixes: Fixes) -> str:
    if not fixes.made:
        return "{}"
    beneath = {key: value for key, value in asdict(fixes.beneath).items() if value}
    made = [fix._asdict() for fix in fixes.made]
    return json.dumps({"made": made, "beneath": beneath}, ensure_ascii=False)


def load_fixes(text: str) -> Fixes:
    stored = json.loads(text)
    made = tuple(Fix(**fix) for fix in stored.get("made", ()))
    return Fixes(made, Corrections(**stored.get("beneath", {})))


def dump_as_read(was: AsRead | None) -> str | None:
    return json.dumps(asdict(was), ensure_ascii=False) if was else None


def load_as_read(text: str | None) -> AsRead | None:
    if not text:
        return None
    was = json.loads(text)
    doubts = tuple(Note(*doubt.values()) for doubt in was["doubts"])
    return AsRead(was["title"], tuple(was["path"]), was["anchor"], doubts, was["position"])
