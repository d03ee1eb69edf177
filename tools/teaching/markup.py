"""The Markdown of slides and quizzes, whose formulas are left for MathJax."""

import html

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def for_mathjax(tex: str, options: dict[str, bool]) -> str:
    """Return a formula between the marks that MathJax looks for."""
    return html.escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


MARKDOWN = MarkdownIt(options_update={"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, renderer=for_mathjax)
