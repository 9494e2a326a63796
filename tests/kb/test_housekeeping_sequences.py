"""Random sequences of everyday commands lose no text, double none, and keep each id's meaning.

Every rule has words that no other has, so the export shows where each has gone.
"""

import io
import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import count

import pytest

from kb import Binder, NotFound

GAMES = ["Amber", "Birch", "Cobalt"]
STEPS = 25


@dataclass
class Source:
    """`rules` gives each rule's title and wording by its number. `on` is what an overlay amends."""

    path: object
    rules: dict
    licence: str | None = None
    on: "Source | None" = None


class Table:
    def __init__(self, folder, seed):
        self.folder, self.random, self.numbers = folder, random.Random(seed), count(1)
        self.binder = Binder(folder / "binder.db")
        self.sources, self.meanings, self.earlier = [], {}, {}

    def word(self):
        return "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=7))

    def rule(self, title=None):
        return [title or self.word().title(), " ".join(self.word() for _ in range(12)), 0]

    def save(self, source):
        parts = []
        for number, (title, words, version) in source.rules.items():
            parts.append(f"# {title}\n\nRule {number} version {version} says {words}.\n")
            if not source.on and number % 2:
                parts.append(f"**Bite.** Part {number} {words}.\n")
        source.path.parent.mkdir(exist_ok=True)
        source.path.write_text("\n".join(parts))
        return source.path

    def new_path(self):
        return self.folder / self.word() / f"{self.word()}.md"

    def entries(self):
        text = io.StringIO()
        self.binder.export(text)
        return json.loads(text.getvalue())["entries"]

    def book_of(self, source):
        mark = f"Rule {min(source.rules)} "
        return next(p["book"] for e in self.entries() for p in e["passages"] if mark in p["text"])

    def pick(self, *, printed=False):
        return self.random.choice([each for each in self.sources if not (printed and each.on)])

    def add(self):
        rules = {next(self.numbers): self.rule() for _ in range(4)}
        source = Source(self.new_path(), rules, self.random.choice([None, "CC0"]))
        game = self.random.choice([None, *GAMES])
        self.binder.add(self.save(source), game=game, licence=source.licence)
        self.sources.append(source)

    def add_another_in_its_place(self):
        old = self.pick()
        source = Source(old.path, {next(self.numbers): self.rule() for _ in range(3)})
        old.path = self.folder / self.word() / old.path.name
        self.binder.add(self.save(source), game=self.word())
        self.sources.append(source)

    def add_again(self):
        source = self.pick()
        self.binder.add(self.save(source))
        number = self.random.choice(list(source.rules))
        self.earlier[number] = source.rules[number][2]
        source.rules[number][2] += 1
        if not source.on and self.random.random() < 0.5:
            laid = {rule[0] for each in self.sources if each.on for rule in each.rules.values()}
            spare = [n for n, rule in source.rules.items() if n != number and rule[0] not in laid]
            if spare:
                del source.rules[self.random.choice(spare)]
            source.rules[next(self.numbers)] = self.rule()
        self.binder.add(self.save(source))

    def move_file(self):
        source = self.pick()
        name = self.random.choice([source.path.name, f"{self.word()}.md"])
        source.path = self.folder / self.word() / name
        self.binder.add(self.save(source))

    def correct_game(self):
        source = self.pick(printed=True)
        self.binder.add(self.save(source))
        game = self.book_of(source).partition(":")[0]
        self.binder.add(source.path, game=f"{game} {self.word()}")

    def move_book(self):
        self.binder.edit(self.book_of(self.pick(printed=True)), game=self.random.choice(GAMES))

    def rename(self):
        self.binder.rename(self.random.choice(self.binder.games())["id"], self.word())

    def edit(self):
        source = self.pick()
        source.licence = self.word()
        self.binder.edit(self.book_of(source), licence=source.licence, title=self.word())

    def layer(self):
        base = self.pick(printed=True)
        title = self.random.choice(list(base.rules.values()))[0]
        source = Source(self.new_path(), {next(self.numbers): self.rule(title)}, on=base)
        game = self.book_of(base).partition(":")[0]
        self.binder.add(self.save(source), game=game, layer=self.random.choice(["errata", "house"]))
        self.sources.append(source)

    def remove(self):
        source = self.pick()
        going = [each for each in self.sources if source is each or source is each.on]
        if len(going) < len(self.sources):
            for each in reversed(going):
                self.binder.remove(self.book_of(each))
                self.sources.remove(each)

    def export_and_import(self):
        self.binder.export(self.folder / "all.json")
        self.binder.add(self.folder / "all.json")

    def check(self):
        entries = self.entries()
        passages = [(entry, passage) for entry in entries for passage in entry["passages"]]
        stored = Counter(
            re.findall(r"Rule \d+ version \d+", " ".join(p["text"] for _, p in passages))
        )
        rules = {n: (each, rule) for each in self.sources for n, rule in each.rules.items()}
        assert stored == Counter(f"Rule {n} version {rule[2]}" for n, (_, rule) in rules.items())
        for entry, passage in passages:
            number = int(passage["text"].split()[1])
            source = rules[number][0]
            (book,) = (each for each in entry["books"] if each["id"] == passage["book"])
            assert (book["licence"], book["as"] == "rules") == (source.licence, not source.on)
            assert bool(passage["effect"]) == bool(source.on)
            if passage["kind"] == "heading" and number in self.earlier:
                wording = f"Rule {number} version {self.earlier[number]} "
                assert any(wording in each["text"] for each in self.binder.history(entry["id"]))
            self.meanings.setdefault(entry["id"], self.meaning(entry))
        for entry_id, meant in self.meanings.items():
            try:
                assert self.meaning(self.binder.entry(entry_id)) == meant, entry_id
            except NotFound:
                assert int(meant[1]) not in rules, entry_id

    def meaning(self, entry):
        printed = [each["text"] for each in entry["passages"] if not each["effect"]]
        assert len(printed) == 1, printed
        return printed[0].split()[:2]


COMMANDS = [
    *(Table.add, Table.add_another_in_its_place, Table.add_again, Table.add_again, Table.move_file),
    *(Table.correct_game, Table.move_book, Table.rename, Table.edit, Table.layer, Table.remove),
    Table.export_and_import,
]


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_loses_or_doubles_text_or_changes_an_ids_meaning(tmp_path, seed):
    table = Table(tmp_path, seed)
    with table.binder:
        for command in [Table.add, *table.random.choices(COMMANDS, k=STEPS)]:
            print(command.__name__)
            command(table)
            table.check()
