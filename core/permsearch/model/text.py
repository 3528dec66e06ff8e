"""Text as people type and save it. Every state and every line of a file comes through here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter

from permsearch.model.errors import InputError

#: A line's number, from 1, and its text.
Line = tuple[int, str]

#: What a spreadsheet puts round a cell, or saves for an empty row.
PADDING = ',;"\t '

_LOOKALIKES = {
    " ": "\xa0\u1680\u202f\u205f\u3000\x0b\x0c" + "".join(map(chr, range(0x2000, 0x200B))),
    "": "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\xad\x1a",  # invisible, or DOS's EOF
    "'": "\u2018\u2019\u2032\u02b9\u02bc\xb4",
    '"': "\u201c\u201d\u201e",
    "-": "\u2010\u2011\u2013\u2212",
    ",": "\u3001",
    "->": "\u2192",
}
_PLAIN = {ord(odd): plain for plain, odds in _LOOKALIKES.items() for odd in odds} | {
    code + 0xFEE0: chr(code)  # the full-width forms of ASCII
    for code in range(0x21, 0x7F)
}
_COMMENT = r"(?:^|\s)#(?!N/A\b|[A-Z/0]{3,6}[!?]).*|^\s*//.*"  # but not a spreadsheet's #REF!
_DECIMAL = r"([0-9]+)(?:\.([0-9]+))?(?:[Ee]\+([0-9]{1,2}))?"
_WORD = r'[^\s,;/|\[\]()"]+'


def clean(text: str) -> str:
    """`text` with full-width forms, odd spaces and curly quotes as ASCII, and nothing invisible."""
    if "`" in text:
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)  # the fence of a pasted Markdown block
    if text.isascii():
        return text.replace("\x1a", "")
    from unicodedata import normalize

    return normalize("NFC", text.translate(_PLAIN))


def as_digits(cell: str) -> str:
    """A whole number that a spreadsheet saved as `4.0` or `1.324E+03`, unless digits were lost."""
    if not cell.isdigit() and (found := re.fullmatch(_DECIMAL, cell)):
        whole, fraction, exponent = found[1], found[2] or "", int(found[3] or 0)
        if len(fraction.rstrip("0")) <= exponent <= len(fraction):
            return whole + fraction[:exponent]
    return cell


def require_unicode(text: str, where: str = "") -> None:
    """Refuse text with a byte of some code page: the same byte is another letter in each."""
    if not text.isascii() and (stray := re.search("[\udc80-\udcff]", text)):
        byte = ord(stray[0]) & 0xFF
        raise InputError(f"{where}the encoding is not UTF-8 (byte {byte:#x}): save it as UTF-8")


def uncommented(line: str) -> str:
    """`line` up to a `#` that starts a word. A line that starts with `//` is all comment."""
    return re.sub(_COMMENT, "", line) if "#" in line or "//" in line else line


def content(line: str, keep_comment: bool = False) -> str:
    """`line` cleaned and without its comment, or "" for a spreadsheet's empty row or `sep=;`."""
    text = (clean(line) if keep_comment else uncommented(clean(line))).strip()
    return text if text.strip(PADDING) and not re.fullmatch("sep=.?", text) else ""


def split_labels(text: str, expected: int | None = None) -> list[str]:
    """The labels in a typed state. Runs of characters are split if that gives `expected` labels."""
    if text.isascii() and text.isalnum():
        words = [text]
    else:
        text = clean(text).strip().removeprefix("array(")
        require_unicode(text)
        if "'" in text:
            text = re.sub(r"(?<![^\s,;\[(])'([^']*)'(?![^\s,;\])])", r"\1", text)
        words = re.findall(_WORD, text)
    if (
        expected is not None
        and len(words) != expected
        and (len(words) == 1 or sum(map(len, words)) == expected)
    ):
        return list("".join(words))
    return words


def is_text_list(given: object) -> bool:
    """Whether a state is given as a list of its labels, each as text."""
    return isinstance(given, list | tuple) and set(map(type, given)) == {str}


def are_labels(texts: Sequence[object]) -> bool:
    """Whether a list of texts is one state, as `["red", "blue"]`, and not several: `["ab", "ba"]`.

    Several states, each written as one word, hold the same characters unless a `?` stands in. A few
    long words that nearly do are states with a slip, which the puzzle will point out.
    """
    words = [text for text in texts if isinstance(text, str) and split_labels(text) == [text]]
    if len(words) < max(len(texts), 2):
        return False
    if len(set(map(len, words))) > 1 or len(words[0]) == 1 or any(":" in word for word in words):
        return True
    full = [Counter(word) for word in words if "?" not in word]
    slips = 1 if len(words[0]) > len(words) else 0
    return any((letters - full[0]).total() > slips for letters in full)


def text_lines(text: str) -> Iterator[Line]:
    """The cleaned, stripped lines of `text`, without blank ones and comments."""
    lines = clean(re.sub(r"\r\n?", "\n", text)).split("\n")
    return filter(itemgetter(1), enumerate((uncommented(line).strip() for line in lines), 1))
