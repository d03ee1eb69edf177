"""Open a page of the built site, and see it as a reader would."""

from sphinx_external_toc.parsing import parse_toc_yaml

from tools import ROOT

PAGES = [f"{name}.html" for name in parse_toc_yaml(ROOT / "_toc.yml")]
CHAPTER = PAGES[1]
PHONE = {"width": 390, "height": 800}
DESKTOP = {"width": 1400, "height": 900}
TYPESET = "async () => { await window.MathJax?.startup.promise; await document.fonts.ready; }"
# Whatever is cut off at the side with no sign of it, and each picture too small to read.
HIDDEN_PARTS = """async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cut = all("article *:not(mjx-container *, .kmeans-player)").filter((box) =>
    box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX !== "visible" &&
    !(getComputedStyle(box, "::before").content.includes("Scroll") && box.tabIndex === 0));
  const small = all("article img").filter((image) =>
    image.getBoundingClientRect().width < 0.6 * image.naturalWidth &&
    !image.closest("figure").querySelector("button")?.checkVisibility());
  return [...cut, ...small].map((part) => part.alt ?? part.textContent.slice(0, 80));
}"""


def visit(page, base, name):
    """Open a page, and return a list that gathers its errors and its requests beyond the site."""
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(base), refuse)
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.goto(base + name)
    page.evaluate(TYPESET)
    return faults


def unfold(page):
    page.eval_on_selector_all("article details", "all => all.forEach(one => one.open = true)")


def hidden_parts(page):
    return page.evaluate(HIDDEN_PARTS)
