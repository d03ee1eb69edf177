"""Build JupyterLite, with the reader's notebooks in it, and the page that frames it."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from classroom.worksheets import without_outputs
from tools.browser.python import LOADER, write_python
from tools.bundle import SOLUTIONS
from tools.notebooks import read

KERNEL = "@jupyterlite/pyodide-kernel-extension"
BUILD = {
    "apps": ["lab"],
    "no_sourcemaps": True,
    "no_unused_shared_packages": True,
    # The kernel alone: .venv has other extensions, which need a server.
    "ignore_sys_prefix": True,
    "federated_extensions": [str(Path(sys.prefix, "share", "jupyter", "labextensions", KERNEL))],
}
PAGE = {
    "exposeAppInBrowser": True,  # to run.js
    # Files are kept, in IndexedDB. Open tabs are not: each would start a Python of its own.
    "enableMemoryStorage": True,
    "contentsStorageDrivers": ["asyncStorage"],
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "litePluginSettings": {f"{KERNEL}:kernel": {"pyodideUrl": f"./python/{LOADER.name}"}},
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": 1,  # seconds
            "defaultViewers": {"markdown": "Markdown Preview"},
        },
    },
}


def copy_contents(bundle: Path, folder: Path) -> None:
    """Copy the notebooks, not yet run, and the pages that they link to."""
    unwanted = shutil.ignore_patterns(SOLUTIONS, "*.whl", "*.txt", "LICENSE")
    shutil.copytree(bundle, folder, ignore=unwanted)
    for path in folder.rglob("*.ipynb"):
        notebook = without_outputs(read(path))
        # By this, the page can tell that a reader's saved copy is of an older edition.
        text = "".join(cell.source for cell in notebook.cells)
        notebook.metadata.edition = hashlib.sha256(text.encode()).hexdigest()[:12]
        nbformat.write(notebook, path)


def build_app(bundle: Path, folder: Path) -> None:
    """Make the app from the readers' download. If BUNDLE_PYODIDE is 1, it needs no network."""
    shutil.rmtree(folder, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        copy_contents(bundle, Path(scratch, "files"))
        Path(scratch, "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": PAGE}))
        config = {"LiteBuildConfig": {**BUILD, "output_dir": str(folder)}}
        Path(scratch, "jupyter_lite_config.json").write_text(json.dumps(config))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        built = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
    if built.returncode:
        raise RuntimeError(f"JupyterLite could not be built:\n{built.stdout}{built.stderr}")
    for path in LOADER.parent.glob("run.*"):
        shutil.copy(path, folder)
    [wheel] = bundle.glob("*.whl")
    write_python(folder / "python", wheel, with_pyodide=os.environ.get("BUNDLE_PYODIDE") == "1")
