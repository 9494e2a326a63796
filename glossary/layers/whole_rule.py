"""What a reader sees of a rule, once errata and house rules are laid over it.

The two decisions are generic, since they are made both for passages that have just been built
and for those that are read back from a binder.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

from glossary.model.book import AS_PRINTED, LAYER_LABELS, Entry, Kind, Passage
from glossary.model.glossary import Glossary


class HasEffect(Protocol):
    @property
    def effect(self) -> str | None: ...


T = TypeVar("T")
HasEffectT = TypeVar("HasEffectT", bound=HasEffect)


def shown_passages(
    passages: Sequence[T], place: Callable[[T], tuple[Hashable, Hashable, Kind]]
) -> list[T]:
    """An entry's passages, less the run-ins that already show within another of them.

    `place` gives a passage's identity, its parent's identity and its kind.
    """
    places = [place(passage) for passage in passages]
    own = {identity for identity, _, _ in places}
    return [
        passage
        for passage, (_, parent, kind) in zip(passages, places, strict=True)
        if not (kind == "run-in" and parent in own)
    ]


def in_place_of(
    run_in: HasEffectT, changes: Sequence[HasEffectT], *, in_force: bool
) -> list[HasEffectT]:
    """What stands in a run-in's place within its parent's rule.

    `changes` are the passages in force that replace or amend its entry, highest layer first.
    They lead. The run-in follows unless they have replaced it, or it is one of them.
    """
    follows = not changes or (in_force and not run_in.effect)
    return [*changes, run_in] if follows else list(changes)


def rule_text(glossary: Glossary, entry: Entry) -> str:
    """The whole rule as plain text: each passage in force with its run-ins, nothing said twice."""
    if entry.withdrawn:
        return ""
    passages = shown_passages(entry.passages, lambda each: (each, each.parent, each.kind))
    return _joined(glossary, passages, labelled=passages[0].effect == "amends")


def _joined(glossary: Glossary, passages: list[Passage], labelled: bool) -> str:
    tree = glossary.tree
    texts: dict[str, str] = {}
    for passage in passages:
        if text := tree.whole_text(passage, lambda run_in: _run_in_text(glossary, run_in)):
            label = LAYER_LABELS.get(tree.book_of[passage].layer, AS_PRINTED)
            texts.setdefault(text, f"{label}: {text}" if labelled else text)
    return "\n\n".join(texts.values())


def _run_in_text(glossary: Glossary, run_in: Passage) -> str:
    in_force = glossary.entry_of[run_in].passages
    changes = [passage for passage in in_force if passage.effect]
    # The topmost change needs no label within its own book's wording.
    if not changes or run_in is changes[0]:
        return glossary.tree.whole_text(run_in)
    shown = in_place_of(run_in, changes, in_force=run_in in in_force)
    return _joined(glossary, shown, labelled=True)
