"""Every name in `km` says what it takes and gives, and has an example that runs by itself."""

import doctest
import inspect
import re
from dataclasses import fields, is_dataclass

import pytest

import kmeans_lib as km

PUBLIC = {name: getattr(km, name) for name in km.__all__}
CLASSES = {name: thing for name, thing in PUBLIC.items() if inspect.isclass(thing)}
RESULTS = {
    name: kind
    for name, kind in CLASSES.items()
    if not issubclass(kind, km.Metric | Warning)  # The others are made by the library alone.
}
METHODS = {
    f"{name}.{member}": method
    for name, kind in CLASSES.items()
    for member, method in vars(kind).items()
    if inspect.isfunction(method) and not member.startswith("_") and method.__doc__
}
FUNCTIONS = {name: thing for name, thing in PUBLIC.items() if name not in CLASSES} | METHODS
METRICS = {name: kind for name, kind in CLASSES.items() if issubclass(kind, km.Metric)}


def entries(thing, *titles):
    """The headings in these sections of a docstring, if each has a description under it."""
    _, *parts = re.split(r"^(\w+)\n-{4,}\n", inspect.cleandoc(thing.__doc__), flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    text = "".join(sections.get(title, "") for title in titles)
    return re.findall(r"^(\S.*)\n +\S", text, flags=re.M)


def described(thing, title):
    headings = (heading.split(":")[0] for heading in entries(thing, title))
    return {name.strip(" *") for heading in headings for name in heading.split(",")}


def test_the_list_of_names_is_whole():
    offered = {name for name, thing in vars(km).items() if callable(thing)}
    assert offered == set(PUBLIC)


@pytest.mark.parametrize("name", FUNCTIONS | METRICS)
def test_every_parameter_is_described(name):
    thing = (FUNCTIONS | METRICS)[name]
    assert described(thing, "Parameters") == set(inspect.signature(thing).parameters) - {"self"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_result_is_described_under_the_name_of_its_class(name):
    result = inspect.signature(FUNCTIONS[name]).return_annotation
    types = entries(FUNCTIONS[name], "Returns", "Yields")
    assert types or result is None
    assert {*re.findall(r"\w+", str(result))} & {*CLASSES} <= {*re.findall(r"\w+", str(types))}


@pytest.mark.parametrize("name", RESULTS)
def test_every_public_field_of_a_result_is_described(name):
    kind = RESULTS[name]
    own = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
    public = {field for field in [*own, *kind.__annotations__] if not field.startswith("_")}
    family = (parent for parent in kind.__mro__ if parent in RESULTS.values())
    assert public == set().union(*(described(parent, "Attributes") for parent in family))


@pytest.mark.parametrize("name", PUBLIC)
def test_an_example_runs_with_its_own_imports_and_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, 0)
    assert any(example.want for example in test.examples)
    assert name in RESULTS or any(f"km.{name}" in example.source for example in test.examples)
    assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
