"""A procedure whose checks are known beforehand, so that each has a result however the run ends."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from tracelock.hooks.ids import single_id
from tracelock.hooks.junit_writer import JUnitWriter, describe

_NEVER_EXECUTED = "planned check never executed (harness bug)"


class HarnessError(ValueError):
    """The script misused its plan. That says nothing about the device."""


class CheckPlan:
    """Records each planned check as one case of `writer`.

    `steps` maps each step to its checks, in order, and `tags` maps `"step.check"` to an id. `is_infrastructure`
    picks the exceptions that are the rig's fault and not the device's.
    """

    def __init__(
        self,
        writer: JUnitWriter,
        steps: Mapping[str, Iterable[str]],
        *,
        tags: Mapping[str, str] | None = None,
        is_infrastructure: Callable[[BaseException], bool] | None = None,
    ) -> None:
        self.writer = writer
        self._steps = set(steps)
        self._planned = _plan(steps)
        self._tags = {key: single_id(tag) for key, tag in (tags or {}).items()}
        if unplanned := self._tags.keys() - self._planned.keys():
            raise HarnessError(f"{min(unplanned)!r} has a tag, but is no planned check; write 'step.check'")
        self._is_infrastructure = is_infrastructure
        self._statuses: dict[str, str] = {}
        self._is_set_up = False
        self._step: str | None = None
        #: The steps that were left, each with the exception that ended it.
        self._left: dict[str, BaseException | None] = {}
        self._misuse: HarnessError | None = None
        self._has_harness_case = False

    @contextmanager
    def run(self) -> Iterator[CheckPlan]:
        """Encloses the whole procedure, set-up included. Exceptions are recorded and raised on."""
        try:
            yield self
        except BaseException as error:
            self._abort(error)
            raise
        finally:
            self.finish()

    def setup_done(self) -> None:
        """From here on, an exception is the device's fault. Entering a step implies it."""
        self._is_set_up = True

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Encloses the checks of one step."""
        if name not in self._steps:
            raise self._misused(f"{name!r} is no planned step")
        if self._step is not None:
            raise self._misused(f"the step {name!r} is inside the step {self._step!r}; steps do not nest")
        self.setup_done()
        self._step, self._left[name] = name, None
        try:
            yield
        except BaseException as error:
            self._left[name] = error
            raise
        finally:
            self._step = None

    @contextmanager
    def check(self, name: str) -> Iterator[None]:
        """Passes the check if the block ends, and fails it if the device raises, unless the block gave a result."""
        key, began = self._unrecorded(name), time.monotonic()
        try:
            yield
        except BaseException as error:
            if key not in self._statuses and not isinstance(error, HarnessError) and not self._is_rig_trouble(error):
                self._record(key, "failed", describe(error), time.monotonic() - began)
            raise
        if key not in self._statuses:
            self._record(key, "passed", "", time.monotonic() - began)

    def passed(self, name: str, message: str = "") -> None:
        """Passes a check of the current step, or `step.check`."""
        self._record(self._unrecorded(name), "passed", message)

    def failed(self, name: str, message: str) -> None:
        """Fails a check, and lets the run go on."""
        self._record(self._unrecorded(name), "failed", message)

    def skipped(self, name: str, reason: str) -> None:
        """Skips a check."""
        self._record(self._unrecorded(name), "skipped", reason)

    def pending(self) -> list[str]:
        """The checks that have no result yet, as `step.check`."""
        return [key for key in self._planned if key not in self._statuses]

    def finish(self) -> None:
        """Makes an error of each check that has no result. `run` ends with this."""
        self._record_pending("error", _NEVER_EXECUTED)
        # A script that swallows the HarnessError may have lost a failure, as in a check's second result.
        if self._misuse is not None and not self._has_harness_case:
            self._has_harness_case = True
            self._add_extra("harness", describe(self._misuse))

    def _abort(self, error: BaseException) -> None:
        cause = describe(error)
        if isinstance(error, HarnessError):
            self._misuse = error
            self._record_pending("error", f"not run: harness bug: {cause}")
        elif self._is_rig_trouble(error):
            if self.pending() or not _is_clean_exit(error):
                self._add_extra("rig", f"rig trouble: {cause}")
            self._record_pending("skipped", f"not run: rig trouble: {cause}")
        elif self.pending():
            self._fail_unreached(error)
        elif "failed" not in self._statuses.values():
            self._add_extra("after_checks", cause)

    def _fail_unreached(self, error: BaseException) -> None:
        causes = (error, error.__cause__ or error.__context__ or error)
        broken = next((step for step, ending in self._left.items() if any(ending is it for it in causes)), None)
        for key in self.pending():
            step, _ = self._planned[key]
            if step == broken or step not in self._left:
                self._record(key, "failed", f"not reached: {broken or 'run'} failed: {describe(error)}")

    def _is_rig_trouble(self, error: BaseException) -> bool:
        if not self._is_set_up or isinstance(error, KeyboardInterrupt) or _is_clean_exit(error):
            return True
        return self._is_infrastructure is not None and self._is_infrastructure(error)

    def _unrecorded(self, name: str) -> str:
        in_step = f"{self._step}.{name}"
        key = in_step if self._step is not None and in_step in self._planned else name
        if key not in self._planned:
            place = "outside a step; write 'step.check'" if self._step is None else f"of the step {self._step!r}"
            raise self._misused(f"{name!r} is no planned check {place}")
        if key in self._statuses:
            raise self._misused(f"the check {key!r} is recorded twice")
        return key

    def _misused(self, message: str) -> HarnessError:
        self._misuse = HarnessError(message)
        return self._misuse

    def _record(self, key: str, status: str, message: str, duration: float = 0.0) -> None:
        step, check = self._planned[key]
        self.writer.add(check, self._tags.get(key), status, message, duration, classname=f"{self.writer.suite}.{step}")
        self._statuses[key] = status

    def _record_pending(self, status: str, message: str) -> None:
        for key in self.pending():
            self._record(key, status, message)

    def _add_extra(self, name: str, message: str) -> None:
        self.writer.add(name, None, "error", message, classname=self.writer.suite)


def _plan(steps: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, str]]:
    planned = {}
    for step, checks in steps.items():
        if "." in step or not step.strip():
            raise HarnessError(f"the step {step!r} needs a name without '.', which separates a step from its check")
        if isinstance(checks, str):
            raise HarnessError(f"the checks of the step {step!r} must be a list, such as [{checks!r}]")
        for check in checks:
            key = f"{step}.{check}"
            if key in planned or not check.strip():
                raise HarnessError(f"the check {key!r} is planned twice or is blank; give each its own name")
            planned[key] = (step, check)
    return planned


def _is_clean_exit(error: BaseException) -> bool:
    return isinstance(error, SystemExit) and error.code in (0, None)
