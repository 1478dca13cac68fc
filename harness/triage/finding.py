"""Writes a cause up as a finding."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from subspec.data.stored_cases import saved
from subspec.engine.counts import Counts
from subspec.engine.runner import Runner
from subspec.formats.severity import KINDS, kind_of
from subspec.properties.core.case import Result
from subspec.properties.core.comparison import Comparison
from subspec.properties.core.measure import THRESHOLD, Array
from subspec.properties.core.method import Trial
from subspec.report import Finding, Worst
from subspec.targets.binding import Binding
from subspec.targets.spec import TargetSpec
from subspec.triage.cause import Cause
from subspec.triage.experiments import SECOND_FIT, Experiments
from subspec.triage.grouping import Grouping
from subspec.triage.size import onset
from subspec.triage.test_writer import regression_test
from subspec.triage.test_writer.calls import expression_text

LARGEST_OUTPUT = 2000
LARGEST_STORED = 200_000
"""Entries of a worst case."""
LARGEST_SCANNED = 5000


def finding_for(grouping: Grouping, cause: Cause, spec: TargetSpec) -> Finding:
    experiments, families = grouping.experiments, grouping.families(cause)
    runner, fit, clauses = experiments.runner, cause.witness.comparison, experiments.method.clauses
    wrong = experiments.wrong(cause.witness, cause.output)
    shown = experiments.shown(cause.witness, cause.output)
    first = next(failure for failure in wrong if failure.output == shown)
    carried = [clause for name in cause.cures if (clause := experiments.edits[name].clause)]
    broken = {failure.clause for trial, root in cause.failures for failure in experiments.wrong(trial, root)}
    robust_only = {check.clause for check in experiments.method.checks if check.level == "robust"}
    ratio = max(failure.measure.ratio for failure in wrong if failure.output == first.output)
    with np.errstate(all="ignore"):
        hazards, expected = sorted(fit.hazards()), _expected(runner, fit)
        on_core = not hazards or not all(trial.comparison.hazards() for trial, _ in cause.failures)
        allowed = _error(fit, expected, first.output) * THRESHOLD / ratio
    arguments = experiments.method.arguments(cause.witness, first.output)
    call = source_text(runner.binding, first.output, list(arguments))
    finding = Finding(
        clauses=list(dict.fromkeys([*carried, first.clause, *sorted(broken, key=clauses.index)])),
        level="core" if on_core and not broken <= robust_only else "robust",
        diagnosis=cause.diagnosis.text,
        case=saved(fit.case if "fit_transform" in runner.binding.fits else fit.case.but(entry="fit")),
        output=first.output,
        note=_note(first.note, call, cause),
        got=_listed({**fit.result.outputs, **fit.outputs}),
        right=_listed({name: expected[name] for name in runner.binding.outputs if name in expected}),
        ratio=ratio if math.isfinite(ratio) else None,
        allowed=allowed if 0 < allowed < math.inf else None,
        hazards=hazards,
        signatures=cause.signatures,
        mistake=cause.diagnosis.mistake,
        pitfall=cause.diagnosis.pitfall,
        confirmed=fit.precise,
        reproducible=cause.reproducible,
        failures=len({id(trial) for trial, _ in cause.failures}),
        families=families,
        known=cause.known is not None,
        reason=cause.known.reason if cause.known else "",
        call=call,
        ordinary=cause.is_ordinary,
        uses=_uses(runner, fit, first.output),
        arguments={name: np.asarray(value).tolist() for name, value in arguments.items()},
    )
    if not cause.known:
        finding.regression_test = regression_test(runner, spec, cause.witness, finding)
    return finding


def _note(note: str, call: str, cause: Cause) -> str:
    """What happened, in terms of the target. The worker reports an absent member as an exception."""
    if absent := re.fullmatch(r"NotImplementedError: (\S+) is missing", note):
        return "is None or absent" if absent[1] == call else f"needs {absent[1]}, which is None or absent"
    if SECOND_FIT in cause.cures:
        return note.replace("later calls changed", "two fits on the same data differ in")
    return note


def worst_of(experiments: Experiments, cause: Cause, counts: Counts) -> Worst | None:
    """The failure with the largest relative error. None if no failure is a wrong number."""
    errors = [(experiments.error(trial, root) or 0, trial, root) for trial, root in cause.failures]
    errors.sort(key=lambda each: -each[0])
    own = (
        (error, trial, output)
        for error, trial, output in errors
        if trial.case.family == "given"
        or (_is_own_output(cause, trial, output) and _is_own_error(experiments, error, trial, output))
    )
    error, trial, output = next(own, errors[0])
    if not error:
        return None
    case = trial.case
    # With no data from the user, a given case is the witness of a known failure.
    family = "baseline" if case.family == "given" and not counts.families["given"] else case.family
    return Worst(error, saved(case) if case.X.size <= LARGEST_STORED else None, output, family)


def _is_own_output(cause: Cause, trial: Trial, output: str) -> bool:
    """Whether the cause was seen to spoil this output. A later one may be wrong through another fault."""
    if any(signature.output == output for signature in cause.signatures):
        return True
    return cause.diagnosis.explains is not None and cause.diagnosis.explains(trial, output)


def _is_own_error(experiments: Experiments, error: float, trial: Trial, output: str) -> bool:
    """Whether the error is well above those that rounding left in earlier outputs, as it does near ties."""
    earlier = (
        name for name in experiments.order if name != output and output in experiments.dependents[name]
    )
    return all(error > 10 * (experiments.error(trial, name) or 0) for name in earlier)


def onset_of(experiments: Experiments, cause: Cause) -> str:
    """Where it sets in. A witness of small whole numbers would be spared by exact arithmetic."""
    trial, output = cause.failures[0]
    if trial.case.X.size > LARGEST_SCANNED:
        trial, output = cause.witness, experiments.shown(cause.witness, cause.output)
    with np.errstate(all="ignore"):
        return onset(experiments.runner, trial.case, output, cause.cures)


def importance(finding: Finding) -> tuple[bool, int, float]:
    """The order of findings: new ones first, then by kind, then the largest error. No answer is the worst."""
    unmeasured = 0 if finding.output in ("input", "state") else math.inf
    error = finding.worst.error if finding.worst else unmeasured
    return finding.known, KINDS.index(kind_of(finding)), -error


def _expected(runner: Runner, fit: Comparison) -> dict[str, Array]:
    """The right outputs, with the signs that came back, even in one that is transposed or squeezed."""
    repaired = {}
    for name in fit.misshapen:
        value = np.asarray(fit.result.outputs[name])
        shape = tuple(fit.sizes[letter] for letter in runner.method.outputs[name].shape)
        if value.size == math.prod(shape):
            repaired[name] = (value.T if value.shape == shape[::-1] else value).reshape(shape)
    if repaired:
        fit = type(fit)(fit.case, Result({**fit.result.outputs, **repaired}), fit.conventions, fit.exact)
    return fit.expected()


def _error(fit: Comparison, expected: Mapping[str, Array], name: str) -> float:
    """The largest error in an output, or NaN where there is no one right value to be near."""
    got, right = fit.outputs.get(name), expected.get(name)
    if got is None or right is None or got.shape != right.shape or not got.size:
        return math.nan
    output = next(output for output in fit.OUTPUTS if output.name == name)
    free = output.labels or ("k" in output.shape and got.ndim > 1 and fit.resolved < fit.case.k)
    return math.nan if free else float(np.abs(got - right).max())


def source_text(binding: Binding, name: str, parameters: Sequence[str] = ()) -> str:
    """The attribute or call that gave an output. A formula's arguments go by the names of its parameters."""
    source = binding.source_of(name)
    if source is None:
        return name
    if source.source:
        return source.source
    arguments = [binding.source_of(each) or each for each in source.arguments or ()]
    if parameters and all(isinstance(each, str) for each in arguments):
        arguments = list(parameters)
    text = expression_text(source._replace(arguments=source.arguments and tuple(arguments), keywords=()))
    part = binding.method.outputs[name].part
    if part is None:
        return text
    return f"{text}[{part}]" if isinstance(part, int) else f"{text}.{part}"


def _uses(runner: Runner, fit: Comparison, name: str) -> list[str]:
    output = runner.method.outputs.get(name)
    used = {"input": fit.result.written, "state": ["new"]}.get(name, output and output.arguments)
    return [array for array in ("new", "Z") if array in (used or ())]


def _listed(outputs: Mapping[str, Any]) -> dict[str, Any]:
    small = {name: array for name, array in outputs.items() if array.size <= LARGEST_OUTPUT}
    return {name: _plain(array).tolist() for name, array in small.items()}


def _plain(array: Any) -> Any:
    """The array in a dtype that JSON can hold."""
    if array.dtype.kind == "c":
        return array.astype(str)
    return array.astype(float) if array.dtype.kind == "f" else array
