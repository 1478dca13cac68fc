"""Writes a finding's witness as a test that needs no subspec."""

import re
import textwrap
from dataclasses import dataclass, field

import numpy as np

from subspec.examiner import Examiner
from subspec.properties.fit import Fit
from subspec.properties.measure import Array
from subspec.properties.method import Judgement
from subspec.regression.calls import Calls
from subspec.regression.comparison import cut
from subspec.regression.freedom import Freedom
from subspec.regression.numbers import Assertion, wrong_number
from subspec.regression.source import OWN_NAMES, WIDTH, Source
from subspec.target import Plan
from subspec.wording import one_line, setting

MOST_ENTRIES = 100_000
"""Of a witness that a source file can still hold."""
PATIENCE = 60
LEADING_ENTRY = {
    "first-positive": "columns[0]",
    "largest-positive": "columns.max(axis=0) + columns.min(axis=0)",
    "largest-score-positive": "columns.max(axis=0) + columns.min(axis=0)",
}


@dataclass(frozen=True)
class Regression:
    source: str = ""
    """Empty if there is nothing to call, or no assertion that tells the result from a right one."""
    nearest: dict[str, Array] = field(default_factory=dict)
    """Where ties leave many right values of the wrong output, the one nearest to what came back."""


def regression_for(examiner: Examiner, fit: Fit, failure: Judgement, diagnosis: str | None) -> Regression:
    if fit.case.rows.size > MOST_ENTRIES or (
        examiner.subject.target is None and not examiner.subject.command
    ):
        return Regression()
    source = Source({*OWN_NAMES.split(), *examiner.method.outputs, *examiner.method.inputs(fit.case)})
    assertion = _assertion(source, examiner, fit, failure)
    if assertion is None:
        return Regression()
    calls = Calls(
        source, examiner, fit, _least_plan(examiner, fit, failure, assertion.needs), assertion.needs
    )
    calls.watched = list(fit.result.written or ()) * (failure.output == "input")
    calls.held = (fit.result.unstable or []) * (failure.output == "state")
    body = [*calls.lines(), *[""] * bool(assertion.lines), *assertion.lines]
    if (
        any(problem.kind == "timeout" for problem in fit.result.problems.values())
        and not examiner.subject.command
    ):
        body = _with_time_limit(source, body)
    held = [
        f"{name}={setting(examiner.conventions[name])}" for name in (*examiner.detected, *examiner.declared)
    ]
    conventions = f" The right values follow {', '.join(held)}." * bool(held and not failure.note)
    remark = one_line(
        f"{failure.clause}: {diagnosis or failure.note or f'{failure.output} is wrong.'}{conventions}"
    )
    comment = textwrap.wrap(remark, WIDTH, initial_indent="# ", subsequent_indent="# ")
    function = f"def test_{re.sub(r'[^a-z0-9]', '_', failure.clause)}():\n"
    function += textwrap.indent("\n".join([*comment, *body]), "    ")
    nearest = {} if assertion.nearest is None else {failure.output: assertion.nearest}
    return Regression("\n\n".join(filter(None, [*source.header(), f"\n{function}\n"])), nearest)


def _assertion(source: Source, examiner: Examiner, fit: Fit, failure: Judgement) -> Assertion | None:
    name = failure.output
    if name not in examiner.method.outputs:
        return Assertion(list(fit.result.unstable or ()) * (name == "state"), [])
    if name in fit.result.problems:
        return Assertion([name], [])
    if name in fit.misshapen:
        return Assertion([name], [_shape(examiner, fit, name)])
    if name in fit.not_finite:
        judged = cut(fit, name, fit.finite_components(name))
        return Assertion(
            [name], [f"assert np.isfinite({judged}).all()", f"assert not np.imag({judged}).any()"]
        )
    if name not in fit.answers():
        return None
    freedom = Freedom(examiner, fit, name)
    if failure.clause == "model.sign":
        rule = fit.conventions["sign"]
        name = "scores" if rule == "largest-score-positive" else name
        columns = cut(fit, name, fit.resolved) + ".T" * freedom.in_rows(name)
        return Assertion([name], [f"columns = {columns}", f"assert ({LEADING_ENTRY[rule]} >= 0).all()"])
    return wrong_number(source, freedom, failure.measure.ratio)


def _shape(examiner: Examiner, fit: Fit, name: str) -> str:
    letters, k = examiner.method.outputs[name].shape, fit.case.k
    counts = range(min(fit.resolved, k), k + 1) if "k" in letters else [k]
    shapes = [tuple({**fit.sizes, "k": count}[letter] for letter in letters) for count in counts]
    value = name if fit.case.fraction else cut(fit, name, k)
    if examiner.subject.command:
        value, shapes = f"np.squeeze({name})", [tuple(size for size in s if size != 1) for s in shapes]
    return f"assert {value}.shape " + (f"== {shapes[0]}" if len(shapes) == 1 else f"in {shapes}")


def _least_plan(examiner: Examiner, fit: Fit, failure: Judgement, needs: list[str]) -> Plan:
    """Only the calls that the assertion needs, if the failure shows without the others."""
    method, offered = examiner.method, set(examiner.plan.outputs)
    wanted = {*needs, *(name for need in needs for name in method.outputs[need].arguments or ())}
    if not examiner.stateful:
        return Plan(method, wanted & offered)
    if "fit_scores" in wanted or "scores" not in offered or "fit" not in examiner.target.description.members:
        wanted |= {"fit_scores", "scores"}
    plan = Plan(method, wanted & offered)
    if examiner.spent or any(problem.fatal for problem in fit.result.problems.values()):
        return examiner.plan
    for case, result in list(examiner.target.run(plan, [fit.case], lambda case: True)):
        same = all(np.array_equal(result.outputs.get(n), fit.result.outputs.get(n)) for n in needs)  # type: ignore[arg-type]
        broken = {(f.clause, f.output) for f in examiner.judge(case, result).failures} if failure.note else ()
        if (failure.clause, failure.output) in broken if failure.note else same:
            return plan
    return examiner.plan


def _with_time_limit(source: Source, body: list[str]) -> list[str]:
    source.imports |= {"import faulthandler", "import sys"}
    return [
        f"faulthandler.dump_traceback_later({PATIENCE}, exit=True, file=sys.__stderr__)",
        "try:",
        *(f"    {line}".rstrip() for line in body),
        "finally:",
        "    faulthandler.cancel_dump_traceback_later()",
    ]
