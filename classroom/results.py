"""The folder of results, and what it remembers from one run of the command to the next."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from classroom import UsageError
from classroom.collecting.downloads import Delivery, Upload
from classroom.collecting.roster import Person


def digest(*parts: str | bytes) -> str:
    """Return a short name for some contents."""
    hashes = (hashlib.sha256(p if isinstance(p, bytes) else p.encode()).digest() for p in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def safe_name(name: str) -> str:
    """Return a name that a file can have on any system."""
    name = re.sub(r'[\0-\x1f<>:"/\\|?*]', "_", name).encode()[:200].decode(errors="ignore")
    return name if name.strip(". ") else "_"


class Results:
    """It keeps a copy of each student's files, so that a later download need not hold them all."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder, self.records = folder, folder / "records"
        if "?" in str(folder.resolve()):  # nbgrader's address for its gradebook would end there.
            raise UsageError(f"{folder.resolve()} has a ? in it. Name a folder with none.")
        self.memory: dict[str, Any] = {"assignment": assignment, "runs": {}, "marked": {}}
        if (stored := self.records / "memory.json").exists():
            self.memory = json.loads(stored.read_text(encoding="utf-8"))
        elif folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            raise UsageError(f"{folder} exists. Name a new folder, so that no marks are lost.")
        if (other := self.memory["assignment"]) != assignment:
            raise UsageError(f"{folder} holds the marks for {other}. Name a new folder.")

    def save(self) -> None:
        """Store the memory, whole or not at all."""
        self.records.mkdir(parents=True, exist_ok=True)
        draft = self.records / "memory.draft"
        draft.write_text(json.dumps(self.memory, indent=1), encoding="utf-8")
        draft.replace(self.records / "memory.json")

    def known_as(self, delivery: Delivery) -> str:
        """Return the key under which an account first came. Its owner's name can change."""
        person = delivery.person
        if not (person.canvas or person.moodle):
            return delivery.student
        account = f"canvas {person.canvas}" if person.canvas else f"moodle {person.moodle}"
        return str(self.memory.setdefault("accounts", {}).setdefault(account, delivery.student))

    def keep(self, delivery: Delivery) -> None:
        """Store a student's files in place of their earlier ones."""
        folder = self.records / "files" / digest(delivery.student)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for i, upload in enumerate(delivery.uploads):
            (folder / str(i)).write_bytes(upload.content)
        uploads = [{**vars(upload), "content": None} for upload in delivery.uploads]
        record = [delivery.student, asdict(delivery.person), uploads, delivery.notes]
        (folder / "record.json").write_text(json.dumps(record), encoding="utf-8")

    def delivery(self, seat: str) -> Delivery:
        """Return the stored files of the student whose key has this digest."""
        folder = self.records / "files" / seat
        student, person, uploads, notes = json.loads((folder / "record.json").read_bytes())
        files = [
            Upload(**upload | {"content": (folder / str(i)).read_bytes()})
            for i, upload in enumerate(uploads)
        ]
        return Delivery(student, Person(**person), files, notes)

    def deliveries(self) -> Iterator[Delivery]:
        """Yield the stored files of every student."""
        return (self.delivery(p.parent.name) for p in self.records.glob("files/*/record.json"))
