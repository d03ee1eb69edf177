"""The built site as files: its links, its figures and its downloads."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import kmeans_lib
from classroom.worksheets import worksheets
from tools import ROOT
from tools.bundle import BUNDLE
from tools.notebooks import book_notebooks, figures, read
from tools.rules import SHORTEST_ALT_TEXT


def parse_pages(folder):
    paths = [path for path in folder.rglob("*.html") if "_static" not in path.parts]
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


def broken_links(pages):
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = tag.get("href", tag.get("src"))
            url = urlsplit(urljoin(path.as_uri(), link))
            if url.scheme == "file":
                target, anchor = Path(url2pathname(url.path)), unquote(url.fragment)
                if not target.is_file() or (anchor and anchor not in anchors[target]):
                    yield path.name, link


@pytest.fixture(scope="module")
def pages(site):
    return parse_pages(site)


def test_every_link_and_anchor_leads_somewhere(pages):
    assert list(broken_links(pages)) == []


def test_a_broken_link_or_anchor_is_noticed(tmp_path):
    links = '<a id="top" href="#top"></a><a href="#end"></a><a href="gone.html"></a>'
    (tmp_path / "a.html").write_text(links, encoding="utf-8")
    assert [link for _, link in broken_links(parse_pages(tmp_path))] == ["#end", "gone.html"]


def test_every_picture_is_a_figure_with_a_caption_and_alt_text(pages):
    for path, page in pages.items():
        assert page.select("article img:not(figure img)") == [], path
        for figure in page.select("article figure"):
            assert figure.figcaption.get_text(strip=True).startswith("Figure"), path
            picture = figure.select_one("img, [role=group]")
            alt = picture.get("alt", picture.get("aria-label"))
            assert len(alt.split()) >= SHORTEST_ALT_TEXT, path


@pytest.mark.parametrize("notebook", book_notebooks(), ids=lambda path: path.name)
def test_the_build_draws_every_figure(notebook, pages, site):
    page = pages[site / notebook.relative_to(ROOT).with_suffix(".html")]
    stored = [figure for cell in read(notebook).cells for figure in figures(cell)]
    assert len(page.select("article figure")) == len(stored)


def test_the_reference_has_every_public_name(pages, site):
    page = pages[site / "book" / "reference" / "api.html"]
    assert [name for name in kmeans_lib.__all__ if not page.find(id=f"kmeans_lib.{name}")] == []


@pytest.mark.parametrize("stored", sorted(ROOT.glob("book/*.ipynb")), ids=lambda path: path.name)
def test_a_downloaded_chapter_prints_each_line_once(stored, site):
    def lines(path):
        outputs = (cell.get("outputs", []) for cell in read(path).cells)
        return [sum(output.get("text", "").count("\n") for output in some) for some in outputs]

    assert lines(site / "downloads" / BUNDLE / stored.name) == lines(stored)


@pytest.fixture(scope="module")
def unzipped(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("download")
    shutil.unpack_archive(site / "downloads" / f"{BUNDLE}.zip", folder)
    return folder / BUNDLE


def test_no_link_is_dead_in_the_zip_or_in_the_browser(unzipped, site):
    links = []
    for folder in (unzipped, site / "lite" / "files"):
        texts = {path: [path.read_text(encoding="utf-8")] for path in folder.rglob("*.md")}
        for path in folder.rglob("*.ipynb"):
            texts[path] = [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]
        for path, parts in texts.items():
            page = BeautifulSoup(MarkdownIt().render("\n\n".join(parts)), "html.parser")
            links += [urljoin(path.as_uri(), link["href"]) for link in page.select("a[href]")]
    files = [Path(url2pathname(urlsplit(link).path)) for link in links if link.startswith("file:")]
    assert len(files) > 100 and [path for path in files if not path.is_file()] == []


def test_no_two_notebooks_in_the_zip_share_a_name(unzipped):
    names = [path.name for path in unzipped.rglob("*.ipynb")]
    assert len(set(names)) == len(names) == len(book_notebooks()) + len(worksheets())


@pytest.mark.parametrize("name", ["01-theory.ipynb", "exercises/worksheet-01-theory.ipynb"])
def test_the_notebook_link_saves_the_notebook(name, page, site, base):
    page.goto(f"{base}book/{Path(name).with_name('01-theory.html').as_posix()}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook", exact=True).click()
    assert download.value.suggested_filename == Path(name).name
    assert read(download.value.path()) == read(site / "downloads" / BUNDLE / name)


@pytest.mark.parametrize("name", ["01-theory.ipynb", "exercises/worksheet-03-loop.ipynb"])
def test_a_notebook_by_itself_runs_on_the_downloaded_wheel(name, unzipped, tmp_path):
    [wheel], library = unzipped.glob("*.whl"), tmp_path / "library"
    assert wheel.name in (unzipped / "requirements.txt").read_text(encoding="utf-8")

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(library)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    python("-m", "pip", "install", "--no-index", "--no-deps", "--target", library, wheel)
    for package in ("kmeans_lib", "checks"):
        assert str(library) in python("-c", f"import {package}; print({package}.__file__)")
    python("-m", "jupyter", "execute", shutil.copy(unzipped / name, tmp_path))
