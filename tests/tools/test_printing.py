"""Build a tiny book for print with the real configuration. This stops short of running TeX."""

import re

import pytest

from tests.tools.tiny_book import build

TOC = """
format: jb-book
root: book/index
parts:
  - caption: Loops & means
    chapters:
      - file: book/sample
"""
PAGE = f"""---
file_format: mystnb
kernelspec:
  name: python3
---

# 1. A sample

```{{code-cell}} python
import matplotlib.pyplot as plt
plt.plot([0, 1])
plt.show()
```

**Figure 1.1.** It rises.

> **Claim 1.** It never falls.

<details>
<summary>Hint</summary>

Think of $x^2$.

</details>

<details><summary>Answer</summary>Half, or 50%.</details>

| Term | Meaning |
|---|---|
| cost | {"A long explanation. " * 8} |
"""


@pytest.fixture(scope="module")
def tex(tmp_path_factory):
    root = tmp_path_factory.mktemp("print")
    files = {"_toc.yml": TOC, "book/index.md": "# Title\n\nSee Claim 1, Figure 1.1 and chapter 1."}
    done = build(root, {**files, "book/sample.md": PAGE}, "--builder", "latex")
    assert done.returncode == 0, done.stderr
    return (root / "_build" / "latex" / "kmeans-step-by-step.tex").read_text(encoding="utf-8")


def test_the_front_page_is_a_preface_and_captions_are_parts(tex):
    assert re.findall(r"\\(part|chapter)\{(.*?)\}", tex) == [
        ("chapter", "Preface"),
        ("part", r"Loops \& means"),
        ("chapter", "1. A sample"),
    ]


def test_a_figure_is_a_drawing_that_stays_with_its_caption(tex):
    [figure] = re.findall(r"\\begin\{figure\}(.*?)\\end\{figure\}", tex, re.DOTALL)
    assert ".pdf" in figure
    assert r"\caption{\sphinxstylestrong{Figure 1.1.} It rises.}" in figure


def test_folded_text_is_printed(tex):
    folds = re.findall(r"\\begin\{details\}\{(.*?)\}(.*?)\\end\{details\}", tex, re.DOTALL)
    assert [summary for summary, _ in folds] == ["Hint", "Answer"]
    assert r"Think of \(x^2\)." in folds[0][1]
    assert r"Half, or 50\%." in folds[1][1]


def test_a_wide_table_wraps_and_may_break(tex):
    [(term, meaning)] = re.findall(r"\\begin\{longtable\}\{\\X\{(\d+)\}\{\d+\}\\X\{(\d+)\}", tex)
    assert int(term) < int(meaning)


def test_each_mention_links_to_a_label(tex):
    links = re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}\]", tex)
    assert links == [f"book/sample:{place}" for place in ("claim-1", "figure-1-1", "a-sample")]
    assert all(tex.count(rf"\label{{\detokenize{{{link}}}}}") == 1 for link in links)
