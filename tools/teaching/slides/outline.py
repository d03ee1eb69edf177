"""The slides that a chapter's metadata describes, and the rules that they keep."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode

from tools.notebooks import CAPTION, Node
from tools.teaching.markup import MARKDOWN

BLOCKS = {"blockquote": "claim", "ordered_list": "list", "table": "table"}
FIELDS = {"headline": str, "lines": list, "show": str}
SHORTEST_HEADLINE = 4  # words

MATH = re.compile(r"\$+(.+?)\$+", re.DOTALL)
WORDS_IN_MATH = re.compile(r"\\(?:text|operatorname|begin|end)\{.*?\}")
SUM_INDEX = re.compile(r"\\sum_\{?([a-z])")
# Latin and Greek letters, but for the constants e and pi.
LETTER = re.compile(
    r"""\\(?:ell|(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu
    |xi|rho|sigma|tau|upsilon|phi|chi|psi|omega))|(?-i:[A-Za-df-z])""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Slide:
    """One entry under "slides" in a cell's metadata.

    Attributes
    ----------
    headline
        Its point, as a sentence.
    lines
        Markdown that defines what it uses.
    show
        The kind of thing that it takes from its cell, if any. Two slides that show the same kind
        take the first and the second.
    exhibit
        That thing: Markdown, code, what the code prints, or the number of a figure.
    """

    headline: str = ""
    lines: tuple[str, ...] = ()
    show: str = ""
    exhibit: str = ""


def exhibits(cell: Node) -> Iterator[tuple[str, str]]:
    """Yield the kind and text of all that a slide could take from a cell."""
    if cell.cell_type == "code":
        yield "code", cell.source
        yield "output", "".join(output.get("text", "") for output in cell.outputs)
    elif caption := CAPTION.match(cell.source):
        yield "figure", caption[1]
    else:
        yield from blocks(cell.source)


def blocks(source: str) -> Iterator[tuple[str, str]]:
    """Yield what is set off in some Markdown. Proofs and folded text are left for the board."""
    lines, before, aside = source.splitlines(), "", False
    for block in SyntaxTreeNode(MARKDOWN.parse(source)).children:
        text = "\n".join(lines[slice(*block.map or ())])
        if aside or text.startswith(("*Proof.*", "<details")):
            aside = not text.endswith(("∎", "</details>"))
        elif block.type == "math_block":  # The sentence that it ended stays in the chapter.
            yield "formula", f"$${block.content.strip().rstrip('.,')}$$"
        elif block.type in BLOCKS:
            yield BLOCKS[block.type], text
        elif before == "## Summary":
            yield "summary", "- " + re.sub(r"(?<=[.?])\s+(?=[A-Z`])", "\n- ", text)
        before = text


def outline(cell: Node) -> tuple[list[Slide], list[str]]:
    """Return a cell's slides, and the kind of each exhibit that none of them shows."""
    left, slides = list(exhibits(cell)), []
    for entry in cell.metadata.get("slides", []):
        show = entry.get("show", "")
        match = next((exhibit for exhibit in left if exhibit[0] == show), ("", ""))
        if match in left:
            left.remove(match)
        slides.append(Slide(entry.get("headline", ""), (*entry.get("lines", ()),), show, match[1]))
    return slides, [kind for kind, _ in left]


def letters(markdown: str) -> set[str]:
    """Return the letters in the formulas of some Markdown."""
    tex = WORDS_IN_MATH.sub(" ", " ".join(MATH.findall(markdown)))
    return set(filter(LETTER.fullmatch, re.findall(r"\\[A-Za-z]+|[A-Za-z]", tex)))


def well_formed(entry: object) -> bool:
    """Tell whether an entry has only the known fields, each of its own type."""
    return (
        isinstance(entry, dict)
        and all(isinstance(value, FIELDS.get(key, ())) for key, value in entry.items())
        and all(isinstance(line, str) for line in entry.get("lines", []))
    )


def slide_faults(cell: Node) -> Iterator[str]:
    """Yield what keeps a cell's slides from standing alone."""
    entries = cell.metadata.get("slides", [])
    if not isinstance(entries, list) or not all(map(well_formed, entries)):
        yield 'slides are a list, like [{"headline": "...", "lines": ["..."], "show": "claim"}]'
        return
    slides, unshown = outline(cell)
    if cell.cell_type == "markdown":
        for kind in unshown:
            yield f'the {kind} needs a slide with a headline and "show": "{kind}", in "slides"'
    for slide in slides:
        if len(slide.headline.split()) < SHORTEST_HEADLINE:
            yield f'a slide needs a headline that states its point, not "{slide.headline}"'
        if slide.show and not slide.exhibit:
            yield f'the cell has no {slide.show} left for the slide "{slide.headline}"'
        if not slide.show and not slide.lines:
            yield f'the slide "{slide.headline}" has no lines and shows nothing'
        if slide.show in ("claim", "formula", "table"):
            known = letters(" ".join(slide.lines)) | set(SUM_INDEX.findall(slide.exhibit))
            if unknown := ", ".join(sorted(letters(slide.exhibit) - known)):
                yield f'the lines of the slide "{slide.headline}" must say what {unknown} means'


def slide_text(cell: Node) -> str:
    """Return the words that a cell's metadata puts on slides."""
    entries = filter(well_formed, cell.metadata.get("slides", []))
    return "\n\n".join(t for e in entries for t in [e.get("headline", ""), *e.get("lines", [])])
