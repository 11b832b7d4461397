"""Cases, and how they are written as JUnit XML."""

from __future__ import annotations

import re
import time
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracelock.hooks import properties, report_file
from tracelock.hooks.ids import Declaration

#: From best to worst.
STATUSES = ("passed", "skipped", "failed", "error")
#: The name of the case that says that a run cannot be trusted.
INCOMPLETE = "<incomplete>"
UNFINISHED = "the run did not finish"

_ELEMENTS = {"skipped": "skipped", "failed": "failure", "error": "error"}
_COUNTERS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Case(NamedTuple):
    """One result."""

    name: str
    classname: str
    status: str
    message: str = ""
    duration: float = 0.0
    requirements: tuple[str, ...] = ()
    level: str = ""
    artifact: Mapping[str, str] = {}
    file: str = ""
    #: It is about the whole run, so its failure taints every other case.
    target_scope: bool = False

    @property
    def requirement(self) -> str | None:
        """The case's id, or the first of several."""
        return self.requirements[0] if self.requirements else None


def run_error(suite: str, message: str, build: Mapping[str, str]) -> Case:
    """The case that keeps a broken run from proving anything."""
    return Case(INCOMPLETE, suite, "error", message, artifact=build, target_scope=True)


def mark_unfinished(path: report_file.PathLike, suite: str) -> None:
    """Replaces an earlier run's report, so that it cannot stand in for a run that dies."""
    if report_file.is_stream(path):
        return
    try:
        build = properties.build_stamps()
    except ValueError:
        build = {}  # The hook reports this next, and the old report must be gone by then.
    report_file.replace(path, serialise(document(suite, [run_error(suite, UNFINISHED, build)], now())))


def now() -> str:
    """A suite's `timestamp`, by which a feed tells the age of its results."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def legible(text: str) -> str:
    """Spells out the characters that XML cannot hold."""
    return _ILLEGAL.sub(lambda found: f"#x{ord(found[0]):02X}", text)


def document(suite: str, cases: Iterable[Case], timestamp: str) -> ET.Element:
    """`<testsuites>` with one suite."""
    root = ET.Element("testsuites")
    element = ET.SubElement(root, "testsuite", name=legible(suite))
    element.extend([_case(case) for case in cases])
    element.attrib.update(_counters(element), timestamp=timestamp)
    return root


def merge(existing: bytes, added: ET.Element) -> ET.Element:
    """Joins the one suite of `added` to the suite of its name in an existing report, or adds it."""
    if not existing.strip():
        return added
    root = ET.fromstring(existing, ET.XMLParser(target=ET.TreeBuilder(insert_comments=True)))
    if root.tag == "testsuite":
        only, root = root, ET.Element("testsuites")
        root.append(only)
    elif root.tag != "testsuites":
        raise ET.ParseError(f"its root element is <{root.tag}>")
    suite = added[0]
    namesake = next((old for old in root.findall("testsuite") if old.get("name") == suite.get("name")), None)
    if namesake is None:
        root.append(suite)
    else:
        namesake.extend(list(suite))
        _count_in(namesake, suite)
    _count_in(root, suite)
    return root


def serialise(root: ET.Element) -> bytes:
    """The content of a report file."""
    ET.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ET.tostring(root, encoding="unicode")}\n'.encode()


def _case(case: Case) -> ET.Element:
    element = ET.Element(
        "testcase", classname=legible(case.classname), name=legible(case.name), time=f"{case.duration:.3f}"
    )
    pairs = properties.of_case(Declaration(case.requirements, case.level, case.artifact), {}, case.file)
    if case.target_scope:
        pairs.append(properties.TARGET_SCOPE)
    if pairs:
        holder = ET.SubElement(element, "properties")
        for name, value in pairs:
            ET.SubElement(holder, "property", name=legible(name), value=legible(value))
    text = legible(case.message)
    if case.status == "skipped":
        ET.SubElement(element, "skipped", message=text)
    elif case.status != "passed":
        ET.SubElement(element, _ELEMENTS[case.status], message=_headline(text) or case.status).text = text
    return element


def _headline(text: str) -> str:
    lines = text.strip().splitlines() or [""]
    return lines[-1] if lines[0].startswith("Traceback (most recent call last)") else lines[0]


def _counters(suite: ET.Element) -> dict[str, str]:
    return {
        "tests": str(len(suite)),
        **{counter: str(len(suite.findall(f"testcase/{tag}"))) for counter, tag in _COUNTERS.items()},
        "time": f"{sum(float(case.attrib['time']) for case in suite):.3f}",
    }


def _count_in(header: ET.Element, suite: ET.Element) -> None:
    """Adds to the counters. Counting afresh would erase a failure that only the header admits."""
    for counter in ("tests", *_COUNTERS, "time"):
        try:
            total = float(header.attrib[counter]) + float(suite.attrib[counter])
        except (KeyError, ValueError):
            continue
        header.set(counter, f"{total:.3f}" if counter == "time" else f"{total:.0f}")
