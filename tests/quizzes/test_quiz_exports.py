"""Read the exports by the paths that the importers of Canvas and Moodle follow."""

import re
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from tests.quiz_bank import FILES
from tools.teaching.quizzes.exports import write_exports

AWKWARD = r"""Quiz title: 99. Less & more

Title: <b> & "c"
1.  Is $a_1 < b_1$ when `x < y & *z*` holds, or is 1 < 2 & *so* on?
*a) Yes, for £5
... Then $u > \frac{l}{2}$.
b)  No
... It isn't.
"""


def plain(text):
    """Text without its emphasis, line breaks and curled quotation marks."""
    straight = text.translate(dict(zip(range(0x2018, 0x2020), "''''\"\"\"\"", strict=True)))
    return " ".join(straight.replace("*", "").split())


def written(source):
    """Each question of a file, with each choice, its explanation, and whether it is right."""
    questions = []
    for block in source.read_text(encoding="utf-8").split("\nTitle: ")[1:]:
        _, _, text, *rest = re.split(r"(?m)^(\d\.|\*?[a-z]\)|\.\.\.) ", block)
        marks, choices, explanations = rest[::4], map(plain, rest[1::4]), map(plain, rest[3::4])
        rights = ["*" in mark for mark in marks]
        questions.append((plain(text), list(zip(choices, explanations, rights, strict=True))))
    return questions


def shown(html, formula):
    """Turn HTML back into Markdown. `formula` rewrites a system's own way to mark formulas."""
    soup = BeautifulSoup(html, "html.parser")
    for code in soup.select("code"):
        code.replace_with(f"`{code.get_text()}`")
    assert "$" not in soup.get_text()
    return plain(formula(soup))


def canvas_formulas(soup):
    for image in soup.select("img.equation_image"):
        tex = image["data-equation-content"]
        assert unquote(urlsplit(image["src"]).path) == f"/equation_images/{tex}"
        image.replace_with(f"${tex}$")
    return soup.get_text()


def moodle_formulas(soup):
    return re.sub(r"\\\((.*?)\\\)", r"$\1$", soup.get_text(), flags=re.DOTALL)


def canvas_question(item):
    def text(element):
        return shown(element.findtext(".//{*}mattext[@texttype='text/html']"), canvas_formulas)

    fields = {field[0].text: field[1].text for field in item.iterfind(".//{*}qtimetadatafield")}
    assert fields["question_type"] == "multiple_choice_question"
    notes = {note.get("ident"): text(note) for note in item.iterfind("{*}itemfeedback")}
    explanations, right = {}, []
    for rule in item.iterfind("{*}resprocessing/{*}respcondition"):
        chosen = rule.findtext("{*}conditionvar/{*}varequal")
        for link in rule.iterfind("{*}displayfeedback"):
            explanations[chosen] = notes[link.get("linkrefid")]
        if rule.findtext("{*}setvar[@varname='SCORE']") == "100":
            right.append(chosen)
    labels = {label.get("ident"): text(label) for label in item.iterfind(".//{*}response_label")}
    choices = [(label, explanations[name], name in right) for name, label in labels.items()]
    return text(item.find("{*}presentation/{*}material")), choices


def moodle_question(question):
    def text(element):
        assert element.get("format") == "html"
        return shown(element.findtext("text"), moodle_formulas)

    assert question.get("type") == "multichoice"
    assert question.findtext("single") == "true"
    assert question.findtext("name/text")
    scores = {"100": True, "0": False}
    return text(question.find("questiontext")), [
        (text(answer), text(answer.find("feedback")), scores[answer.get("fraction")])
        for answer in question.iterfind("answer")
    ]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    awkward = tmp_path_factory.mktemp("sources") / "99-awkward.txt"
    awkward.write_text(AWKWARD, encoding="utf-8")
    return [*FILES, awkward]


@pytest.fixture(scope="module")
def folder(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "quizzes"
    write_exports(sources, folder)
    return folder


def test_canvas_gets_each_quiz_whole(sources, folder):
    for source in sources:
        with ZipFile(folder / f"canvas-{source.stem}.zip") as package:
            manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
            named = {file.get("href") for file in manifest.iterfind(".//{*}file")}
            assert named <= set(package.namelist())
            [file] = manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
            items = ElementTree.fromstring(package.read(file.get("href"))).iterfind(".//{*}item")
        assert list(map(canvas_question, items)) == written(source)


def test_moodle_gets_each_quiz_whole_in_a_category_of_its_own(sources, folder):
    bank, categories = ElementTree.parse(folder / "moodle.xml").getroot(), {}
    assert bank.tag == "quiz"
    for question in bank.iterfind("question"):
        if question.get("type") == "category":
            _, chapter = question.findtext("category/text").split("/")
            current = categories[chapter] = []
        else:
            current.append(moodle_question(question))
    assert list(categories.values()) == list(map(written, sources))
    assert list(categories)[-1] == "99. Less & more"


def test_the_export_of_a_removed_quiz_goes_too(tmp_path):
    write_exports(FILES[:2], tmp_path / "quizzes")
    write_exports(FILES[:1], tmp_path / "quizzes")
    names = sorted(path.name for path in (tmp_path / "quizzes").iterdir())
    assert names == [f"canvas-{FILES[0].stem}.zip", "moodle.xml"]
