"""The corrections that a book's owner made one at a time, in the keys of `rulebinder.toml`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from glossary.model.corrections import Corrections

# Keys of `rulebinder.toml`, with their values.
Keys = dict[str, Any]
_CORRECTIONS = {each.name for each in fields(Corrections)}


class Fix(NamedTuple):
    """`said` tells the owner what it does. A fix to several books has one `id` in all of them."""

    id: str
    said: str
    keys: Keys


@dataclass(frozen=True, slots=True)
class Fixes:
    """`made` are oldest first. `beneath` are the book's corrections without them, if it has any."""

    made: tuple[Fix, ...] = ()
    beneath: Corrections = field(default_factory=Corrections)

    @property
    def corrections(self) -> Corrections:
        keys = laid_over(asdict(self.beneath), (fix.keys for fix in self.made))
        return Corrections(**{key: keys[key] for key in _CORRECTIONS})


def reading_keys(fixes: Iterable[Fix]) -> Keys:
    """The part of some fixes that takes effect only when the book is read."""
    keys = laid_over({}, (fix.keys for fix in fixes))
    return {key: value for key, value in keys.items() if key not in _CORRECTIONS}


def joined(fixes: Iterable[Fix]) -> list[Fix]:
    """For books that become one. A fix that several of them had is listed once."""
    by_id: dict[str, Fix] = {}
    for fix in fixes:
        keys = laid_over(by_id.get(fix.id, fix).keys, [fix.keys])
        by_id[fix.id] = fix._replace(keys=keys)
    return list(by_id.values())


def laid_over(keys: Mapping[str, Any], layers: Iterable[Mapping[str, Any]]) -> Keys:
    """Lists and tables are added to. What is said again moves to the end, since the last wins."""
    result = dict(keys)
    for layer in layers:
        for key, new in layer.items():
            old = result.pop(key, None)
            if isinstance(old, list) and isinstance(new, list):
                result[key] = [*(item for item in old if item not in new), *new]
            elif isinstance(old, dict) and isinstance(new, dict):
                result[key] = laid_over(old, [new])
            else:
                result[key] = new
    return result


def names_in(keys: Keys) -> Iterator[tuple[str, str]]:
    """Each key, with each text under it that has to match something in the book."""
    for key, value in keys.items():
        for item in value:
            if isinstance(item, dict):
                yield key, item.get("text") or item["look"]
            else:
                yield from ((key, name) for name in (item if isinstance(item, list) else [item]))
        if key == "move":
            yield from ((key, name) for name in value.values())
        elif key == "unlink":
            yield from ((key, name) for names in value.values() for name in names)
