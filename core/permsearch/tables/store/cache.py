"""The cache folder. It only ever saves time: whatever goes wrong in it, the answer still comes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from permsearch.model.context import Context
from permsearch.model.errors import PermsearchError, writing
from permsearch.tables.store import files
from permsearch.tables.store.files import (
    Buffer,
    DamagedFileError,
    NewerFileError,
    Payload,
    StoredFile,
)
from permsearch.tables.store.fingerprints import REDUCED

if TYPE_CHECKING:
    from permsearch.tables.numbering.numberings import Numbering

_OURS = r"[0-9a-f]{32}\.table(\.new)?(\.[0-9a-f]{8}\.part)?"


class Contents(NamedTuple):
    """A table as it is stored: a header, and the bytes that it describes."""

    header: dict[str, Any]
    payload: Payload
    numbering: Numbering | None = None  # where it is at hand, and need not be read from the header
    storable: bool = True  # False if the header cannot describe the numbering


#: Raises DamagedFileError for a stored file that is whole, but must not be trusted.
Check = Callable[[Contents], None]


class Stored(NamedTuple):
    """One file of the cache, and what is wrong with it, if anything."""

    path: Path
    name: str
    kind: str
    size: int
    fault: str | None


def folder() -> Path:
    """Where tables live."""
    if chosen := os.environ.get("PERMSEARCH_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("permsearch", appauthor=False)


def path_of(key: str) -> Path:
    """The file for a fingerprint."""
    return folder() / f"{key}.table"


def _newest(key: str) -> Path:
    """The file that holds the table, once any new one has taken the place of the old.

    Windows cannot replace a file that any process has mapped, and a damaged table is found by
    mapping it. Until that can be done, the new one is read where it lies.
    """
    path, new = path_of(key), _new_path(key)
    with suppress(OSError):
        new.replace(path)
    return new if os.path.exists(new) else path


def _new_path(key: str) -> Path:
    return folder() / f"{key}.table.new"


def _open(key: str, check: Check | None) -> Contents | None:
    try:
        file = StoredFile(_newest(key))
    except OSError:
        return None
    _require_name(file)
    contents = Contents(file.header, file)
    if check:
        check(contents)
    return contents


def _require_name(file: StoredFile) -> None:
    if file.header.get("fingerprint") != file.path.name.partition(".")[0]:
        raise DamagedFileError("it belongs to another puzzle")


def find(key: str | None, check: Check | None = None) -> Contents | None:
    """The stored table with this fingerprint, if there is one with a sound header."""
    try:
        return _open(key, check) if key else None
    except DamagedFileError:
        return None


def obtain(
    key: str | None,
    build: Callable[[], Contents],
    context: Context,
    suspect: bool = False,
    check: Check | None = None,
    other_key: str | None = None,
) -> Contents:
    """The stored table, or one built now and stored if that is possible.

    Of several processes that want one table, one builds it while the others wait. If the stored one
    is `suspect`, all of it is verified first. A table stored under `other_key` will do too.
    That is the name of one that turns out, when it is built, to be reduced by symmetry.
    """
    if key is None:
        return build()
    names = [key, other_key] if other_key else [key]
    for name in () if suspect else names:
        if found := find(name, check):
            return found
    with _locked(key, context):
        for name in names:
            try:
                if found := _open(name, check):
                    if suspect:
                        found.payload.whole(context)
                    return found
            except NewerFileError as error:
                context.notice(
                    f"building the table in memory: {path_of(name)} is kept, but {error}"
                )
                return build()
            except DamagedFileError as error:
                context.notice(f"rebuilding the damaged table {path_of(name)}: {error}")
                with suppress(OSError):  # the new one may take the other name
                    path_of(name).unlink()
        built = build()
        name = names[-1] if built.header.get("kind") == REDUCED else key
        if built.storable and not isinstance(built.payload, StoredFile):
            try:
                path = save(name, built.header, len(built.payload.data), [built.payload.data])
                return Contents(built.header, StoredFile(path))
            except OSError as error:
                context.notice(f"the table cannot be stored as {path_of(name)}: {error.strerror}")
        return built


def save(key: str, header: dict[str, Any], size: int, pieces: Iterable[Buffer]) -> Path:
    """Store a table, and remove any drafts that a killed writer left of it."""
    path = path_of(key)
    path.parent.mkdir(parents=True, exist_ok=True)
    for draft in folder().glob(f"{path.name}.*.part"):
        draft.unlink()
    with writing(path):
        files.write(_new_path(key), header | {"fingerprint": key}, size, pieces)
    return _newest(key)


@contextmanager
def _locked(key: str, context: Context) -> Iterator[None]:
    """Hold a table's lock, waiting within the time limit. With no writable folder there is none."""
    from permsearch.tables.store.locks import held

    told = False

    def wait(holder: str) -> None:
        nonlocal told
        if not told:
            context.notice(f"waiting for another process that is building this table: {holder}")
        told = True
        context.report("waiting for the table", None, 0)

    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(held(folder() / "locks" / key, wait))
        yield


def _files() -> list[Path]:
    return sorted(path for path in folder().glob("*.table*") if re.fullmatch(_OURS, path.name))


def listing(verify: bool = False) -> list[Stored]:
    """The tables in the cache. With `verify`, every byte of each is checked."""
    found = []
    for path in _files():
        name, kind, size, fault = "?", "?", 0, None
        try:
            size = path.stat().st_size
            if path.suffix == ".part":
                raise DamagedFileError("its writing was not finished")
            file = StoredFile(path)
            name, kind = file.header.get("name", name), file.header.get("kind", kind)
            _require_name(file)
            if verify:
                file.whole()
        except (DamagedFileError, OSError) as error:
            fault = str(error)
        found.append(Stored(path, name, kind, size, fault))
    return found


def clear() -> int:
    """Delete the tables and our notes on them, and nothing else. Returns how many there were."""
    paths = _files()
    for path in [*paths, *folder().glob("checked/*.rules")]:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise PermsearchError(f"cannot delete {path}: {error.strerror}") from None
    return len(paths)
