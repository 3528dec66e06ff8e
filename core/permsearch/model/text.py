"""Text as people type and save it. Every file and every typed state comes through here."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from operator import itemgetter
from pathlib import Path

from permsearch.model.bounds import MAX_FILE_BYTES, MAX_LINE
from permsearch.model.errors import InputError

#: A file, or "-" for standard input.
Source = Path | str
#: A line's number, from 1, and its text.
Line = tuple[int, str]

_CHUNK = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LOOKALIKES = {
    " ": "\xa0\u1680\u202f\u205f\u3000\x0b\x0c" + "".join(map(chr, range(0x2000, 0x200B))),
    "": "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\xad\x1a",  # invisible, or DOS's end of file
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
_WORD = r'[^\s,;/|\[\]()"]+'


def clean(text: str) -> str:
    """`text` with full-width forms, odd spaces and curly quotes as ASCII, and nothing invisible."""
    if "`" in text:
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)  # the fence of a pasted Markdown block
    if text.isascii():
        return text.replace("\x1a", "")
    from unicodedata import normalize

    return normalize("NFC", text.translate(_PLAIN))


def uncommented(line: str) -> str:
    """`line` up to a `#` that starts a word. A line that starts with `//` is all comment."""
    return re.sub(_COMMENT, "", line) if "#" in line or "//" in line else line


def split_labels(text: str, expected: int | None = None) -> list[str]:
    """The labels in a typed state. Runs of characters are split if that gives `expected` labels."""
    if text.isascii() and text.isalnum():
        words = [text]
    else:
        text = clean(text).strip().removeprefix("array(")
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


def source_name(source: Source) -> str:
    """What messages call `source`."""
    return "standard input" if source == "-" else str(source)


def every_line(source: Source) -> Iterator[Line]:
    """Each line, cleaned but otherwise as it is, as soon as it has arrived."""
    for first, block in line_blocks(source):
        yield from enumerate(block.split("\n"), first)


def text_lines(text: str) -> Iterator[Line]:
    """The cleaned, stripped lines of `text`, without blank ones and comments."""
    lines = clean(re.sub(r"\r\n?", "\n", text)).split("\n")
    return filter(itemgetter(1), enumerate((uncommented(line).strip() for line in lines), 1))


def read_text(source: Source) -> str:
    """A whole file, decoded and with `\\n` for line ends, but not cleaned."""
    return "".join(_decoded(source, MAX_FILE_BYTES))


def line_blocks(source: Source) -> Iterator[Line]:
    """Runs of whole lines, cleaned, each with the number of its first line."""
    number, rest = 1, ""
    for text in _decoded(source, None):
        block, newline, rest = (rest + text).rpartition("\n")
        if newline:
            yield number, clean(block)
            number += block.count("\n") + 1
        if len(rest) > MAX_LINE:
            raise InputError(
                f"{source_name(source)}, line {number}: "
                f"longer than the limit of {MAX_LINE:,} characters"
            )
    if rest:
        yield number, clean(rest)


def _decoded(source: Source, limit: int | None) -> Iterator[str]:
    chunks, head = _chunks(source, limit), b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 4 or b"\n" in head:
            break
    encoding = _encoding(head)
    errors = "permsearch.legacy" if encoding.startswith("utf-8") else "strict"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    for chunk in chain([head], chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise InputError(
                f"{source_name(source)} is not text, or is damaged: "
                "save it as plain text or CSV, in UTF-8 or UTF-16"
            )
        yield text


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head[:2].count(0) == 1:  # UTF-16 without a mark, starting with an ASCII character
        return "utf-16-le" if head[0] else "utf-16-be"
    return "utf-8"


def _chunks(source: Source, limit: int | None) -> Iterator[bytes]:
    """The bytes of `source`. `read1` returns what a pipe holds, without waiting for more."""
    try:
        if source == "-" and not hasattr(sys.stdin, "buffer"):  # closed, or replaced by text
            yield from (line.encode(errors="replace") for line in sys.stdin or ())
            return
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as stream:
            read, size = getattr(stream, "read1", stream.read), 0
            while chunk := read(_CHUNK):
                size += len(chunk)
                if limit is not None and size > limit:
                    raise OSError(f"it is larger than the limit of {limit >> 20} MiB")
                yield chunk
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {source_name(source)}: {cause}") from None


def _legacy(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are taken as Windows-1252, as older editors save them."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("permsearch.legacy", _legacy)
