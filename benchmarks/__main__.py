"""Measure kmeans_lib against its peers, and print the tables in Markdown."""

import argparse
import platform
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path

from cpuinfo import get_cpu_info

from benchmarks import choosing, footprint, fresh, quality, reading, speed, survey
from benchmarks.measuring import Table
from kmeans_lib.fast.compiled import THREADS

PACKAGES = {"numpy", "numba", "scikit-learn", "scikit-learn-intelex", "faiss-cpu", "bkmeans"}
PACKAGES |= {"superkmeans", "pandas"}
TABLES = {
    "optima": quality.optima,
    "groups": quality.groups,
    "cities": quality.cities,
    "single": fresh.single_runs,
    "lloyd": speed.lloyd,
    "embedded": speed.embedded,
    "small": speed.small,
    "kmeans": speed.kmeans,
    "bisect": speed.bisect,
    "start": footprint.start,
    "memory": footprint.memory,
    "functions": survey.functions,
    "metrics": survey.metrics,
    "repair": survey.repair,
    "choosing": choosing.choosing,
    "reading": reading.reading,
}


def machine() -> str:
    """What the figures were measured on."""
    found = {package.name.replace("_", "-"): package.version for package in distributions()}
    versions = ", ".join(f"{name} {found.get(name, 'missing')}" for name in sorted(PACKAGES))
    return (
        f"{get_cpu_info().get('brand_raw', platform.machine())}, {THREADS} threads, "
        f"{platform.system()}, Python {platform.python_version()}, {versions}"
    )


def show(table: Table) -> None:
    """Print each row as soon as it has been measured."""
    header = next(table)
    for row in chain([header, ["---"] + ["--:"] * (len(header) - 1)], table):
        print("|", " | ".join(row), "|", flush=True)


def main() -> None:
    """Print the tables that the command line names, or all of them."""
    parser = argparse.ArgumentParser(prog="python -m tools.make bench", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="a folder of public data sets")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {min(unknown)!r}: choose from {', '.join(TABLES)}")
    if options.data and not any(options.data.glob("*.txt")):
        parser.error(f"{options.data.resolve()} is not a folder with .txt files of points")
    print(machine())
    for name in options.tables or TABLES:
        print(f"\n## {name}\n")
        show(TABLES[name](options.data))


if __name__ == "__main__":
    main()
