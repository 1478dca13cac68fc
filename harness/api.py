from collections.abc import Mapping
from typing import Any

from subspec.given import given
from subspec.properties.case import Level
from subspec.report import Report
from subspec.run import DEFAULT_TIMEOUT, Options, judge_all
from subspec.subject import Subject


def check(
    target: object = None,
    *,
    method: str | None = None,
    settings: Mapping[str, Any] | None = None,
    declare: Mapping[str, Any] | None = None,
    level: Level = "robust",
    seed: int = 0,
    cases: int | None = None,
    budget: float | None = None,
    case: Any = None,
    large: bool = False,
    command: str | None = None,
    python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Report:
    """Judge an implementation, as `subspec check` does. Raises UsageError where that would exit with 2.

    A target given by name runs in a child process, and a live object in this one.
    """
    subject = Subject(target, method, settings or {}, declare or {}, command, python)
    options = Options(level, seed, cases, budget, timeout, large, None if case is None else given(case))
    return judge_all([subject], options)
