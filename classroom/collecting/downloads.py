"""Sort a course system's download by student.

Canvas             doejane_LATE_12345_678901_FILE, with the numbers of the user and the upload
Moodle             Jane Doe_123456_assignsubmission_file_/FILE, or the same with no folder
Gradescope         submission_123/FILE, and who made each in submission_metadata.yml
GitHub Classroom   SLUG-submissions/SLUG-USERNAME/FILE
nbgrader           ID/ASSIGNMENT/FILE beside timestamp.txt, as its collect and zip_collect leave it
by hand            ID.ipynb, ID.zip or ID/FILE

zip_collect cannot do the first four: it gives a file to one student, where Gradescope has teams,
stops at two copies that have no times, as Canvas's have none, and unpacks zips without a limit.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from textwrap import shorten

import yaml  # type: ignore[import-untyped]

from classroom import UsageError
from classroom.collecting.files import LARGEST_FILE, File, in_folder, in_zip, opened
from classroom.collecting.roster import Person
from classroom.tables import moment

CANVAS = re.compile(
    r"(?:(?P<name>.+?)_)??(?P<late>(?i:LATE)_)?(?P<id>\d+|anon_[A-Za-z\d]+)_"
    r"(?:(?P<upload>\d{3,})_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
GRADESCOPE, GITHUB = "submission_metadata.yml", "-submissions"
MOST_BYTES, MOST_FILES, DEEPEST_ZIP = 200_000_000, 1000, 3  # for one student


@dataclass
class Upload:
    """One of a student's files, with what the course system says of it."""

    path: str
    version: list[float] = field(default_factory=list)
    late: bool = False
    time: float = 0
    content: bytes = b""


@dataclass
class Delivery:
    """All that one student handed in. `student` names them in every table."""

    student: str
    person: Person
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_alone: bool = False  # No course system named it, and the download holds no other work.
    _room: int = MOST_BYTES

    def add(self, file: File, about: Upload, depth: int = 0) -> None:
        """Take a file, or the files in it if it is a zip, as far as the limits allow."""
        path = "/".join(file.parts)
        try:
            if file.size > LARGEST_FILE:
                raise ValueError(f"larger than {LARGEST_FILE // 10**6} MB")
            if file.size > self._room or len(self.uploads) >= MOST_FILES or depth > DEEPEST_ZIP:
                raise ValueError("too much was handed in")
            self._room -= file.size
            if file.is_zip:
                for inner in notebooks_first(opened(file))[:MOST_FILES]:
                    self.add(replace(inner, parts=file.parts + inner.parts), about, depth + 1)
            elif path:
                version = [*about.version, *file.version]
                self.uploads.append(replace(about, path=path, version=version, content=file.read()))
        except Exception as error:  # A damaged file can fail in any way, and must cost no one else.
            if len(self.notes) < 5:
                self.notes.append(f"passed over {file.parts[-1]} ({shorten(str(error), 80)})")


Claim = tuple[str, Person, File, Upload]  # whose a file is


def notebooks_first(files: list[File]) -> list[File]:
    """Order files so that the limits fall on those that matter least."""
    return sorted(files, key=lambda file: (not file.is_notebook, not file.is_zip))


def collect(source: Path, skipped: list[Path], strays: list[str]) -> Iterator[Delivery]:
    """Yield each student's files from a folder or a zip, and list in `strays` those of nobody."""
    if source.is_dir():
        yield from by_student(list(in_folder(source, skipped)), source.resolve().name, strays)
    elif zipfile.is_zipfile(source):
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise UsageError(f"{source} is damaged ({error}). Download it again.") from error
        with archive:
            yield from by_student(list(in_zip(archive)), source.stem, strays)
    else:
        raise UsageError(f"{source} is not a folder or a zip with submissions in it.")


def by_student(files: list[File], name: str, strays: list[str]) -> Iterator[Delivery]:
    """Group the files, and read them for one student at a time."""
    claims: dict[str, list[Claim]] = defaultdict(list)
    for claim in owners(*unwrapped(files, name), strays):
        claims[claim[0]].append(claim)
    with_work = {
        student
        for student, theirs in claims.items()
        if any(file.is_zip or file.is_notebook for _, _, file, _ in theirs)
    }
    # A lone student comes first, so that a download can be refused before any of it is kept.
    alone = with_work if len(with_work) == 1 else set()
    for student in sorted(claims, key=lambda student: (student not in alone, student)):
        theirs = claims[student]
        delivery = Delivery(student, theirs[0][1])
        delivery.is_alone = student in alone and delivery.person == Person(id=student)
        about = {id(file): upload for _, _, file, upload in theirs}
        for file in notebooks_first([file for _, _, file, _ in theirs]):
            delivery.add(file, about[id(file)])
        yield delivery


