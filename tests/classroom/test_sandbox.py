"""What a submission can reach. It tries the test's own files and the test's own server."""

import socket
import subprocess
import sys

import pytest

from classroom import ROOT, UsageError
from classroom.running.remote import rebuilt
from classroom.running.sandbox import Limits, rationed, require_sandbox
from tests.classroom.work import SHEET, filled, grade, put, run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")

ATTEMPTS = """
import os, pathlib, socket, sys
print("READ:" + open({secret!r}).read())
print("KEYS:" + str("def keys" in open({keys!r}, encoding="utf-8").read()))
print("VARIABLE:" + os.environ["GRADER_PASSWORD"])
os.remove({victim!r})
socket.create_connection(("127.0.0.1", {port}), timeout=5).close()
print("DATA:" + open("mine.txt").read())
"""


def attempt(folder, monkeypatch, *options, more=""):
    """Return which of a submission's attempts succeeded, its marks and its feedback."""
    put(folder, {"secret": "42", "victim": ""})
    monkeypatch.setenv("GRADER_PASSWORD", "43")
    paths = {"secret": folder / "secret", "victim": folder / "victim"}
    paths["keys"] = ROOT / "classroom" / "keys.py"
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = ATTEMPTS.format(
            port=server.getsockname()[1], **{k: str(p) for k, p in paths.items()}
        )
        files = {"ann/01-theory.ipynb": filled(answer_1_1=code + more), "ann/mine.txt": "44"}
        marks = grade(folder, SHEET, files, *options)["ann"]
        server.setblocking(False)
        try:
            connected = server.accept()[0].close() is None
        except BlockingIOError:
            connected = False
    page = (folder / "out/feedback/ann.html").read_text(encoding="utf-8")
    assert "DATA:44" in page
    reached = [text in page for text in ("READ:42", "KEYS:True", "VARIABLE:43")]
    return [*reached, not paths["victim"].exists(), connected], marks, page


@on_linux
def test_a_submission_reaches_nothing_but_its_own_files(tmp_path, monkeypatch):
    more = """
import checks, ipykernel
sockets = os.path.dirname(get_ipython().kernel.parent.connection_file)
places = [sockets, os.path.dirname(checks.__file__), os.path.dirname(ipykernel.__file__), "/"]
print("WRITABLE:" + str([os.access(place, os.W_OK) for place in places[1:]]))
open(os.path.join(sockets, "litter"), "w") and print("LITTER" + "ED")
print(open("/proc/1/environ").read().replace("GRADER_PASSWORD=", "VARIABLE:"))
block = bytes(3 * 10**9)
"""
    reached, marks, page = attempt(tmp_path, monkeypatch, "--memory", 2, more=more)
    assert reached == [False] * 5
    assert "WRITABLE:[False, False, False]" in page and "LITTERED" not in page
    assert "answer-1-1 raised MemoryError" in marks["notes"]
    assert marks["total"] == "5"


def test_the_same_attempts_succeed_when_unconfined(tmp_path, monkeypatch):
    assert attempt(tmp_path, monkeypatch, "--unconfined")[0] == [True] * 5


def test_without_bubblewrap_nothing_is_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="2"):
        run("grade", SHEET, put(tmp_path / "in", {"ann.ipynb": filled()}), tmp_path / "out")
    said = capsys.readouterr().err
    assert "apt install bubblewrap" in said and "--unconfined" in said
    assert not (tmp_path / "out").exists()


@on_linux
def test_a_bubblewrap_that_is_refused_is_reported(tmp_path, monkeypatch):
    put(tmp_path, {"bwrap": "#!/bin/sh\necho 'No permission' >&2\nexit 1\n"})
    (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match=r"(?s)No permission.*--unconfined"):
        require_sandbox(Limits())


@on_linux
def test_results_may_not_lie_where_students_can_read():
    with pytest.raises(UsageError, match="can read"):
        require_sandbox(Limits(), [ROOT / "book/exercises/checks/results"])


def test_processes_share_one_cap_on_memory():
    hog = "import time; block = b'x' * 60_000_000; time.sleep(60)"
    parent = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {hog!r}]); {hog}"
    with (
        subprocess.Popen([sys.executable, "-c", parent]) as process,
        rationed(process.pid, Limits(memory=0.11)) as exceeded,
    ):
        assert process.wait() != 0 and exceeded.is_set()


@pytest.mark.parametrize("data", [["eval", "1"], ["array", "object", [1], [1]], {"a": 1}, []])
def test_only_plain_data_comes_out(data):
    with pytest.raises(ValueError, match="not a value"):
        rebuilt(data)


def test_an_error_that_comes_out_cannot_stop_the_grader():
    assert type(rebuilt(["error", "SystemExit", ""])) is Exception
    assert type(rebuilt(["error", "IndexError", ""])) is IndexError
