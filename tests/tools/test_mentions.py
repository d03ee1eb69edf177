"""Which words become links, and that one with nowhere to lead fails the build."""

import re

import pytest

from tests.tools.tiny_book import build
from tools.finding.mentions import library_links, place_links


def links(find, text):
    return {text[start:end]: link["reftarget"] for start, end, link in find(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("by Claim 2.", {"Claim 2": "claim 2"}),
        ("as in chapter\n12's proof", {"chapter\n12": "chapter 12"}),
        ("Figure A.1, 45 points", {"Figure A.1": "figure a.1"}),
        ("Chapter 1 or 3", {"Chapter 1": "chapter 1", "3": "chapter 3"}),
        ("in chapter 3 and 40 more", {"chapter 3": "chapter 3"}),
        ("Lemmas 1 to 3, 20 times", {"Lemmas 1": "lemma 1", "3": "lemma 3"}),
        ("chapters 5\N{EN DASH}8", {"chapters 5": "chapter 5", "8": "chapter 8"}),
        ("Claims 2, 4, and 10", {"Claims 2": "claim 2", "4": "claim 4", "10": "claim 10"}),
        (
            "exercises 1.1 to 1.4 and P.1",
            {"exercises 1.1": "exercise 1.1", "1.4": "exercise 1.4", "P.1": "exercise p.1"},
        ),
        ("they reclaim 2 points, claim 2.5% and configure 1.2", {}),
    ],
)
def test_the_numbers_of_a_mention_are_linked(text, expected):
    assert links(place_links, text) == expected


def test_the_librarys_names_are_linked_and_those_of_others_are_not():
    assert links(
        library_links, "viz.tree(km.bisect(sklearn.datasets.load_iris(), trip_km.max()))"
    ) == {
        "viz.tree": "kmeans_lib.viz.tree",
        "km.bisect": "kmeans_lib.bisect",
    }


def test_each_mention_without_a_target_fails_the_build(tmp_path):
    files = {
        "_toc.yml": "format: jb-book\nroot: book/index\nparts:\n- caption: All\n  chapters:\n"
        "  - file: book/sample\n  - file: book/reference/glossary\n",
        "book/index.md": "# Title\n\nSee Claims 1 and\n2, chapters 1 to 30, Figure 1.9, "
        "exercise 1.1 and `km.nothing(X)`, but not `Claim 7`.\n\n> **Claim 3.** Once.",
        "book/sample.md": "# 1. A sample\n\n> **Claim 1.** A **mean** is best.\n\n"
        "> **Claim 3.** Twice.",
        "book/reference/glossary.md": "# Glossary\n\n| Term | Where |\n|---|---|\n"
        "| mean | [Chapter 1](../sample.md) |\n| mode | [Chapter 1](../sample.md) |",
    }
    done = build(tmp_path, files, "--builder", "latex", "--warningiserror", "--keep-going")
    assert done.returncode != 0
    assert set(re.findall(r"target not found: ([\w. ]*\w)", done.stderr)) == {
        "claim 2", "chapter 30", "figure 1.9", "exercise 1.1", "kmeans_lib.nothing", "mode",
    }  # fmt: skip
    assert "duplicate place description of claim 3" in done.stderr
