"""The Python that a browser runs: Pyodide, its builds of the big packages, and ours."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any
from urllib.request import urlopen
from zipfile import ZIP_DEFLATED, ZipFile

VERSION = "314.0.3"
HOME = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
RUNTIME = [LOCK, "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
# All are loaded at the start: the library imports some only when called, too late to fetch them.
PACKAGES = ["micropip", "ipython", "jedi", "numpy", "matplotlib", "pandas", "scipy", "scikit-learn"]
# Pure Python, taken from .venv. Pyodide lacks all but the last, and its own copy of that one warns.
BORROWED = ["comm", "chardet", "openpyxl", "et-xmlfile", "threadpoolctl"]
LOADER = Path(__file__).parent / "web" / "pyodide.mjs"


def source() -> str:
    """Where the build and the tests get Pyodide: its own site, or the folder PYODIDE_FOLDER."""
    folder = os.environ.get("PYODIDE_FOLDER")
    return f"{Path(folder).resolve().as_uri()}/" if folder else HOME


def fetch(name: str) -> bytes:
    """Return one of Pyodide's files."""
    try:
        with urlopen(source() + name, timeout=30) as response:
            return bytes(response.read())
    except OSError as error:
        raise OSError(
            f"Could not get {source()}{name} ({error}). Connect to the internet, or set "
            f"PYODIDE_FOLDER to a folder that holds Pyodide {VERSION}."
        ) from error


def with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> set[str]:
    """Return some packages of the lock file, and all that they need."""
    found = {name.lower().replace("_", "-") for name in names}
    return found.union(*(with_dependencies(packages[name]["depends"], packages) for name in found))


def copy_pyodide(folder: Path) -> None:
    """Put as much of Pyodide as the book uses into a folder."""
    folder.mkdir(parents=True)
    for name in RUNTIME:
        (folder / name).write_bytes(fetch(name))
    if f'"{VERSION}"'.encode() not in (folder / "pyodide.mjs").read_bytes():
        raise ValueError(f"{source()} does not hold Pyodide {VERSION}, which the book is made for.")
    packages = json.loads((folder / LOCK).read_bytes())["packages"]
    for package in (packages[name] for name in with_dependencies(PACKAGES, packages)):
        wheel = fetch(package["file_name"])
        if hashlib.sha256(wheel).hexdigest() != package["sha256"]:
            raise ValueError(f"{source()}{package['file_name']} is damaged: its checksum is wrong.")
        (folder / package["file_name"]).write_bytes(wheel)


def pack_library(wheel: Path, target: Path) -> None:
    """Write one archive of what goes into site-packages: our wheel and the borrowed packages."""
    shutil.copy(wheel, target)
    with ZipFile(target, "a", ZIP_DEFLATED) as archive:
        for name in BORROWED:
            for file in distribution(name).files or []:
                # A compiled module has its source beside it, and ".." leads to a program.
                if file.suffix not in (".pyc", ".so", ".pyd") and ".." not in file.parts:
                    archive.write(file.locate(), file.as_posix())


def write_python(folder: Path, wheel: Path, with_pyodide: bool) -> None:
    """Fill a new folder with the loader that the kernel starts from, and with what that loads."""
    folder.mkdir()
    pack_library(wheel, folder / "library.zip")
    if with_pyodide:
        copy_pyodide(folder / "pyodide")
    settings = {"home": "pyodide/" if with_pyodide else HOME, "packages": PACKAGES}
    loader = Template(LOADER.read_text(encoding="utf-8"))
    text = loader.safe_substitute(SETTINGS=json.dumps(settings))
    (folder / LOADER.name).write_text(text, encoding="utf-8")
