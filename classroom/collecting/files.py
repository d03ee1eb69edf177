"""List the files in a folder or a zip, without unpacking them or following a link."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from classroom.tables import legible

CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini")
LARGEST_FILE = 50_000_000  # bytes


@dataclass(frozen=True)
class File:
    """A file, perhaps inside a zip. Of two copies, the later has the higher `version`."""

    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]
    version: tuple[float, ...] = ()

    @property
    def is_zip(self) -> bool:
        """Whether it is named as a zip."""
        return self.parts[-1].lower().endswith(".zip")

    @property
    def is_notebook(self) -> bool:
        """Whether it is named as a notebook."""
        return ".ipynb" in self.parts[-1].lower()

    def within(self) -> "File":
        """The same file, seen from inside its top folder."""
        return replace(self, parts=self.parts[1:])


def in_folder(folder: Path, skipped: list[Path]) -> Iterator[File]:
    """Yield a folder's files. A link in a student's repository could point at anything."""
    unwanted = {path.resolve() for path in skipped}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path, name = Path(entry.path), legible(entry.name)
        if CLUTTER.fullmatch(name) or path.resolve() in unwanted:
            continue
        if entry.is_dir(follow_symlinks=False):
            inner = [replace(f, parts=(name, *f.parts)) for f in in_folder(path, skipped)]
            yield from inner or [File((name, ""), 0, bytes)]  # An empty folder is a student too.
        elif entry.is_file(follow_symlinks=False):
            yield File((name,), entry.stat().st_size, path.read_bytes, (entry.stat().st_mtime,))
        else:
            yield File((name,), 0, refuse_link)


def refuse_link() -> bytes:
    """Stand in for reading what is not an ordinary file."""
    raise ValueError("a link, which is not followed")


def in_zip(archive: zipfile.ZipFile) -> Iterator[File]:
    """Yield a zip's files. One whose path leads upward counts as clutter."""
    for entry in archive.infolist():
        parts = tuple(p for p in re.split(r"[/\\]", entry.filename) if p not in ("", "."))
        if parts and not entry.is_dir() and not any(map(CLUTTER.fullmatch, parts)):
            yield File(parts, entry.file_size, partial(unpack, archive, entry), entry.date_time)


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Read no more of an entry than it claims to hold. Only these two methods can stop there."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("compressed in an unusual way")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def opened(file: File) -> list[File]:
    """Return the files in a file that is a zip."""
    return list(in_zip(zipfile.ZipFile(io.BytesIO(file.read()))))
