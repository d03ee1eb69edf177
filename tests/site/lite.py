"""Work JupyterLite as a reader does."""

import base64
import re

import nbformat
from playwright.sync_api import expect

from tools.browser.python import HOME

PATIENCE = 300_000  # milliseconds
ANY_ORIGIN = "Access-Control-Allow-Origin", "*"
DROP = """(target, [name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class Reader:
    """One person's browser, which reaches the site and Pyodide's, and notes any other request."""

    def __init__(self, context, base, mirror=HOME):
        self.base, self.mirror, self.strays, self.page = base, mirror, [], context.new_page()
        context.route(re.compile(f"^(?!{re.escape(base)})"), self.refuse)
        context.route(f"{HOME}*", self.answer_for_pyodide)
        self.app = self.page.frame_locator("iframe")
        self.state, self.notice = self.page.locator("#state"), self.page.locator("#notice")

    def answer_for_pyodide(self, route):
        if self.mirror == HOME:
            return route.continue_()
        # Handing 50 MB to the browser through Playwright would take seconds for each notebook.
        place = route.request.url.replace(HOME, self.mirror)
        return route.fulfill(status=307, headers=dict([("Location", place), ANY_ORIGIN]))

    def refuse(self, route):
        self.strays.append(route.request.url)
        route.abort()

    def open(self, path):
        self.page.goto(f"{self.base}lite/run.html?path={path}")
        self.wait_for_python()

    def wait_for_python(self):
        expect(self.state).to_have_text("Python is ready.", timeout=PATIENCE)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def ask(self, expression, argument=None):
        """Evaluate JavaScript in which `app` is JupyterLite and `model` the open notebook."""
        names = "const app = frames[0].jupyterapp, model = app.shell.currentWidget.context.model"
        return self.page.evaluate(f"async (x) => {{ {names}; return {expression} }}", argument)

    def notebook(self):
        return nbformat.reads(self.ask("JSON.stringify(model.toJSON())"), as_version=4)

    def run_all(self):
        """Press the button, and return the notebook once no cell is left waiting."""
        self.button("Run all cells").click()
        expect(self.state).to_have_text("Running…", timeout=PATIENCE)
        waiting = "[...model.cells].some((cell) => cell.executionState === 'running')"
        self.wait_for_python()
        while self.ask(waiting):
            self.page.wait_for_timeout(100)
        self.wait_for_python()
        return self.notebook()

    def type_over(self, old, new):
        """Replace the whole of the code cell that holds some text."""
        cell = self.app.locator(".jp-CodeCell .cm-content", has_text=old).first
        cell.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(new)

    def drop(self, name, content):
        """Let go of a file over the notebook's first code cell."""
        cell = self.app.locator(".jp-CodeCell .cm-content").first
        cell.evaluate(DROP, [name, base64.b64encode(content).decode()])
        expect(self.notice).to_contain_text(f'Added "{name}"', timeout=PATIENCE)

    def download(self, name=None):
        """Download the open notebook, or a file from the list beside it."""
        with self.page.expect_download() as download:
            if name is None:
                self.button("Download").click()
            else:
                self.app.locator(".jp-DirListing-item", has_text=name).click(button="right")
                self.app.get_by_role("menuitem", name="Download", exact=True).click()
        return download.value
