"""Turn what a student wrote or printed into HTML that runs nothing and fetches nothing."""

import html
import re
from base64 import b64encode
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import tostring

from bs4 import BeautifulSoup
from latex2mathml.converter import convert_to_element
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from classroom.collecting.notebooks import joined, part, stored
from classroom.handouts import LINK_INTO_BOOK

# In an <img>, an SVG picture can run nothing and fetch nothing.
PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"]
EMBEDDED = re.compile(rf"data:({'|'.join(map(re.escape, PICTURES))});base64,(.*)", re.DOTALL)
MATH_LAYOUT = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|accent(under)?|movablelimits|[lr]space"
    r"|(min|max)size|width|linethickness|columnalign|scriptlevel"
)
LONGEST_TEXT = 20_000


def picture(bundle: object, label: str = "A figure") -> str:
    """Embed the picture among the forms of an output or an attachment, if there is one."""
    for kind in PICTURES:
        if data := stored(bundle, kind):
            data = b64encode(data.encode()).decode() if "<" in data else data  # SVG can be text.
            source = f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', data)}"
            return f'<img alt="{html.escape(label)}" src="{source}">'
    return ""


def formula(latex: str, display: str) -> str:
    """Typeset as MathML, which a browser draws by itself. What fails is shown as it was typed."""
    try:
        math = convert_to_element(re.sub(r"\{aligned\}", "{align*}", latex), display=display)
    except Exception:  # The converter has errors of many kinds, with no common base.
        return f"<code>{html.escape(latex)}</code>"
    for node in math.iter():
        node.text = html.unescape(node.text or "")  # It writes entities, and students may too.
        node.attrib = {k: v for k, v in node.attrib.items() if MATH_LAYOUT.fullmatch(k)}
        if node.text in ("|", "‖"):
            node.attrib.setdefault("stretchy", "false")  # or a norm grows as tall as a sum
    return tostring(math, encoding="unicode", short_empty_elements=False)


class Renderer(IPythonRenderer):
    """Shows HTML as text, and takes pictures from the cell alone."""

    def __init__(self, pictures: dict[str, Any]) -> None:
        super().__init__(escape=True, allow_harmful_protocols=False, exclude_anchor_links=True)
        self.pictures, self.unseen = pictures, dict(pictures)

    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = url.removeprefix("attachment:")
        self.unseen.pop(name, None)
        found = EMBEDDED.fullmatch(url)
        bundle = {found[1]: found[2]} if found else self.pictures.get(name)
        return picture(bundle, text) or f"<code>[picture: {html.escape(url[:200])}]</code>"


def prose(markdown: str, pictures: dict[str, Any] | None = None) -> str:
    """Typeset Markdown with its folds open, and with no links into the book, which is not there."""
    renderer, text = Renderer(pictures or {}), LINK_INTO_BOOK.sub(r"\1", markdown)
    text = re.sub(r"<details><summary>(\w+)</summary>\s*", r"**\1.**\n", text)
    text = re.sub("</?(details|summary)>", "", text)
    with suppress(Exception):  # One cell that cannot be typeset must not cost the page.
        body = MarkdownWithMath(renderer).render(text)
        return body + "".join(map(picture, renderer.unseen.values()))
    return preformatted(markdown)


def preformatted(text: str, style: str = "") -> str:
    """Show text as it is."""
    more = "\n[and more]" if len(text) > LONGEST_TEXT else ""
    return f'<pre class="{style}">{html.escape(text[:LONGEST_TEXT])}{more}</pre>'


def table(markup: str) -> str:
    """Build a table anew from the text of its cells, such as a DataFrame's."""
    rows = []
    for row in BeautifulSoup(markup, "html.parser").select("tr") if "<table" in markup else []:
        cells = []
        for cell in row.select("th, td"):
            spans = (
                f' {k}="{html.escape(str(cell[k]))}"' for k in ("colspan", "rowspan") if cell.get(k)
            )
            cells.append(
                f"<{cell.name}{''.join(spans)}>{html.escape(cell.get_text())}</{cell.name}>"
            )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f'<div class="wide"><table>{"".join(rows)}</table></div>' if rows else ""


def output(shown: object) -> str:
    """Show one output of a cell."""
    if name := stored(shown, "ename"):
        lines = "\n".join(map(joined, part(shown, "traceback", list))) or name
        return preformatted(strip_ansi(lines), "error")  # type: ignore[no-untyped-call]
    data = part(shown, "data", dict)
    if markdown := stored(data, "text/markdown") or stored(data, "text/latex"):
        return prose(markdown)
    text = strip_ansi(stored(shown, "text") or stored(data, "text/plain"))  # type: ignore[no-untyped-call]
    return picture(data) or table(stored(data, "text/html")) or preformatted(text)
