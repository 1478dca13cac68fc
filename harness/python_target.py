"""Python implementations. The one worker runs them: in a child for a name, and here for a live object."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from subspec import worker
from subspec.child import Child
from subspec.errors import UsageError
from subspec.properties.case import Case, Result
from subspec.script import compile_script, read_reply
from subspec.target import LEAST_LOADING_TIME, ChildTarget, Description, Plan, Target

# Run by name, the worker's folder would come first on the path, and shadow the target's own modules.
LAUNCH = (
    "import sys; del sys.path[:sys.path[0] == '']; import runpy;"
    "runpy.run_path(sys.argv.pop(1), None, '__main__')"
)
QUIET = {
    # Threads only slow small cases down.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


class PythonTarget(ChildTarget):
    def __init__(self, target: str, settings: Mapping[str, Any], python: str | None, timeout: float):
        try:
            job = json.dumps([target, dict(settings)])
        except TypeError as error:
            raise UsageError(f"settings for a named target must be plain values: {error}") from None
        self._argv = [python or sys.executable, "-c", LAUNCH, worker.__file__, job]
        super().__init__(target, timeout)

    def start(self) -> Child:
        return Child(self._argv, worker.unpack, {**QUIET, **os.environ})

    def greet(self, child: Child) -> Description:
        greeting = child.receive(max(self.timeout, LEAST_LOADING_TIME))
        if "unusable" in greeting:
            raise ValueError(greeting["unusable"])
        return Description(**greeting)

    def request(self, plan: Plan, case: Case) -> Iterable[Any]:
        return worker.pack(compile_script(self.description, plan, case))

    def result(self, plan: Plan, case: Case, reply: Any) -> Result:
        return read_reply(self.description, reply)


class LiveTarget(Target):
    def __init__(self, target: object, settings: Mapping[str, Any]):
        self._worker = worker.Worker(target, dict(settings))

    @cached_property
    def description(self) -> Description:
        try:
            return Description(**self._worker.describe())
        except Exception as error:
            raise UsageError(f"cannot run {self._worker.target!r}: {worker.problem(error)[1]}") from error

    def run(
        self, plan: Plan, cases: Iterable[Case], wanted: Callable[[Case], bool]
    ) -> Iterator[tuple[Case, Result]]:
        for case in filter(wanted, cases):
            reply = self._worker.run(compile_script(self.description, plan, case))
            yield case, read_reply(self.description, reply)
