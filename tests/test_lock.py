"""constraints.txt, pyproject.toml and the list of licences agree."""

import re
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

import launcher
from launcher import pythons

PROJECT = tomllib.loads((launcher.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDED = [*map(Requirement, PROJECT["dependencies"])]
DECLARED = [*NEEDED, *map(Requirement, PROJECT["optional-dependencies"]["dev"])]
LINES = [line for line in launcher.LOCK.read_text("utf-8").splitlines() if not line.startswith("#")]


def pins(name):
    locked = map(Requirement, LINES)
    return [pin for pin in locked if canonicalize_name(pin.name) == canonicalize_name(name)]


def version_of(pin):
    (exact,) = pin.specifier
    return Version(exact.version)


def test_the_lock_holds_only_exact_versions_from_any_source():
    assert [line for line in LINES if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []


def test_pip_and_the_launcher_accept_the_same_pythons():
    accepted = SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(30))
    assert tuple(accepted) == pythons.VERSIONS


def test_each_lower_bound_is_the_locked_version():
    for requirement in DECLARED:
        locked = [*map(version_of, pins(requirement.name))]
        assert locked, f"{requirement.name} is not in the lock"
        assert all(version in requirement.specifier for version in locked), requirement
        lower = [Version(s.version) for s in requirement.specifier if s.operator in (">=", "==")]
        # One with a marker is for a system on which nothing has been launcher.
        assert lower == ([] if requirement.marker else [min(locked)]), requirement


def installed_for_shuwen():
    """What is declared, and all that it needs in turn."""
    waiting, seen = list(DECLARED), set()
    while waiting:
        requirement = waiting.pop()
        key = (canonicalize_name(requirement.name), *sorted(requirement.extras))
        if key in seen or (requirement.marker and not requirement.marker.evaluate()):
            continue
        seen.add(key)
        installed = metadata.distribution(requirement.name)
        yield installed
        for further in map(Requirement, installed.requires or ()):
            extras = ("", *requirement.extras)
            if not further.marker or any(further.marker.evaluate({"extra": e}) for e in extras):
                further.marker = None
                waiting.append(further)


@pytest.mark.skipif(
    not launcher.STAMP.exists(), reason="the launcher did not make this environment"
)
def test_the_tests_run_on_the_locked_versions_of_all_that_is_needed():
    for installed in installed_for_shuwen():
        here = [pin for pin in pins(installed.name) if not pin.marker or pin.marker.evaluate()]
        assert [installed.version in pin.specifier for pin in here] == [True], installed.name


def test_no_package_needs_the_gpl():
    for installed in installed_for_shuwen():
        about = installed.metadata
        stated = about.get_all("License-Expression") or about.get_all("License") or [""]
        classed = [line for line in about.get_all("Classifier", []) if line.startswith("License")]
        choices = " ".join([stated[0].partition("\n")[0], *classed]).split(" OR ")
        assert not all(re.search(r"\bA?GPL", choice) for choice in choices), installed.name


def test_every_dependency_and_model_has_its_licence_listed():
    page = (launcher.ROOT / "docs" / "licences.md").read_text("utf-8")
    catalog = tomllib.loads((launcher.ROOT / "models" / "catalog.toml").read_text("utf-8"))["model"]
    assert [each.name for each in NEEDED if each.name not in re.findall(r"[\w.-]+", page)] == []
    for model in catalog:
        assert re.search(rf"^\| {model['licence']} \|.* {re.escape(model['name'])}[, ]", page, re.M)