def is_from_a_system(name: str) -> bool:
    """Tell whether a course system gave a file or a folder its name."""
    return bool(name == GRADESCOPE or CANVAS.fullmatch(name) or MOODLE.fullmatch(name))


def unwrapped(files: list[File], name: str) -> tuple[list[File], str]:
    """Step into a lone folder or zip, unless it is one student's."""
    tops = {file.parts[0] for file in files}
    if len(tops) != 1 or is_from_a_system(top := tops.pop()):
        return files, name
    inner = [file.within() for file in files if len(file.parts) > 1]
    if not inner and files[0].is_zip:
        with suppress(zipfile.BadZipFile, ValueError):
            inner, top = opened(files[0]), top[: -len(".zip")]
    names = [part for file in inner for part in file.parts[:2]]
    is_wrapper = top in (name, "submissions", "submitted") or top.endswith(GITHUB)
    if inner and (is_wrapper or any(map(is_from_a_system, names))):
        return unwrapped(inner, top)
    return files, name


def owners(files: list[File], name: str, strays: list[str]) -> Iterator[Claim]:
    """Say whose each file is."""
    listed, times = {}, {}
    for file in files:
        if file.parts == (GRADESCOPE,):
            listed = gradescope_submitters(file)
        elif file.parts[2:] == ("timestamp.txt",) and file.size < 100:
            with suppress(Exception):  # A damaged file must cost no one else.
                times[file.parts[:2]] = moment(file.read().decode())
    slug = name.removesuffix(GITHUB) + "-"
    on_github = name.endswith(GITHUB) and any(f.parts[0].startswith(slug) for f in files)
    has_system = on_github or any(is_from_a_system(file.parts[0]) for file in files)
    for file in files:
        top, is_loose = file.parts[0], len(file.parts) == 1
        if top in listed:
            for person, about in listed[top]:
                student = person.email or person.id or person.name  # Students type their own IDs.
                yield student, person, file if is_loose else file.within(), about
        elif found := MOODLE.fullmatch(top):
            person = Person(found["name"], moodle=found["id"])
            file = replace(file, parts=(found["file"],)) if is_loose else file.within()
            yield f"{found['name']}_{found['id']}", person, file, Upload("")
        elif found := CANVAS.fullmatch(top):
            person = Person(
                found["name"] or "", canvas=found["id"] if found["id"].isdigit() else ""
            )
            file = replace(file, parts=(found["file"], *file.parts[1:]))
            about = Upload("", [int(found["upload"] or 0)], late=bool(found["late"]))
            yield "_".join(filter(None, [found["name"], found["id"]])), person, file, about
        elif on_github and not is_loose and top.startswith(slug):
            student = top.removeprefix(slug)
            yield student, Person(github=student), file.within(), Upload("")
        elif has_system and is_loose and not top.lower().endswith((".ipynb", ".zip")):
            strays += [top] if top != GRADESCOPE else []
        else:
            student = PurePosixPath(top).stem if is_loose else top
            about = Upload("", time=times.get(file.parts[:2], 0))
            yield student, Person(id=student), file if is_loose else file.within(), about


def gradescope_submitters(file: File) -> dict[str, list[tuple[Person, Upload]]]:
    """Read who made each submission, and when. All values stay text, so an ID keeps its zeros."""
    listed = {}
    try:
        for folder, entry in yaml.load(file.read(), yaml.BaseLoader).items():
            time = moment(entry.get(":created_at", ""))
            about = Upload("", [time], time=time)
            listed[folder] = [
                (Person(one.get(":name", ""), one.get(":sid", ""), one.get(":email", "")), about)
                for one in entry[":submitters"]
            ]
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, TypeError) as error:
        raise UsageError(f"{GRADESCOPE} is damaged ({error!r}). Export it again.") from error
    return listed
