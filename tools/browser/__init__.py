"""The part of the site that runs notebooks in the reader's browser: JupyterLite, on Pyodide."""
