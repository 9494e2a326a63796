"""A rule lists the questions that concern it."""

from kb import Binder

BOOK = """# Kites

## Tailspin

The kite falls two spans.

## FAQ

**What if the string snaps?** The kite goes into a Tailspin.

**Can two tailspins overlap?** No, never.

**Who goes first?** The youngest does.
"""


def test_questions_that_name_a_rule_come_before_those_that_link_to_it(tmp_path):
    (path := tmp_path / "kites.md").write_text(BOOK)
    binder = Binder(tmp_path / "rules.db")
    binder.add(path, game="Kites")
    page = binder.show("Tailspin")
    titles = [each["title"] for each in page["questions"]]
    assert titles == ["Can two tailspins overlap?", "What if the string snaps?"]
    assert [each["title"] for each in page["backlinks"]] == ["What if the string snaps?"]
