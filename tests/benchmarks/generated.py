"""A rulebook of any size in invented words, and queries of every kind about it. Seeded."""

from itertools import accumulate
from random import Random

_ONSETS = [*"bcdfghklmnprstvw", "br", "ch", "dr", "gl", "sh", "st", "th", "tr"]
_VOWELS = [*"aaeeiioou", "ai", "ou"]
_CODAS = ["", "", "", *"lmnrt", "ck", "nd"]
# The commonest words are real, so that the book has stop words and reads as English.
_COMMON = "the a of to you and it in is or that can your with on if for as not by may when"
_TRAITS = 12
_SECTIONS_IN_A_CHAPTER = 40
KINDS = ("term", "prefix", "typo", "variant", "keyword", "question", "question", "none")


class Rulebook:
    """`sections` headings of rules and creatures. With their run-ins, each is about 3 entries."""

    def __init__(self, sections=1000, seed=1):
        self._random = Random(seed)
        # Heaps' law: a vocabulary grows with the root of the text's length.
        invented = self._distinct(self._invented_word, int(250 * sections**0.5))
        self._words = _COMMON.split() + invented
        self._word_weights = _zipf(len(self._words))
        self._names = invented[len(invented) // 50 :]
        self.terms = self._distinct(self._name, sections)
        self._popular = self._random.sample(self.terms, sections)
        self._term_weights = _zipf(sections)
        self._traits = [f"**{self._name()}.** {self.sentence()}" for _ in range(_TRAITS)]
        self._openings = [self.sentence() for _ in self.terms]
        self.chapters = [
            self._chapter(first) for first in range(0, sections, _SECTIONS_IN_A_CHAPTER)
        ]

    def write(self, folder):
        """A folder with one Markdown file for each chapter."""
        folder.mkdir(parents=True)
        for number, chapter in enumerate(self.chapters, 1):
            (folder / f"{number:05}.md").write_text(chapter, encoding="utf-8")
        return folder

    def table(self, rows):
        """A book that is one table of things."""
        lines = ["| " + " | ".join(row) + " |" for row in self.rows(rows)]
        lines.insert(1, "|---|---|---|---|")
        return "# Hoard\n\n## Treasure\n\nAll that a dragon keeps.\n\n" + "\n".join(lines) + "\n"

    def rows(self, number):
        """A header, and then that many rows of names with their stats."""
        some = self._random.randint
        return [["Item", "Cost", "Weight", "Notes"]] + [
            [name, f"{some(1, 900)} gp", f"{some(1, 40)} lb.", self._name().lower()]
            for name in self.names(number)
        ]

    def names(self, number):
        return self._distinct(self._name, number)

    def queries(self, number=120):
        """Each with its `kind` and its `answers`: the title of the section it was made from."""
        return [self._query(KINDS[each % len(KINDS)]) for each in range(number)]

    def _query(self, kind):
        section = self._random.randrange(len(self.terms))
        term = self.terms[section].lower()
        words = self._openings[section].lower().rstrip(".").split()
        some = " ".join(self._random.sample(words, 3))
        typo = self._random.randrange(1, len(term))
        text = {
            "term": term,
            "prefix": term[: max(3, len(term) * 2 // 3)],
            "typo": term[:typo] + term[typo + 1 :],
            "variant": f"{term.upper()}S",
            "keyword": some,
            "question": f"what happens when I {some} with a {term.split()[-1]}?",
            # No invented word has these letters.
            "none": f"zy{self._invented_word()}qx",
        }[kind]
        return {"q": text, "kind": kind, "answers": [] if kind == "none" else [self.terms[section]]}

    def _chapter(self, first):
        is_bestiary = first // _SECTIONS_IN_A_CHAPTER % 4 == 3
        blocks = [f"# {self._name()}", self._paragraph()]
        for section in range(first, min(first + _SECTIONS_IN_A_CHAPTER, len(self.terms))):
            level = "###" if section % 5 and not is_bestiary else "##"
            blocks += [f"{level} {self.terms[section]}", self._openings[section]]
            blocks += self._stat_block() if is_bestiary else self._rule()
        return "\n\n".join(blocks) + "\n"

    def _rule(self):
        blocks = [self._paragraph() for _ in range(int(self._random.paretovariate(2)))]
        run_ins = self._random.choice((0, 0, 0, 2, 4))
        blocks += [f"**{self._name()}.** {self._paragraph()}" for _ in range(run_ins)]
        if self._random.random() < 0.1:
            rows = [f"| {roll} | {self.sentence()} |" for roll in range(1, 7)]
            blocks.append("\n".join(["| d6 | Result |", "|---|---|", *rows]))
        return blocks

    def _stat_block(self):
        number = self._random.randint
        return [
            f"**Armor:** {number(8, 20)}\n\n**Health:** {number(1, 20)}d8",
            "### Traits",
            *self._random.sample(self._traits[1:], 2),
            "### Actions",
            self._traits[0],
            f"**{self._name()}.** {self.sentence()} It deals {number(1, 4)}d6 damage.",
        ]

    def _paragraph(self):
        return " ".join(self.sentence() for _ in range(self._random.randint(1, 5)))

    def sentence(self):
        length = self._random.randint(7, 22)
        words = self._random.choices(self._words, cum_weights=self._word_weights, k=length)
        if self._random.random() < 0.5:
            (mention,) = self._random.choices(self._popular, cum_weights=self._term_weights)
            words[self._random.randrange(1, length)] = mention
        return " ".join([words[0].capitalize(), *words[1:]]) + "."

    def _name(self):
        return " ".join(self._random.sample(self._names, self._random.choice((1, 2, 2, 3)))).title()

    def _invented_word(self):
        parts = (_ONSETS, _VOWELS) * self._random.choice((2, 2, 3)) + (_CODAS,)
        return "".join(map(self._random.choice, parts))

    @staticmethod
    def _distinct(make, number):
        made = {}
        while len(made) < number:
            made[make()] = None
        return list(made)


def _zipf(size):
    """Cumulative weights by which the nth item is drawn 1/n as often as the first."""
    return list(accumulate(1 / rank for rank in range(1, size + 1)))
