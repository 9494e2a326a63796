"""Two wordings of a rule, compared word by word."""

import re
from difflib import SequenceMatcher

from glossary.text.names import tokenizer
from kb._model.views import Piece

# The comparison grows with the square, so a longer text is compared sentence by sentence.
_MOST_WORDS = 1500
_SENTENCE = re.compile(r"[^.\n]+[.\n]*|[.\n]+")


def differences(old: str, new: str) -> list[Piece]:
    word = re.compile(rf"(?:{tokenizer(old + new).pattern}) ?|\s+|\S ?")
    before, after = word.findall(old), word.findall(new)
    if max(len(before), len(after)) > _MOST_WORDS:
        before, after = _SENTENCE.findall(old), _SENTENCE.findall(new)
    keys = [[each.strip() for each in side] for side in (before, after)]
    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=len(before) > _MOST_WORDS)
    pieces: list[Piece] = []
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "equal":
            # Where one text ends and the other goes on, only the longer has the space.
            same = "".join(after[c:d])
            pieces.append(Piece("same", same + " " * (before[b - 1][-1] == " " != same[-1])))
        else:
            pieces += (Piece("removed", "".join(before[a:b])), Piece("added", "".join(after[c:d])))
    return [piece for piece in pieces if piece.text]
