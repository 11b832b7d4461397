"""JUnit for scripts that have no test runner, such as those that drive a rig."""

from __future__ import annotations

import os
import sys
import time
import warnings
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from tracelock.hooks import junit_xml, properties, report_file
from tracelock.hooks.ids import Ids, several_ids, single_id, stamps
from tracelock.hooks.junit_xml import STATUSES, Case
from tracelock.hooks.report_file import PathLike


def describe(error: BaseException) -> str:
    """`Type: text`, or the type alone."""
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


class JUnitWriter:
    """Collects the cases of one suite. `file` is their source: by default the script, and none if it is `""`."""

    def __init__(
        self,
        suite: str,
        classname: str = "",
        default_level: str = "",
        artifact: Mapping[str, object] | None = None,
        file: PathLike | None = None,
    ) -> None:
        self.suite = suite
        self.classname = classname
        self.default_level = default_level
        self.artifact = stamps(artifact or {})
        self.file = _source(_script() if file is None else file)
        self._build = properties.build_stamps()
        self._began = junit_xml.now()
        self._cases: list[Case] = []

    @property
    def cases(self) -> tuple[Case, ...]:
        """What has been recorded so far."""
        return tuple(self._cases)

    def add(
        self,
        name: str,
        requirement: Ids = None,
        status: str = "passed",
        message: str = "",
        duration: float = 0.0,
        level: str = "",
        artifact: Mapping[str, object] | None = None,
        classname: str = "",
        *,
        requirements: Ids = None,
        file: PathLike | None = None,
    ) -> None:
        """Records a case that is `passed`, `failed`, `error` or `skipped`."""
        if status not in STATUSES:
            raise ValueError(f"the status of {name!r} must be one of {', '.join(STATUSES)}, not {status!r}")
        case = self._new(name, _ids(name, requirement, requirements, 3), level, artifact, classname, file)
        self._cases.append(case._replace(status=status, message=str(message), duration=float(duration)))

    @contextmanager
    def case(
        self,
        name: str,
        requirement: Ids = None,
        level: str = "",
        artifact: Mapping[str, object] | None = None,
        *,
        requirements: Ids = None,
        classname: str = "",
        file: PathLike | None = None,
    ) -> Iterator[None]:
        """Records the block as a case. It fails if the block raises anything, which is then raised on."""
        case = self._new(name, _ids(name, requirement, requirements, 4), level, artifact, classname, file)
        began = time.monotonic()
        try:
            yield
        except BaseException as error:
            case = case._replace(status="failed", message=describe(error))
            raise
        finally:
            self._cases.append(case._replace(duration=time.monotonic() - began))

    def not_reached(
        self,
        names: Iterable[str],
        reason: str,
        classname: str = "",
        *,
        tags: Mapping[str, str] | None = None,
        level: str = "",
        artifact: Mapping[str, object] | None = None,
    ) -> None:
        """Fails the cases that an earlier failure kept from running. `tags` maps a name to its id."""
        for name in [names] if isinstance(names, str) else names:
            self.add(name, (tags or {}).get(name), "failed", f"not reached: {reason}", 0, level, artifact, classname)

    def to_element(self) -> ET.Element:
        """The report's root, `<testsuites>`."""
        return junit_xml.document(self.suite, self._cases, self._began)

    def to_string(self) -> str:
        """The report's text."""
        return junit_xml.serialise(self.to_element()).decode()

    def start(self, path: PathLike | None = None) -> None:
        """Replaces an old report with an error, which stays if the script dies before `write` replaces it in turn."""
        junit_xml.mark_unfinished(_output(path), self.suite)

    def write(self, path: PathLike | None = None, append: bool = False) -> None:
        """Writes the report, by default to `$XML_OUTPUT_FILE`. Several processes may append at once."""
        path, root = _output(path), self.to_element()
        if not append:
            report_file.replace(path, junit_xml.serialise(root))
            return
        try:
            report_file.update(path, lambda existing: junit_xml.serialise(junit_xml.merge(existing, root)))
        except ET.ParseError as error:
            raise ValueError(f"{path}: cannot append, as it is not JUnit XML ({error}); name another file") from None

    def _new(
        self,
        name: str,
        ids: tuple[str, ...],
        level: str,
        artifact: Mapping[str, object] | None,
        classname: str,
        file: PathLike | None,
    ) -> Case:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"a case needs a name, not {name!r}")
        return Case(
            name,
            classname or self.classname or self.suite,
            "passed",
            requirements=ids,
            level=level or self.default_level,
            artifact={**self._build, **self.artifact, **stamps(artifact or {})},
            file=self.file if file is None else _source(file),
        )


def _ids(name: str, requirement: Ids, requirements: Ids, stacklevel: int) -> tuple[str, ...]:
    if requirement is not None and requirements is not None:
        raise TypeError("give `requirement` or `requirements`, not both")
    given = requirements if requirement is None else requirement
    if given is None:
        return ()
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (single_id(given),)
    ids = tuple(dict.fromkeys(map(single_id, sorted(given) if isinstance(given, (set, frozenset)) else given)))
    if len(ids) > 1:
        warning: DeprecationWarning = several_ids(name, ids)
    else:
        warning = DeprecationWarning(f"{name}: a list of ids is deprecated; give one id as a string")
    warnings.warn(warning, stacklevel=stacklevel)
    return ids


def _script() -> str:
    script = sys.argv[0] if sys.argv else ""
    return "" if script in ("-c", "-") else script


def _source(file: PathLike) -> str:
    return properties.source_file(file) if file else ""


def _output(path: PathLike | None) -> PathLike:
    if output := path or os.environ.get("XML_OUTPUT_FILE"):
        return output
    raise ValueError("there is nowhere to write the report; give a path, or set XML_OUTPUT_FILE")
