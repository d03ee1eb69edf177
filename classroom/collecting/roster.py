"""Who is in the class, from a list of the instructor's own or a course system's export."""

import re
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path

from classroom import UsageError
from classroom.tables import moment, read_rows

GITHUB_IDS = "identifier", "roster_identifier"  # in its roster, and in an assignment's grades
COLUMNS = {
    "name": ["name", "full name", "student", "student name"],
    "id": ["sis user id", "student id", "student_id", "id number", "sid", "id", *GITHUB_IDS],
    "email": ["email", "email address", "e-mail"],
    "login": ["sis login id", "username", "login"],
    "github": ["github_username", "github"],
}
STAFF = "instructor", "teacher", "ta", "reader"


@dataclass(frozen=True)
class Person:
    """What is known of a student. `canvas` and `moodle` are those systems' own numbers."""

    name: str = ""
    id: str = ""
    email: str = ""
    login: str = ""
    github: str = ""
    canvas: str = ""
    moodle: str = ""
    late: bool = False  # Moodle tells this in its grading worksheet, and not in its download.
    time: float = 0  # when they handed in, which GitHub Classroom tells in its grades

    @property
    def ids(self) -> list[str]:
        """What they might give as their ID, the likeliest first."""
        known = [self.id, self.login, self.email, self.email.partition("@")[0]]
        return [text.casefold() for text in known if text]

    def completed_by(self, other: "Person") -> "Person":
        """Fill what is not known here from another record of the same student."""
        return Person(**{k: value or getattr(other, k) for k, value in asdict(self).items()})


def read_roster(path: Path) -> list[Person]:
    """Read the students in a CSV file."""
    people = []
    for row in read_rows(path):
        if row.get("role", "").casefold() in STAFF:
            continue
        system = {}
        if "student" in row and "section" in row and "id" in row:
            system["canvas"] = row.pop("id")
            if not system["canvas"] or row["student"] == "Student, Test":
                continue  # Canvas's rows of settings, and its dummy
        if participant := re.fullmatch(r"Participant (\d+)", row.get("identifier", "")):
            system["moodle"] = participant[1]
            del row["identifier"]
        known = {
            field: next((row[name] for name in names if row.get(name)), "")
            for field, names in COLUMNS.items()
        }
        names = (row.get(name) for name in ("first name", "last name", "surname"))
        known["name"] = known["name"] or " ".join(filter(None, names))
        if any(known.values()) or system:
            is_late = bool(re.search(r"\blate\b", row.get("status", "")))
            try:
                time = moment(row.get("submission_timestamp", ""))
            except ValueError as error:
                raise UsageError(f"{path} has a time that cannot be read. {error}") from error
            people.append(Person(**known, **system, late=is_late, time=time))
    if not people:
        raise UsageError(f"{path} lists no students. Its first row should be like: ID,name,email")
    return list(dict.fromkeys(people))


def spellings(name: str) -> set[str]:
    """Return a name's bare letters, begun at each word: Canvas writes Jane Doe as doejane."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    words = ["".join(filter(str.isalnum, word)) for word in re.split(r"[\s,]+", letters)]
    return {"".join(words[i:] + words[:i]) for i in range(len(words))} - {""}


def find(person: Person, roster: list[Person]) -> Person | None:
    """Return the one entry that is this student's, by the surest sign that fits any."""
    for system in ("canvas", "moodle", "github"):
        number = getattr(person, system).casefold()
        if number and (same := [p for p in roster if getattr(p, system).casefold() == number]):
            return same[0] if len(same) == 1 else None
        if number:  # A namesake who has another number is someone else.
            roster = [p for p in roster if not getattr(p, system)]
    exact = {person.id.casefold(), person.email.casefold()} - {""}
    same = [p for p in roster if p.email.casefold() in exact]  # An ID can be mistyped.
    same = same or [p for p in roster if p.id.casefold() in exact]
    if person.name and person.id:  # The same goes for an ID, unless it is only a file's name.
        roster = [p for p in roster if not p.id or p.id.casefold() in person.ids]
    ids, names = {*person.ids, person.github.casefold()}, spellings(person.name or person.id)
    same = same or [p for p in roster if ids & set(p.ids)]
    same = same or [p for p in roster if names & spellings(p.name)]
    return same[0] if len(same) == 1 else None
