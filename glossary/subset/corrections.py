"""The corrections that concern only what is visible. One file of them may serve many books."""

from collections.abc import Iterable

from glossary.entries.passage_lookup import PassageLookup
from glossary.model.book import Passage
from glossary.model.corrections import Corrections
from glossary.model.tree import Tree
from glossary.text.names import words


def visible_corrections(given: Corrections, visible: Tree) -> Corrections:
    """Built afresh, so that a kind of correction which is not listed here is left out."""
    named = PassageLookup(visible).named

    def known(names: Iterable[str]) -> list[str]:
        return [name for name in names if named(name)]

    def links(source: str) -> dict[str, str]:
        wanted = given.link[source].items()
        return {text: name for text, name in wanted if named(name) and _says(named(source), text)}

    return Corrections(
        retitle={name: given.retitle[name] for name in known(given.retitle)},
        move={
            name: under
            for name in known(given.move)
            if not (under := given.move[name]) or named(under)
        },
        checked=known(given.checked),
        merge=[names for names in map(known, given.merge) if names],
        split=known(given.split),
        aliases={name: given.aliases[name] for name in known(given.aliases)},
        never_link=[name for name in given.never_link if named(name) or _says(visible, name)],
        unlink={name: known(given.unlink[name]) for name in known(given.unlink)},
        link={name: links(name) for name in known(given.link)},
        replaces=known(given.replaces),
        amends=known(given.amends),
        check=given.check,
    )


def _says(passages: Iterable[Passage], phrase: str) -> bool:
    wanted = " ".join(words(phrase))
    return any(wanted in " ".join(words(passage.body.text)) for passage in passages)
