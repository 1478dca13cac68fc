"""A fault that shows on the probes can hide which conventions are meant. Its test then accepts each."""

from collections.abc import Iterator

import numpy as np

from subspec.examiner import Examiner
from subspec.properties.fit import Fit
from subspec.properties.measure import Array
from subspec.properties.method import Judgement
from subspec.regression.assertions import assertion_for
from subspec.regression.numbers import Assertion
from subspec.regression.source import Source


def under_any_convention(
    source: Source, examiner: Examiner, fit: Fit, failure: Judgement, held: Assertion
) -> Assertion:
    needs, lines = list(held.needs), []
    for changed, other_fit, other_failure in _alternatives(examiner, fit, failure.output):
        if other := assertion_for(source, examiner, other_fit, other_failure):
            source.imports.add("import contextlib")
            needs += [name for name in other.needs if name not in needs]
            lines.append(f"with contextlib.suppress(AssertionError):  # {changed} would be right too.")
            lines += [*(f"    {line}" for line in [*other.lines, "return"]), ""]
    return held._replace(needs=needs, lines=[*lines, *held.lines])


def _alternatives(examiner: Examiner, fit: Fit, name: str) -> Iterator[tuple[str, Fit, Judgement]]:
    """Those with another right value, under which the same output is wrong and no right one turns wrong."""
    wrong = {failure.output for failure in examiner.judge(fit.case, fit.result).failures}
    seen = [fit.answers()[name]]
    for combination in examiner.combinations():
        trial = examiner.judge(fit.case, fit.result, combination)
        failures = [failure for failure in trial.failures if failure.output == name and not failure.note]
        if not failures or not {failure.output for failure in trial.failures} <= wrong:
            continue
        right = trial.fit.answers().get(name)
        if right is not None and not any(_alike(right, other) for other in seen):
            seen.append(right)
            changed = [
                f"{key}={value}" for key, value in combination.items() if value != fit.conventions[key]
            ]
            yield ", ".join(changed), trial.fit, failures[0]


def _alike(first: Array, second: Array) -> bool:
    if first.dtype.kind != "f" or first.shape != second.shape:
        return np.array_equal(first, second)
    return bool(np.abs(first - second).max(initial=0) <= 2.0**-20 * np.abs(first).max(initial=0))
