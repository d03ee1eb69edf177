"""The library's reference, as a browser shows it."""

import contextlib
import doctest
import inspect
import io
import re

import pytest

import kmeans_lib as km


@pytest.fixture(scope="module")
def reference(browser, site):
    page = browser.new_page(permissions=["clipboard-read"])
    page.goto((site / "book" / "reference" / "api.html").as_uri())
    yield page
    page.close()


def entry(page, name):
    """The body of a name's entry."""
    return page.locator(f'dt[id="kmeans_lib.{name}"] + dd')


def links(part):
    addresses = part.locator("a").evaluate_all("links => links.map(link => link.hash)")
    return {address.removeprefix("#kmeans_lib.") for address in addresses}


@pytest.mark.parametrize("name", km.__all__)
def test_an_example_runs_as_copied(reference, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = entry(reference, name).locator(".doctest").first
    example.hover()
    example.locator("button.copybtn").click()
    copied = reference.evaluate("navigator.clipboard.readText()")
    shown = doctest.DocTestParser().get_examples(example.locator("pre").inner_text())
    code = "".join(line.source for line in shown)
    assert [line for line in copied.splitlines() if line] == code.splitlines()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(copied, {})
    assert printed.getvalue() in "".join(line.want for line in shown)


@pytest.mark.parametrize("name", [n for n in km.__all__ if inspect.isfunction(getattr(km, n))])
def test_a_function_shows_its_parameters_and_leads_to_the_class_of_its_result(reference, name):
    body, result = entry(reference, name), inspect.signature(getattr(km, name)).return_annotation
    assert body.locator("dt", has_text="Parameters").count() == 1
    told = body.locator("dt:text-matches('Returns|Yields') + dd")
    assert told.count() == 1 or result is None
    assert {*re.findall(r"\w+", str(result))} & {*km.__all__} <= links(told)


def test_bisect_leads_to_its_tree(reference):
    assert {"Bisection", "Split", "Group"} <= links(entry(reference, "bisect"))
    assert {"Split", "Group"} <= links(entry(reference, "Bisection"))


def test_nothing_private_or_raw_shows(reference):
    text = reference.locator("article").inner_text()
    raw = r"\b_[a-z]\w*|Alias for field|ndarray|NDArray|ArrayLike|dtype|numpy\.\w|<\w+ \w+|`|:py:"
    assert "kmeans_plus_plus" in text and re.findall(raw, text) == []
