"""Remember what each picture in an output folder was made from, so that a rerun does only what is missing.

An entry is one hash over the settings, the inputs' contents and the picture's content. So it holds after files are
copied or moved, fails after any of them changes, and tells a reader nothing.
"""

import hashlib
import threading
from collections.abc import Iterable
from pathlib import Path

from emberfuse.io.images import refusing_damage

LEDGER_NAME = ".emberfuse-ledger"


def digest_files(paths: Iterable[Path]) -> bytes:
    """Stands for the contents of `paths`."""
    digests = []
    for path in paths:
        with refusing_damage(path), path.open("rb", buffering=0) as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return b"".join(digests)


class Ledger:
    """The entries of one folder. `origin` stands for all that a picture is made from."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER_NAME
        self._entries = set(self._path.read_bytes().split()) if self._path.exists() else set()
        self._lock = threading.Lock()

    def vouches_for(self, picture: Path, origin: bytes) -> bool:
        """Whether the file `picture` is, unchanged, what was made from `origin`."""
        return _entry(origin, digest_files([picture])) in self._entries

    def record(self, content: memoryview, origin: bytes) -> None:
        """Add a picture. Do so before it takes its name, so that no kill can leave it there unrecorded."""
        with self._lock, self._path.open("ab", buffering=0) as file:
            # The line break comes first, so that an entry cut short by a full disk spoils no other.
            file.write(b"\n" + _entry(origin, hashlib.sha256(content).digest()))


def _entry(origin: bytes, picture_digest: bytes) -> bytes:
    return hashlib.sha256(origin + picture_digest).hexdigest()[:32].encode()
