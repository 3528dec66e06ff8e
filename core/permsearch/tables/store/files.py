"""The file format of stored tables and of shards.

    magic, format version, header length, header checksum
    header: JSON
    payload
    a checksum for each chunk of the payload

Numbers are little-endian, and checksums are 64-bit XXH3. A chunk's is seeded with the header's and
with its own number, so a chunk cannot pass in another place or in another file.
"""

import json
import mmap
import os
import struct
import threading
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, count
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_intdigest

from permsearch.model.context import Context
from permsearch.model.errors import PermsearchError, writing

FORMAT = 1
CHUNK = 1 << 18  # bytes under one checksum: few enough that a single look-up stays instant
_MAGIC = b"permsrch"
_PREFIX = struct.Struct("<8sIIQ")
_ALIGNMENT = 64  # the payload begins on a cache line

Buffer = bytes | bytearray | memoryview


class DamagedFileError(PermsearchError):
    """A stored file that is not what was written."""


class NewerFileError(DamagedFileError):
    """A stored file in a format that only a later release reads."""


class Payload:
    """Bytes in memory, which need no checking."""

    def __init__(self, data: Buffer) -> None:
        self.data = memoryview(data)

    def read(self, start: int, stop: int) -> memoryview:
        """Some of the bytes, verified."""
        return self.data[start:stop]

    def whole(self, context: Context | None = None) -> memoryview:
        """All the bytes, verified."""
        return self.data


class StoredFile(Payload):
    """A memory-mapped file. Opening checks the header; `read` checks each chunk on first touch."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size < _PREFIX.size:
                raise DamagedFileError("it is cut short")
            mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        magic, version, length, self._seed = _PREFIX.unpack_from(mapped)
        self.offset = _PREFIX.size + length
        text = mapped[_PREFIX.size : self.offset]
        intact = xxh3_64_intdigest(text) == self._seed
        if magic == _MAGIC and version > FORMAT:
            raise NewerFileError(f"it has format {version}, and this release reads {FORMAT}")
        if magic != _MAGIC or version != FORMAT or not intact:
            raise DamagedFileError("its header is damaged")
        self.header: dict[str, Any] = json.loads(bytes(text))
        end = self.offset + self.header["bytes"]
        self._unchecked = bytearray([1]) * -(-self.header["bytes"] // CHUNK)
        if size != end + 8 * len(self._unchecked):
            raise DamagedFileError("it has the wrong length")
        super().__init__(mapped[self.offset : end])
        self.checksums = mapped[end:]

    def read(self, start: int, stop: int) -> memoryview:
        for chunk in range(start // CHUNK, min(-(-stop // CHUNK), len(self._unchecked))):
            if self._unchecked[chunk]:
                self.verify(chunk, self.data[chunk * CHUNK : (chunk + 1) * CHUNK])
                self._unchecked[chunk] = 0
        return self.data[start:stop]

    def whole(self, context: Context | None = None) -> memoryview:
        """A slow disk may take minutes, so each chunk still to be checked heeds the time limit."""
        for chunk in compress(count(), self._unchecked):
            if context:
                context.report("verifying the table", None, chunk * CHUNK, len(self.data))
            self.read(chunk * CHUNK, (chunk + 1) * CHUNK)
        return self.data

    def verify(self, chunk: int, data: Buffer) -> None:
        """Raise unless `data` is what was written as that chunk."""
        if _checksum(data, self._seed, chunk) != self.checksums[8 * chunk : 8 * chunk + 8]:
            raise DamagedFileError(f"chunk {chunk} fails its checksum")


def _checksum(data: Buffer, seed: int, chunk: int) -> bytes:
    return xxh3_64_intdigest(data, seed ^ chunk).to_bytes(8, "little")


def _chunks(pieces: Iterable[Buffer]) -> Iterable[Buffer]:
    """The bytes of `pieces`, cut anew at multiples of CHUNK."""
    held = b""
    for piece in pieces:
        rest = memoryview(piece)
        while len(rest) >= (lacking := CHUNK - len(held)):
            yield held + rest[:lacking] if held else rest[:lacking]
            held, rest = b"", rest[lacking:]
        held += rest
    if held:
        yield held


def sync(path: Path) -> None:
    """Wait until a file is on the disk."""
    with writing(path), path.open("r+b") as file:
        os.fsync(file.fileno())


def _sync_quietly(path: Path) -> None:
    with suppress(OSError):
        sync(path)


def write(
    path: Path, header: dict[str, Any], size: int, pieces: Iterable[Buffer], wait: bool = True
) -> None:
    """Write a payload of `size` bytes. The file appears whole or not at all.

    Unless told to `wait`, the disk catches up in the background, and the caller must `sync` it.
    """
    text = json.dumps(header | {"bytes": size}, separators=(",", ":")).encode()
    text += b" " * (-(_PREFIX.size + len(text)) % _ALIGNMENT)
    seed, checksums = xxh3_64_intdigest(text), []
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.part")
    try:
        with writing(path):
            with draft.open("xb") as file:
                file.write(_PREFIX.pack(_MAGIC, FORMAT, len(text), seed) + text)
                for number, chunk in enumerate(_chunks(pieces)):
                    checksums.append(_checksum(chunk, seed, number))
                    file.write(chunk)
                file.write(b"".join(checksums))
            if wait:
                sync(draft)
            draft.replace(path)
        if not wait:
            with suppress(RuntimeError):  # no thread can be started
                threading.Thread(target=_sync_quietly, args=(path,), daemon=True).start()
    finally:
        with suppress(OSError):
            draft.unlink()
