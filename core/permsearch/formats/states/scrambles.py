"""The scramble files of twsearch and ksolve+: entries, and settings for those that follow."""

from collections.abc import Iterator
from typing import NamedTuple

from permsearch.formats.blocks import Words, integer, line_of
from permsearch.formats.states.boards import Entry
from permsearch.formats.translator import KEYWORDS, SETTINGS, Translator
from permsearch.model.bounds import MAX_FILE_BYTES, at_most
from permsearch.model.errors import InputError, excerpt
from permsearch.model.text import Line
from permsearch.permutation.notation.definition import about
from permsearch.permutation.puzzle import PermutationPuzzle

_METRICS = {"QTM": "quarter", "HTM": "powers"}


class Settings(NamedTuple):
    """What a scramble file has set so far, under the names of the command line's options."""

    metric: str | None = None
    slack: int | None = None
    max_depth: int | None = None


def read_scrambles(
    lines: Iterator[Line], puzzle: PermutationPuzzle, file: str, settings: bool
) -> Iterator[Entry]:
    """The entries of a scramble file and, with `settings`, a `Settings` wherever they change.

    A setting that cannot be met stops the file, since it governs the rest.
    """
    translator, current = Translator.of(puzzle), Settings()
    for entry in _entries(translator.without_comments(lines), translator.names, file):
        start, words = entry[0][0], Words(entry, translator.names)
        if KEYWORDS.get(words.skip_commas().lower()) in SETTINGS:
            with about(f"{file}, line {start}"):
                current = _changed(current, words)
                if not settings and current not in (Settings(), Settings(puzzle.metric)):
                    raise InputError(f"only `solve --file` can honour {excerpt(entry[0][1])}")
            if settings:
                yield Entry(start, current)
            continue
        try:
            yield Entry(start, translator.native(puzzle, translator.entry(words)))
        except InputError as error:
            yield Entry(line_of(error, words), error)


def _changed(settings: Settings, words: Words) -> Settings:
    """`settings` after a line of ksolve+'s commands."""
    while word := words.take():
        keyword = KEYWORDS.get(word.lower())
        if keyword in _METRICS:
            settings = settings._replace(metric=_METRICS[keyword])
        elif keyword == "Slack":
            settings = settings._replace(slack=integer(words.argument("Slack NUMBER")))
        elif keyword == "MaxDepth":
            settings = settings._replace(max_depth=integer(words.argument("MaxDepth NUMBER")))
        elif keyword == "MoveLimits":
            raise InputError("the ksolve+ command MoveLimits is not supported: remove it")
        else:
            raise InputError(f"{excerpt(word)} follows a setting: start a new line")
    return settings


def _entries(lines: Iterator[Line], names: set[str], file: str) -> Iterator[list[Line]]:
    """The lines of each entry, so that a fault in one cannot spoil the next."""
    entry: list[Line] = []
    size = 0
    for number, text in lines:
        if not (words := text.replace(",", " ").replace(";", " ").split()):
            continue
        keyword = None if words[0] in names and entry else KEYWORDS.get(words[0].lower())
        if keyword and entry:
            yield entry
            entry = []
        size = len(text) + (size if entry else 0)
        at_most(size, MAX_FILE_BYTES // 16, f"characters in the entry at line {number} of {file}")
        entry.append((number, text))
        ended = words[-1].lower() == "end" and words[-1] not in names
        if (ended and not (keyword and len(words) == 2)) or keyword in ("CPOS", *SETTINGS):
            yield entry
            entry = []
    if entry:
        yield entry
