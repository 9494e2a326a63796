"""Telling a question from a name."""


def is_question(text: str) -> bool:
    return text.rstrip(")”\"’' ").endswith(("?", "？", "؟"))
