"""nbgrader's step that runs a notebook, with the kernel confined and the checks kept outside it."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import Execute

from classroom.running.inside import REPLY
from classroom.running.remote import INSTALL_AGENT, NoReply, Remote
from classroom.running.sandbox import Limits, confine, rationed, unconfined_environment
from classroom.worksheets import Node

KERNEL = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
CELL_OUTPUT, ALL_OUTPUT = 5_000_000, 50_000_000  # characters that are kept
TIMEOUTS = "CellTimeoutError", "KeyboardInterrupt"

Judge = Callable[[Remote], Node]  # It returns the output that stands for its verdict.


class Manager(AsyncKernelManager):
    """Starts a command of ours, whatever kernel the notebook or the machine names."""

    command: list[str]

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=self.command, language="python")


class ConfinedRun(Execute):  # type: ignore[misc]
    """Runs a student's cells. One that `judges` names is not run, but gets a verdict."""

    def __init__(self, limits: Limits, files: Path, judges: Mapping[str, Judge]) -> None:
        super().__init__(timeout=limits.timeout, iopub_timeout=15, shutdown_kernel="immediate")
        self.store_widget_state = False
        self.limits, self.files, self.judges = limits, files, judges
        self.verdicts: dict[int, Node] = {}
        self.index = self.cell_output = self.all_output = 0
        self.cleanup, self.exceeded = ExitStack(), Event()

    def preprocess(self, nb: Node, resources: Any = None) -> tuple[Node, Any]:
        with self.cleanup:
            folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self.sockets = Path(self.cleanup.enter_context(folder))
            nb, resources = super().preprocess(nb, resources)
        for index, verdict in self.verdicts.items():  # Only now: a kernel can rewrite outputs.
            nb.cells[index].outputs = [verdict]
        return nb, resources

    def create_kernel_manager(self) -> Manager:
        self.km = Manager(connection_file=str(self.sockets / "kernel.json"), log=self.log)
        if self.limits.confined:
            self.km.transport, self.km.ip = "ipc", str(self.sockets / "kernel")
            self.km.command = confine(KERNEL, self.limits, self.files, self.sockets)
        else:
            self.km.transport_encryption, self.km.command = "auto", KERNEL
        return self.km

    def start_new_kernel(self, **options: Any) -> None:
        variables = {} if self.limits.confined else unconfined_environment()
        silence = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        super().start_new_kernel(**(options | silence | {"cwd": self.files, "env": variables}))
        pid = self.km.provisioner.pid  # type: ignore[union-attr]
        self.exceeded = self.cleanup.enter_context(rationed(pid, self.limits))

    def preprocess_cell(self, cell: Node, resources: Any, index: int) -> tuple[Node, Any]:
        self.index, self.cell_output = index, 0
        if index == 0:
            self.run_aside(INSTALL_AGENT)
            # The connections stay open, and the sandbox is left with no way to write to the disk.
            shutil.rmtree(self.sockets, ignore_errors=True)
        if judge := self.judges.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            self.verdicts[index] = judge(Remote(self.send))
            return cell, resources
        super().preprocess_cell(cell, resources, index)
        self.all_output += self.cell_output
        return cell, resources

    def run_aside(self, code: str) -> list[Node]:
        """Run code that is no cell of the notebook, and return its outputs."""
        cell, kept, self.all_output = self.nb.cells[self.index], self.all_output, 0
        try:
            self.cell_output = 0
            return list(self.execute_cell(new_code_cell(code), self.index, None, False).outputs)
        finally:
            self.nb.cells[self.index], self.all_output, self.cell_output = cell, kept, 0

    def send(self, code: str) -> str:
        """Run a call to the agent, and return its reply."""
        try:
            outputs = self.run_aside(code)
        except DeadKernelError as error:
            raise NoReply("Python crashed") from error
        for output in reversed(outputs):
            if REPLY in output.get("data", {}):
                return str(output.data[REPLY])
            if name := output.get("ename"):
                raise NoReply("it ran out of time" if name in TIMEOUTS else f"it raised {name}")
        raise NoReply("there was no reply, or too long a one")

    def output(self, outs: list[Node], msg: Node, display_id: str | None, cell_index: int) -> Node:
        size = len(str(msg["content"]))
        room = min(CELL_OUTPUT, ALL_OUTPUT - self.all_output) - self.cell_output
        if size > room:
            return None
        self.cell_output += size
        return super().output(outs, msg, display_id, cell_index)
