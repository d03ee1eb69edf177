"""Confine a program with bubblewrap: no network, little memory, and few files, all read-only."""

import contextlib
import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

import kmeans_lib
from classroom import EXERCISES, UsageError

LIBRARY, CHECKS = Path(kmeans_lib.__file__).parent, EXERCISES / "checks"
SCRATCH_SIZE = 500_000_000  # bytes in each folder that can be written, which is kept in memory
MOST_PROCESSES = 32
SETTINGS = {
    "KMEANS_PROGRESS": "0",
    "PIP_NO_INDEX": "1",  # so that a line of %pip fails at once
    # Each thread reserves memory, which counts against the cap.
    "MALLOC_ARENA_MAX": "2",
    "NUMBA_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
WAYS_OUT = """Nothing was run. Grading confines each notebook with bubblewrap, which needs Linux.
  On Debian or Ubuntu: sudo apt install bubblewrap
  If Ubuntu then refuses it: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    (until the next restart, this lets every program make user namespaces)
  On Windows, grade inside WSL 2. On macOS, grade inside a virtual machine with Linux.
Or add --unconfined, on a machine that holds nothing of value. Students' code then runs with your
rights, and can read the keys, change marks and delete files."""


def python_folders() -> list[str]:
    """Return what Python needs in order to run. A whole prefix might hold the course as well."""
    real_prefix = str(Path(sys.executable).resolve().parents[1])
    prefixes = ["/", "/usr", sys.base_prefix, real_prefix, sys.prefix]
    paths = [Path(p, name) for p in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    system = ["/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts", "/usr/share/zoneinfo"]
    return list(dict.fromkeys([*map(str, paths), *system, *package_folders()]))


def package_folders() -> list[str]:
    """Return where pip has installed packages."""
    users = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*users, *site.getsitepackages()]


@dataclass(frozen=True)
class Limits:
    """What one notebook may use: seconds for each cell, and gigabytes in all."""

    timeout: int = 30
    memory: float = 4
    confined: bool = True

    @property
    def bytes(self) -> int:
        """The cap on memory."""
        return int(self.memory * 1e9)


def confine(command: list[str], limits: Limits, files: Path, sockets: Path) -> list[str]:
    """Wrap a command. It starts among copies of `files`, and can write to `sockets` alone."""
    # An interrupt goes to the whole process group, and must not end bubblewrap.
    words = ["/bin/sh", "-c", 'trap "" INT; exec "$@"', "sh", shutil.which("bwrap") or "bwrap"]
    words += ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv"]
    words += ["--unshare-user", "--disable-userns", "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(SCRATCH_SIZE), "--tmpfs", folder]
    for folder in python_folders():
        words += ["--ro-bind-try", folder, folder]
    shown = {LIBRARY: "/library/kmeans_lib", CHECKS: "/library/checks", files: "/handed-in"}
    for source, place in shown.items():
        words += ["--ro-bind", str(source), place]
    words += ["--bind", str(sockets), str(sockets), "--dir", "/tmp/home", "--chdir", "/tmp/home"]
    for folder in ("/", "/dev", "/proc"):
        words += ["--remount-ro", folder]
    places = {"HOME": "/tmp/home", "PYTHONPATH": "/library", "LANG": "C.UTF-8"}
    places |= {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    places |= {"PYTHONUSERBASE": site.getuserbase()}
    for name, value in (SETTINGS | places).items():
        words += ["--setenv", name, value]
    words += ["prlimit", f"--as={limits.bytes}", "--core=0", "--nproc=2048"]
    return [*words, "sh", "-c", 'cp -R /handed-in/. . && exec "$@"', "sh", *command]


def unconfined_environment() -> dict[str, str]:
    """Return the variables with which a kernel outside the sandbox finds the book's packages."""
    path = os.pathsep.join(str(package.parent) for package in (CHECKS, LIBRARY))
    return {**os.environ, **SETTINGS, "PYTHONPATH": path}


def require_sandbox(limits: Limits, private: Iterable[Path] = ()) -> None:
    """Stop, and say what to do, unless Python runs confined and cannot see the private paths."""
    if sys.platform != "linux" or not shutil.which("bwrap"):
        raise UsageError(f"The program bwrap was not found.\n{WAYS_OUT}")
    for path in private:
        for folder in [*map(Path, python_folders()), LIBRARY, CHECKS]:
            if path.resolve().is_relative_to(folder.resolve()):
                raise UsageError(f"Students' code can read {folder}. Move {path} out of it.")
    with tempfile.TemporaryDirectory() as empty:
        python = [sys.executable, "-c", "import checks, ipykernel"]
        command = confine(python, limits, Path(empty), Path(empty))
        trial = subprocess.run(command, capture_output=True, errors="replace")
    if trial.returncode:
        said = trial.stderr.strip().rpartition("\n")[2]
        needs = f"It needs bubblewrap 0.8 or later, and enough --memory (now {limits.memory:g} GB)."
        raise UsageError(f"Python did not start in the sandbox: {said}\n{needs}\n{WAYS_OUT}")


@contextlib.contextmanager
def rationed(pid: int, limits: Limits) -> Iterator[threading.Event]:
    """End a process and its children, and set the event, if together they take too much.

    The system's own cap on memory holds for each process alone.
    """
    root, done, exceeded = psutil.Process(pid), threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                if len(family) > MOST_PROCESSES or sum(map(memory_of, family)) > limits.bytes:
                    exceeded.set()
                    for process in family:
                        with contextlib.suppress(psutil.Error):
                            process.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield exceeded
    finally:
        done.set()


def memory_of(process: psutil.Process) -> int:
    """Return the bytes that a process holds, which is none if it has ended."""
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
