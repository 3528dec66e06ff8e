"""Files and standard input, as text."""

import codecs
import io
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from permsearch.model.bounds import MAX_FILE_BYTES, MAX_LINE
from permsearch.model.errors import InputError
from permsearch.model.text import Line, require_unicode, uncommented

#: A file, or "-" for standard input.
Source = Path | str

_CHUNK = 1 << 16


class InputWarning(UserWarning):
    """A file was read, but part of it was not used, or may not mean what was intended."""


def notice(message: str) -> None:
    """Tell the user about their file. The command line prints it on stderr."""
    warnings.warn(message, InputWarning, stacklevel=2)


def source_name(source: Source) -> str:
    """What messages call `source`."""
    return "standard input" if source == "-" else str(source)


def every_line(source: Source) -> Iterator[Line]:
    """Each line, as it was saved, as soon as it has arrived."""
    for first, block in line_blocks(source):
        yield from enumerate(block.split("\n"), first)


def read_text(source: Source) -> str:
    """A whole definition, with `\\n` for line ends. Only its comments may be in a code page."""
    text = "".join(_decoded(source, MAX_FILE_BYTES))
    for number, line in enumerate(() if text.isascii() else text.split("\n"), 1):
        require_unicode(uncommented(line), f"{source_name(source)}, line {number}: ")
    return text


def line_blocks(source: Source) -> Iterator[Line]:
    """Runs of whole lines, each with the number of its first line."""
    number, rest = 1, ""
    for text in _decoded(source, None):
        block, newline, rest = (rest + text).rpartition("\n")
        if newline:
            yield number, block
            number += block.count("\n") + 1
        if len(rest) > MAX_LINE:
            raise InputError(
                f"{source_name(source)}, line {number}: "
                f"longer than the limit of {MAX_LINE:,} characters"
            )
    if rest:
        yield number, rest


def _decoded(source: Source, limit: int | None) -> Iterator[str]:
    """UTF-8, UTF-16 or UTF-32. Any other byte is kept as a surrogate, and never guessed at."""
    chunks, newlines = _chunks(source, limit), io.IncrementalNewlineDecoder(None, translate=True)
    head = next(chunks, b"")
    texts = codecs.iterdecode(chain([head], chunks), json.detect_encoding(head), "surrogateescape")
    first_line = True
    try:
        for text in chain(texts, [""]):
            if first_line and "\0" in text.partition("\n")[0]:  # later, it may be in a note
                raise UnicodeError
            first_line = first_line and "\n" not in text
            yield newlines.decode(text, final=not text)
    except UnicodeError:
        raise InputError(
            f"{source_name(source)} is not text, or is damaged: "
            "save it as plain text or CSV, in UTF-8 or UTF-16"
        ) from None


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
