"""Match the work to the roster, and decide which ID each student's own data is made from."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from classroom.collecting.notebooks import Cell
from classroom.collecting.roster import Person, find
from classroom.collecting.submissions import Submission
from classroom.results import digest

TYPED_ID = re.compile(
    r"""^(?:student_id\s*=|[^#\n]*\bpersonal_data\()\s*(?:(["'])(?P<text>.*?)\1|(?P<number>\d+))""",
    re.MULTILINE,
)
NOBODY = "", "example"
STRANGER = "not on the roster"


@dataclass
class Student:
    """A row of the tables. The student sees the submission's notes, but never the `flags`."""

    key: str
    person: Person
    submission: Submission
    digest: str = ""  # of what they handed in
    entry: Person | None = None  # their line of the roster
    data_id: str | None = None
    flags: list[str] = field(default_factory=list)

    @property
    def seat(self) -> str:
        """What the records call them, since a key can be any text."""
        return digest(self.key)

    @property
    def times(self) -> list[float]:
        """When the graded work came in, as far as the download or the roster tells."""
        times = [self.person.time, *(upload.time for upload in self.submission.graded)]
        return [time for time in times if time]

    @property
    def is_stranger(self) -> bool:
        """Whether there is a roster, and they were not found on it."""
        return STRANGER in self.flags

    @property
    def typed_id(self) -> str:
        """The ID in their notebook, as the data reads it."""
        return typed_id(self.submission.cells)

    def owns(self, typed: str) -> bool:
        """Tell whether an ID is theirs, with or without a suffix for the term."""
        return any(typed == known or typed.startswith(f"{known}-") for known in self.person.ids)


def typed_id(cells: list[Cell]) -> str:
    """Return the last ID that is set in some cells, or "" if it is still the example's."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    ids = ((m["text"] or m["number"] or "").strip().casefold() for m in TYPED_ID.finditer(code))
    return ["", *(text for text in ids if text not in NOBODY)][-1]


def enroll_all(students: list[Student], roster: list[Person]) -> list[Student]:
    """Complete each student from the roster, and add those on it who handed in nothing."""
    entries = [find(student.person, roster) for student in students]
    for system in ("canvas", "moodle"):  # Two accounts are two people, and either may be meant.
        pairs = zip(entries, (getattr(student.person, system) for student in students), strict=True)
        claims = Counter(entry for entry, number in set(pairs) if number)
        entries = [entry if claims[entry] < 2 else None for entry in entries]
    for i, student in enumerate(students):
        typed = student.typed_id
        if not entries[i] and typed and (entry := find(Person(id=typed), roster)):
            is_contested = entry in entries or sum(s.typed_id == typed for s in students) > 1
            if not is_contested:
                entries[i] = entry
                student.flags.append("found on the roster by the typed ID alone")
    counts = Counter(entries)
    for student, entry in zip(students, entries, strict=True):
        if entry is None:
            student.flags += [STRANGER] if roster else []
        else:
            student.person, student.entry = entry.completed_by(student.person), entry
            if counts[entry] > 1:
                student.flags.append("handed in under two names")
    everyone = list(students)
    for entry in roster:
        if entry not in counts:
            key = absent_key(entry, taken={student.key for student in everyone})
            everyone.append(Student(key, entry, Submission(notes=["missing"]), entry=entry))
    drop_shared_ids(everyone)
    return everyone


def absent_key(person: Person, taken: set[str]) -> str:
    """Name a student of whom there is no file."""
    named = "_".join(filter(None, [person.name, person.canvas or person.moodle]))
    names = [person.id, person.login, person.email, person.github, named, f"{named}_{len(taken)}"]
    return next(name for name in names if name and name not in taken)


def drop_shared_ids(students: list[Student]) -> None:
    """Take an ID from those who share it, but for the one to whom the roster gives it."""
    holders = defaultdict(list)
    for student in students:
        holders[student.person.id.casefold()].append(student)
    for number, sharers in holders.items():
        owners = {s.entry for s in sharers if s.entry and s.entry.id}
        if number and len({student.entry or student.key for student in sharers}) > 1:
            for student in sharers:
                if owners != {student.entry}:
                    student.flags.append(f"the ID {student.person.id!r} is another student's too")
                    student.person = replace(student.person, id="")


def settle_ids(students: list[Student]) -> None:
    """Take the ID that each student typed, unless it is the example's or may be someone else's."""
    present = [(student, student.typed_id) for student in students if student.submission.cells]
    for student, typed in present:
        sharers = [other.key for other, same in present if same == typed and other is not student]
        owners = [other.key for other in students if other.owns(typed) and other is not student]
        if typed and sharers:
            student.flags.append(f"the ID {typed!r} was also typed by {', '.join(sharers)}")
        if typed and (student.owns(typed) or not (sharers or owners)):
            student.data_id = typed
            if student.person.ids and not student.owns(typed):
                student.flags.append(f"typed the ID {typed!r}, and not {student.person.ids[0]!r}")
            continue
        if not typed:
            student.flags.append("typed no ID")
        elif owners:
            student.flags.append(f"typed the ID of {', '.join(owners)}")
        student.data_id = next(iter(student.person.ids), None)
