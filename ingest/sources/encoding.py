"""Bytes to clean text, so that no later stage meets an encoding or a line ending."""

import codecs
import re
import unicodedata

from glossary.errors import SourceError

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 4096
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_MISREAD = re.compile("[\xa1-\u02ff\u201a\u201e\u2020\u2021\u2030\ufffd]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\ud800-\udfff]")


def decode(data: bytes, file: str) -> str:
    text = _TERMINAL_COLOUR.sub("", _characters(data))
    if _is_binary(text[:_SAMPLE]):
        raise SourceError(f"{file} holds binary data, not text. Save it as plain text or Markdown.")
    if _is_garbled(data, text[:_SAMPLE]):
        raise SourceError(f"{file} is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    text = cleaned(text)
    if not text.strip():
        raise SourceError(f"{file} is empty. Put the rules in it, or name another file.")
    return text


def cleaned(text: str) -> str:
    """For text that arrives already decoded, from a cell, an element or an escape sequence."""
    if text.isascii() and text.isprintable():
        return text
    text = _ODD_SPACE.sub(" ", _LINE_END.sub("\n", text))
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _CONTROL.sub("", text)))


def _characters(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, errors="replace")
    text = data.decode("utf-8", errors="replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - damaged
    # One bad byte does not make Windows-1252 of a file that is otherwise UTF-8.
    return text if sound >= damaged else data.decode("cp1252", errors="replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_garbled(data: bytes, sample: str) -> bool:
    """Cyrillic or Japanese in an old encoding reads as little but accented letters and signs."""
    odd = len(_MISREAD.findall(sample))
    if odd < 20 or 3 * odd < len("".join(sample.split())) or _wide_encoding(data):
        return False
    return "\ufffd" in data[:_SAMPLE].decode(errors="replace")[:-1]


def _is_binary(sample: str) -> bool:
    return sample.startswith("%PDF-") or len(_CONTROL.findall(sample)) > max(2, len(sample) / 30)
