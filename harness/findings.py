"""Writes a cause up as a finding."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from subspec.casefile import saved
from subspec.causes import Cause, Inquiry
from subspec.matching import Evidence
from subspec.properties.measure import THRESHOLD
from subspec.report import Finding

LARGEST_OUTPUT = 2000


def finding_for(inquiry: Inquiry, cause: Cause) -> Finding:
    fit, clauses = cause.witness.fit, inquiry.method.clauses
    wrong = inquiry.wrong(cause.witness, cause.output)
    first = min(wrong, key=lambda failure: inquiry.order.index(failure.output))
    carried = [clause for name in cause.cures if (clause := inquiry.changes[name].clause)]
    broken = {failure.clause for trial, root in cause.failures for failure in inquiry.wrong(trial, root)}
    with np.errstate(all="ignore"):
        hazards, answers = sorted(fit.hazards()), fit.answers()
        evidence = Evidence.of(cause.witness, first.output)
    robust_only = {check.clause for check in inquiry.method.checks if check.level == "robust"}
    measured = evidence and math.isfinite(evidence.ratio)
    return Finding(
        clauses=list(dict.fromkeys([*carried, first.clause, *sorted(broken, key=clauses.index)])),
        level="robust" if hazards or broken <= robust_only else "core",
        diagnosis=cause.diagnosis.text,
        case=saved(fit.case),
        output=first.output,
        note=first.note,
        got=_listed({**fit.result.outputs, **fit.outputs}),
        right=_listed({name: answers[name] for name in inquiry.examiner.plan.outputs if name in answers}),
        ratio=evidence.ratio if evidence and measured else None,
        allowed=evidence.error * THRESHOLD / evidence.ratio if evidence and measured else None,
        hazards=hazards,
        signatures=cause.signatures,
        mistake=cause.diagnosis.mistake,
        pitfall=cause.diagnosis.pitfall,
        confirmed=fit.precise,
        reproducible=cause.reproducible,
        failures=len({id(trial) for trial, _ in cause.failures}),
        families=list(dict.fromkeys(trial.case.family for trial, _ in cause.failures)),
        known=cause.known is not None,
        reason=cause.known.reason if cause.known else "",
    )


def _listed(outputs: Mapping[str, Any]) -> dict[str, Any]:
    small = {name: array for name, array in outputs.items() if array.size <= LARGEST_OUTPUT}
    return {name: _plain(array).tolist() for name, array in small.items()}


def _plain(array: Any) -> Any:
    """In a dtype that JSON can hold."""
    if array.dtype.kind == "c":
        return array.astype(str)
    return array.astype(float) if array.dtype.kind == "f" else array
